package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

// listing is one page, as a command line and as an operation with its input.
type listing struct{ command, name, input string }

// shelf is an engine with some history, and a way in by each surface.
type shelf struct {
	*scene
	pages []listing
	// ids names a record of each service that has one.
	ids    map[string]string
	secret string
	agent  *mcp.ClientSession
}

func (b *bench) newShelf(ctx context.Context, events, sessions int) (*shelf, error) {
	scene, err := b.newScene(ctx, 1, bothKinds[1:])
	if err != nil {
		return nil, err
	}
	s, id, user := &shelf{scene: scene}, scene.repos[0].triggers[source.KindCI], stage.User(ctx)
	token, err := api.CreateToken.Call(user, s, engine.CreateToken{Name: "bench", Grants: []op.Grant{op.Read}})
	if err == nil {
		// No poll runs beside what is timed.
		_, err = api.PauseTrigger.Call(user, s, engine.Ref{ID: id})
	}
	if err != nil {
		return nil, err
	}
	s.secret = token.Secret
	ids, err := s.seed(ctx, slices.Repeat([]int{8}, sessions)...)
	if err == nil {
		err = s.seedEvents(ctx, id, events, ids)
	}
	if err == nil {
		err = s.Serve("--listen", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	s.ids = map[string]string{"sessions": ids[len(ids)-1], "triggers": id, "projects": scene.repos[0].project.ID}
	s.pages = []listing{
		{"session list", "sessions.list", `{}`},
		{"session list --project service0", "sessions.list", `{"project": "service0"}`},
		{"session list --state failed", "sessions.list", `{"states": ["failed"]}`},
		{"session list --archived", "sessions.list", `{"archived": true}`},
		{"session search region", "sessions.search", `{"query": "region"}`},
		{"session search limit", "sessions.search", `{"query": "limit"}`},
		{"session search nowhere", "sessions.search", `{"query": "nowhere"}`},
		{"trigger events " + id, "events.list", `{"trigger": "` + id + `"}`},
		{"trigger list", "triggers.list", `{}`},
		{"run list", "runs.list", `{}`},
		{"worktree list", "worktrees.list", `{}`},
		{"job list", "jobs.list", `{}`},
	}
	cmd, err := s.Command(ctx, "mcp")
	if err != nil {
		return nil, err
	}
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	b.later(func() error { return errors.Join(in.Close(), cmd.Wait()) })
	s.agent, err = mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.IOTransport{Reader: out, Writer: in}, nil)
	return s, err
}

// seedEvents stores a trigger's events while no engine runs. The newest have started the sessions.
func (s *shelf) seedEvents(ctx context.Context, triggerID string, count int, sessions []string) error {
	path, err := s.Home.Database()
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, path, clockwork.NewRealClock())
	if err != nil {
		return err
	}
	err = db.Write(func(tx *store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			at := tx.Now.Add(time.Duration(i-count) * time.Second)
			event := trigger.Event{
				ID: store.NewID(), TriggerID: triggerID, Key: fmt.Sprint(i), Subject: fmt.Sprint("workflow ", i%50), Kind: source.KindCI,
				Title: fmt.Sprint("Tests failed on commit ", i), Label: "CI", State: trigger.Seen, At: at, SeenAt: at,
			}
			if n := i - count + len(sessions); n >= 0 {
				event.State, event.SessionID = trigger.Started, sessions[n]
			}
			err = tx.AddEvent(event)
		}
		return err
	})
	return errors.Join(err, db.Close())
}

func (s *shelf) byCLI(ctx context.Context, page listing) error {
	cmd, err := s.Command(ctx, append(strings.Fields(page.command), "--json")...)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = io.Discard, &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, &stderr)
	}
	return nil
}

func (s *shelf) byHTTP(ctx context.Context, page listing) error {
	base, _, _ := strings.Cut(s.URL, "#")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+"api/"+page.name, strings.NewReader(page.input))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.secret)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, body)
	}
	return err
}

var errNoTool = errors.New("the operation is not a tool")

func (s *shelf) byMCP(ctx context.Context, page listing) error {
	specs := api.Table.Specs()
	i := slices.IndexFunc(specs, func(spec op.Spec) bool { return spec.Name == page.name && spec.On(op.MCP) })
	if i < 0 {
		return errNoTool
	}
	result, err := s.agent.CallTool(ctx, &mcp.CallToolParams{Name: specs[i].ToolName(), Arguments: json.RawMessage(page.input)})
	if err == nil && result.IsError {
		err = fmt.Errorf("the tool answered %v", result.Content[0])
	}
	return err
}

// listsAndSearch times a page of each list and search through each surface, with a long history and a short one.
func listsAndSearch(ctx context.Context, b *bench) (measure, error) {
	short, err := b.newShelf(ctx, 100, 100)
	if err != nil {
		return nil, err
	}
	long, err := b.newShelf(ctx, 100_000, 5_000)
	return func(ctx context.Context) (found result, err error) {
		samples := pick(b, 31, 7)
		found.note = fmt.Sprintf("The median of %d pages of each, the two engines in turn; CLI times include starting the process.", samples)
		for _, way := range []struct {
			name string
			read func(*shelf, context.Context, listing) error
		}{{"CLI", (*shelf).byCLI}, {"HTTP", (*shelf).byHTTP}, {"MCP", (*shelf).byMCP}} {
			var slowest, steepest pageTime
			for i, page := range long.pages {
				took := map[*shelf][]time.Duration{}
				for _, s := range slices.Repeat([]*shelf{short, long}, samples) {
					began := time.Now()
					if err = way.read(s, ctx, s.pages[i]); err != nil {
						break
					}
					took[s] = append(took[s], time.Since(began))
				}
				if errors.Is(err, errNoTool) {
					continue
				} else if err != nil {
					return found, fmt.Errorf("%s through %s: %w", page.command, way.name, err)
				}
				now := pageTime{page.command, median(took[long]), median(took[short])}
				log.Printf("lists: %s: %s: %v, and %v with 100", way.name, now.page, now.long, now.short)
				if now.long > slowest.long {
					slowest = now
				}
				if steepest.page == "" || now.ratio() > steepest.ratio() {
					steepest = now
				}
			}
			found.lines = append(found.lines,
				slowest.line(way.name+", the slowest page", "≤ 50 ms", slowest.long <= 50*time.Millisecond),
				steepest.line(way.name+", the page that grows most", "≤ 2×", steepest.ratio() <= 2))
		}
		return found, nil
	}, err
}

// pageTime is how long one page takes with each history.
type pageTime struct {
	page        string
	long, short time.Duration
}

func (p pageTime) ratio() float64 { return over(p.long, p.short) }

func (p pageTime) line(what, target string, met bool) line {
	fine := func(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
	return line{
		what:   fmt.Sprintf("%s with 100,000 events and 5,000 sessions: `%s`", what, p.page),
		figure: fine(p.long), baseline: fine(p.short) + " with 100", ratio: times(p.ratio()), target: target, met: met,
	}
}

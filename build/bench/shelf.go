package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/source"
	"switchboard/backend/testkit/stage"
)

// listing is one page, as a command line and as an operation with its input.
type listing struct{ command, name, input string }

// shelf is an engine with some history, and a way in by each surface.
type shelf struct {
	*scene
	pages []listing
	// names, answers and cues hold what errands.txt calls by name.
	names   map[string]string
	answers map[string][]byte
	cues    map[string]func(context.Context) error
	secret  string
	agent   *mcp.ClientSession
}

func (b *bench) newShelves(ctx context.Context, equip func(context.Context, *shelf) error) (short, long *shelf, err error) {
	if short, err = b.newShelf(ctx, 100, 100, equip); err == nil {
		long, err = b.newShelf(ctx, 100_000, 5_000, equip)
	}
	return short, long, err
}

func (b *bench) newShelf(ctx context.Context, events, sessions int, equip func(context.Context, *shelf) error) (*shelf, error) {
	scene, err := b.newScene(ctx, 1, bothKinds[1:])
	if err != nil {
		return nil, err
	}
	s, id, user := &shelf{scene: scene, names: map[string]string{}, answers: map[string][]byte{}}, scene.repos[0].triggers[source.KindCI], stage.User(ctx)
	token, err := api.CreateToken.Call(user, s, engine.CreateToken{Name: "bench", Grants: op.Anyone.Values()})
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
		err = os.WriteFile(filepath.Join(string(s.Home), "config.yaml"), []byte("grants: {agent: [config:write, repo:write]}"), 0o600)
	}
	if err == nil && equip != nil {
		err = equip(ctx, s)
	}
	if err == nil {
		err = s.Serve("--listen", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	s.names["session"], s.names["trigger"], s.names["project"] = ids[len(ids)-1], id, scene.repos[0].project.ID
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

// way is a surface, and how to call an operation through it.
type way struct {
	name string
	read func(*shelf, context.Context, listing) ([]byte, error)
}

func (s *shelf) bySocket(ctx context.Context, page listing) ([]byte, error) {
	return s.Call(ctx, page.name, []byte(page.input))
}

func (s *shelf) byCLI(ctx context.Context, page listing) ([]byte, error) {
	if page.command == "" {
		return nil, errNotOffered
	}
	cmd, err := s.Command(ctx, append(strings.Fields(page.command), "--json")...)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, &stderr)
	}
	return stdout.Bytes(), nil
}

func (s *shelf) byHTTP(ctx context.Context, page listing) ([]byte, error) {
	if specOf(page.name).UserOnly {
		return nil, errNotOffered
	}
	base, _, _ := strings.Cut(s.URL, "#")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+"api/"+page.name, strings.NewReader(page.input))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.secret)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", response.Status, body)
	}
	return body, err
}

var errNotOffered = errors.New("the surface does not offer the operation")

func specOf(name string) op.Spec {
	specs := api.Table.Specs()
	return specs[slices.IndexFunc(specs, func(spec op.Spec) bool { return spec.Name == name })]
}

func (s *shelf) byMCP(ctx context.Context, page listing) ([]byte, error) {
	spec := specOf(page.name)
	if !spec.On(op.MCP) {
		return nil, errNotOffered
	}
	result, err := s.agent.CallTool(ctx, &mcp.CallToolParams{Name: spec.ToolName(), Arguments: json.RawMessage(page.input)})
	if err != nil {
		return nil, err
	}
	text, ok := result.Content[0].(*mcp.TextContent)
	if !ok || result.IsError {
		return nil, fmt.Errorf("the tool answered %v", result.Content[0])
	}
	return []byte(text.Text), nil
}

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/stage"
)

// everyOperation runs the errands through each surface, with a long history and a short one.
func everyOperation(ctx context.Context, b *bench) (measure, error) {
	all, err := errands()
	if err != nil {
		return nil, err
	}
	short, long, err := b.newShelves(ctx, b.equip)
	return func(ctx context.Context) (found result, err error) {
		ctx, rounds := stage.User(ctx), pick(b, 3, 1)
		var waiting []pageTime
		var counts []string
		for _, way := range []way{{"Socket", (*shelf).bySocket}, {"CLI", (*shelf).byCLI}, {"HTTP", (*shelf).byHTTP}, {"MCP", (*shelf).byMCP}} {
			took := map[*shelf][][]time.Duration{short: make([][]time.Duration, len(all)), long: make([][]time.Duration, len(all))}
			for _, s := range slices.Repeat([]*shelf{short, long}, rounds) {
				if err := s.round(ctx, way, all, took[s]); err != nil {
					return found, err
				}
			}
			var own []pageTime
			offered := map[string]bool{}
			for i, e := range all {
				if len(took[long][i]) == 0 {
					continue
				}
				now := pageTime{e.name, median(took[long][i]), median(took[short][i])}
				log.Printf("operations: %s: %s: %v, and %v with 100", way.name, now.page, now.long, now.short)
				if offered[e.name] = true; e.waits {
					waiting = append(waiting, now)
				} else {
					own = append(own, now)
				}
			}
			worst := slowest(own)
			found.lines = append(found.lines, worst.line(way.name+", the slowest operation", "≤ 50 ms", worst.long <= 50*time.Millisecond))
			counts = append(counts, fmt.Sprint(way.name, " ", len(offered)))
		}
		found.note = fmt.Sprintf("The median of %d rounds. Of the %d operations, each surface's: %s. Of those that wait for something else, the longest was `%s` with %s.",
			rounds, len(api.Table.Specs()), strings.Join(counts, ", "), slowest(waiting).page, millis(slowest(waiting).long))
		return found, nil
	}, err
}

func slowest(all []pageTime) pageTime {
	return slices.MaxFunc(all, func(a, b pageTime) int { return cmp.Compare(a.long, b.long) })
}

// equip gives a shelf, before its engine starts, all that errands.txt calls by name.
func (b *bench) equip(ctx context.Context, s *shelf) error {
	d, err := desktop.New(ctx, filepath.Join(s.Sandbox.Dir, "desktop"))
	if err != nil {
		return err
	}
	open, openErr := mcpserve.New(mcpserve.Options{})
	guarded, guardedErr := mcpserve.New(mcpserve.Options{Wrap: mcpserve.NewAuthority().Wrap})
	if err := errors.Join(openErr, guardedErr); err != nil {
		d.Close()
		return err
	}
	slack := fakeslack.New()
	b.later(func() error { open.Kill(); guarded.Kill(); d.Close(); return slack.Close() })
	open.Set(watched, `{"state": "passed"}`)
	s.Setenv(append(d.Env(), slack.Env()...)...)
	// Without GitHub's delay, what an operation spends itself is not lost in it.
	s.GitHub.SetLatency(0)
	s.GitHub.SetScopes(fakegithub.Token, "repo", "project")
	board := s.GitHub.AddBoard("acme", "Work", "Todo", "Ready")
	board.Move(s.repos[0].Repo, 1, "Todo")
	s.repos[0].AddLabel(label)
	s.Model.On("Rename", fakemodel.Write("notes.txt", "Renamed.\n"), fakemodel.Say("Done."))
	s.Model.On("Thanks", fakemodel.Say("You are welcome."))
	s.Model.On("Ponder", fakemodel.Hang())

	folder := s.Sandbox.Home
	s.names["folder"], s.names["checkout"], s.names["repo"], s.names["board"] = folder, s.Checkout, s.repos[0].Name(), board.Name()
	s.names["open"], s.names["guarded"], s.names["slack"], s.names["member"], s.names["owner"] = open.URL, guarded.URL, slack.Address, fakeslack.Teammate, fakeslack.Maintainer
	s.names["bot"], s.names["app"] = "${SLACK_BOT}", "${SLACK_APP}"
	var steps []string
	for i := range 5 {
		steps = append(steps, fmt.Sprintf(`{"name": "Step %d", "kind": "command", "command": "true", "wait": true}`, i+1))
	}
	s.names["steps"] = "[" + strings.Join(steps, ", ") + "]"
	s.cues = map[string]func(context.Context) error{
		"settings": s.nameSettings,
		"macro":    s.readMacro,
		"signIn":   s.visitSignIn,
		"comment": func(context.Context) error {
			s.Repo.Comment(s.Repo.OpenIssue(fakegithub.Issue{Title: "Orders time out"}), fakegithub.Maintainer, "/claude review")
			return nil
		},
		"failure": func(context.Context) error { s.repos[0].push(); s.repos[0].fire(kinds[1]); return nil },
	}
	write := func(path, text string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	return errors.Join(d.StartKeyring(ctx),
		write(filepath.Join(folder, ".claude.json"), fmt.Sprintf(`{"mcpServers": {"guarded": {"type": "http", "url": %q}}}`, guarded.URL)),
		write(filepath.Join(folder, "pipeline.json"), s.names["steps"]),
		write(filepath.Join(folder, "macro.json"), `[{"kind": "command", "command": "sleep", "args": ["60"]}]`),
		write(filepath.Join(s.Checkout, ".claude", "settings.json"), `{"env": {"TEAM": "a"}}`),
		write(filepath.Join(s.Checkout, ".switchboard.json"), `{"commands": {"test": "true"}}`))
}

// nameSettings names what is too long to write out: the settings as they are, with an editor, and with a hold.
func (s *shelf) nameSettings(ctx context.Context) error {
	settings, err := api.GetSettings.Call(ctx, s, engine.None{})
	if err != nil {
		return err
	}
	settings.Editor = "true"
	held := settings
	held.MinFreeMB = 100_000_000
	for name, value := range map[string]config.Settings{"settings": settings, "held": held} {
		encoded, err := op.Encode(value)
		if s.names[name] = string(encoded); err != nil {
			return err
		}
	}
	exported, err := api.ExportSettings.Call(ctx, s, engine.ExportSettings{})
	if err != nil {
		return err
	}
	toImport, err := op.Encode(engine.ImportSettings{Text: exported.Text})
	s.names["exported"] = string(toImport)
	return err
}

// readMacro names the macro's steps as they stand, which is what an approval repeats.
func (s *shelf) readMacro(ctx context.Context) error {
	stored, err := api.GetTrigger.Call(ctx, s, engine.Ref{ID: s.recall("macro")})
	if err != nil {
		return err
	}
	encoded, err := op.Encode(engine.ApproveMacro{ID: stored.ID, Steps: stored.Steps})
	s.names["read"] = string(encoded)
	return err
}

// visitSignIn is the user's browser.
func (s *shelf) visitSignIn(ctx context.Context) error {
	var page engine.SignInPage
	if err := json.Unmarshal(s.answers["page"], &page); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page.URL, http.NoBody)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

const watched = "builds://main"

// listenTo adds a server that pushes, and a trigger on a resource or a pattern of it.
func (b *bench) listenTo(ctx context.Context, s *scene, server *mcpserve.Server, resource string, in engine.CreateTrigger) (trigger.Trigger, error) {
	b.later(func() error { server.Kill(); return nil })
	if _, err := api.AddServer.Call(ctx, s, mcp.Definition{Name: "builds", URL: server.URL}); err != nil {
		return trigger.Trigger{}, err
	}
	in.Draft.Filter = source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: "builds", Resource: resource, Expression: `json.state == "failed"`}}
	in.Draft.AtOnce, in.Draft.MayWait = trigger.DefaultAtOnce, trigger.DefaultMayWait
	made, err := api.CreateTrigger.Call(ctx, s, in)
	if err == nil && made.Mode != "push" {
		err = fmt.Errorf("the trigger listens by %q: %s", made.Mode, made.CheckError)
	}
	return made, err
}

// rearm makes the watched resource pass, and returns once the engine has read that and is idle.
func rearm(ctx context.Context, s *scene, server *mcpserve.Server, t trigger.Trigger) error {
	server.Set(watched, `{"state": "passed"}`)
	if _, err := api.CheckTrigger.Call(ctx, s, engine.Ref{ID: t.ID}); err != nil {
		return err
	}
	// Longer than the loop breaker takes a change for the last step's doing.
	return sleep(ctx, 1500*time.Millisecond)
}

// pushToStep measures from a server's push to a macro's first step, which calls that server and so is timed there.
func pushToStep(ctx context.Context, b *bench) (measure, error) {
	called := make(chan time.Time, 1)
	server, err := mcpserve.New(mcpserve.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte(`"tools/call"`)) {
				called <- time.Now()
			}
			next.ServeHTTP(w, r)
		})
	}})
	if err != nil {
		return nil, err
	}
	server.Set(watched, `{"state": "passed"}`)
	s, err := b.newScene(ctx, 3, bothKinds)
	if err != nil {
		return nil, err
	}
	t, err := b.listenTo(stage.User(ctx), s, server, watched, engine.CreateTrigger{Draft: trigger.Draft{Steps: []macro.Step{{Kind: macro.Call, Server: "builds", Tool: "echo"}}}})
	return func(ctx context.Context) (result, error) {
		var took []time.Duration
		for range pick(b, 15, 4) {
			if err := rearm(stage.User(ctx), s, server, t); err != nil {
				return result{}, err
			}
			pushed := time.Now()
			server.Set(watched, `{"state": "failed"}`)
			select {
			case at := <-called:
				took = append(took, at.Sub(pushed))
			case <-time.After(patience):
				return result{}, fmt.Errorf("the macro did not run within %s", minutes(patience))
			case <-ctx.Done():
				return result{}, ctx.Err()
			}
		}
		return result{
			lines: []line{pushLine("MCP push → a macro's first step, median", took, 50*time.Millisecond)},
			note:  fmt.Sprintf("%d pushes over HTTP, each with a filter. The step's request is timed where it arrives.", len(took)),
		}, nil
	}, err
}

func pushLine(what string, took []time.Duration, target time.Duration) line {
	const polling = 30 * time.Second
	return line{
		what: what, figure: fmt.Sprintf("%s (worst %s)", millis(median(took)), millis(slices.Max(took))),
		baseline: "30 s with a read every minute (calculated)", ratio: fmt.Sprintf("%.0f× sooner", over(polling, median(took))),
		target: "≤ " + millis(target), met: median(took) <= target,
	}
}

// pushToAgent measures from a server's push to the agent's process, in a large repository that is kept warm.
func pushToAgent(ctx context.Context, b *bench) (measure, error) {
	server, err := mcpserve.New(mcpserve.Options{})
	if err != nil {
		return nil, err
	}
	server.Set(watched, `{"state": "passed"}`)
	s, err := b.newScene(ctx, 1, nil)
	if err != nil {
		return nil, err
	}
	r, user := s.repos[0], stage.User(ctx)
	t, err := b.listenTo(user, s, server, watched, engine.CreateTrigger{Project: r.project.ID, Draft: trigger.Draft{Prompt: prompt}})
	if err == nil {
		err = s.enlarge(user, r)
	}
	if err == nil {
		_, err = api.OnboardRepo.Call(user, s, engine.Onboard{Repo: r.Name()})
	}
	return func(ctx context.Context) (result, error) {
		var took, fetches []time.Duration
		for range pick(b, 7, 2) {
			whole, timing, err := s.timePush(stage.User(ctx), server, t)
			if err != nil {
				return result{}, err
			}
			took, fetches = append(took, whole-fromMillis(timing.Fetch)), append(fetches, fromMillis(timing.Fetch))
		}
		return result{
			lines: []line{pushLine("MCP push → agent process spawned, warm resident of 15,000 files, less the fetch, median", took, 400*time.Millisecond)},
			note:  fmt.Sprintf("%d starts, each on a commit pushed just before it. The fetch took %s.", len(took), millis(median(fetches))),
		}, nil
	}, err
}

func (s *scene) timePush(ctx context.Context, server *mcpserve.Server, t trigger.Trigger) (took time.Duration, timing session.Timing, err error) {
	r := s.repos[0]
	if err := errors.Join(s.warmed(ctx, r), rearm(ctx, s, server, t)); err != nil {
		return 0, timing, err
	}
	r.push()
	pushed := time.Now()
	server.Set(watched, `{"state": "failed"}`)
	if err := poll(ctx, "the agent's process", 2*time.Millisecond, func() bool { return slices.ContainsFunc(children(s.PID), isAgent) }); err != nil {
		return 0, timing, err
	}
	took = time.Since(pushed)
	events, err := api.ListEvents.Call(ctx, s, engine.ListEvents{Trigger: t.ID})
	if err != nil {
		return 0, timing, err
	}
	ended, err := stage.Until(ctx, s.Stage, api.GetSession, engine.Ref{ID: events.Items[0].SessionID}, func(d engine.SessionDetail) bool { return !d.State.Live() })
	if err != nil || !strings.HasPrefix(ended.Binding, "resident") {
		return 0, timing, errors.Join(err, fmt.Errorf("a session has the binding %q", ended.Binding))
	}
	return took, ended.Attempts[0].Timing, nil
}

// widePattern measures the idle fleet's engine while it also watches 500 resources, a few of which keep changing.
func widePattern(ctx context.Context, b *bench) (measure, error) {
	const resources = 500
	server, err := mcpserve.New(mcpserve.Options{})
	if err != nil {
		return nil, err
	}
	change := func(i int) {
		server.Set(fmt.Sprint("builds://branch/", i%resources), fmt.Sprintf(`{"state": "passed", "round": %d, "log": %q}`, i, answer(i)))
	}
	for i := range resources {
		change(i)
	}
	s, err := b.newFleet(ctx, fleetFilters)
	if err != nil {
		return nil, err
	}
	_, err = b.listenTo(stage.User(ctx), s, server, "builds://branch/*", engine.CreateTrigger{Draft: trigger.Draft{Steps: []macro.Step{{Kind: macro.Notify, Title: "It failed"}}}})
	return func(ctx context.Context) (result, error) {
		changing, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			for i := resources; sleep(changing, 5*time.Second) == nil; i++ {
				change(i)
			}
		}()
		used, err := watchUsage(ctx, s.PID, pick(b, 7*time.Minute, 40*time.Second))
		if err != nil {
			return result{}, err
		}
		peak := slices.Max(used.rss)
		return result{
			lines: []line{{what: "Engine with the idle fleet and 500 MCP resources under one pattern, highest RSS", figure: megabytes(peak), target: "≤ 40 MB", met: peak <= 40*megabyte}},
			note:  fmt.Sprintf("%s With a push every 5 s, it used %.2f%% of a core.", used.note(), 100*used.cores),
		}, nil
	}, err
}

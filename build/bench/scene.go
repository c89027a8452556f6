package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

const (
	// roundTrip is what every request to GitHub takes, git's too.
	roundTrip = 250 * time.Millisecond
	label     = "fix"
	prompt    = "Find the cause and fix it."
)

// scene is a stage whose engine has some projects.
type scene struct {
	*stage.Stage
	repos []*repo
}

type repo struct {
	*fakegithub.Repo
	project project.Project
	// triggers holds the id of the trigger that the bench's events of each kind are for.
	triggers map[source.Kind]string
	// backlog holds the open issues that have no label yet.
	backlog []int
}

var (
	bothKinds = []source.Filter{
		{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: label}},
		{Kind: source.KindCI, CI: &source.CIFilter{}},
	}
	kinds = []source.Kind{source.KindIssues, source.KindCI}
)

// newScene serves with count small repositories, each with some history and a trigger for each filter.
func (b *bench) newScene(ctx context.Context, count int, filters []source.Filter) (*scene, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	st, err := stage.New(dir)
	if err != nil {
		return nil, err
	}
	b.later(st.Close)
	s := &scene{Stage: st}
	s.Model.On(prompt, fakemodel.Say("There is nothing to change."))
	if err := s.Serve(); err != nil {
		return nil, err
	}
	for i := range count {
		if err := s.addRepo(stage.User(ctx), fmt.Sprint("service", i), filters); err != nil {
			return nil, err
		}
	}
	s.GitHub.SetLatency(roundTrip)
	return s, nil
}

func (s *scene) addRepo(ctx context.Context, name string, filters []source.Filter) (err error) {
	r := &repo{Repo: s.GitHub.AddRepo("acme/" + name), triggers: map[source.Kind]string{}}
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf("store/part%d.go", i)] = code(i)
	}
	r.Commit("main", files)
	r.AddLabel("review")
	for range 10 {
		r.change(source.KindIssues)
		r.change(source.KindCI)
	}
	checkout := filepath.Join(s.Sandbox.Dir, name)
	r.Clone(checkout)
	if r.project, err = api.AddProject.Call(ctx, s, engine.AddProject{Path: checkout}); err != nil {
		return err
	}
	for _, filter := range filters {
		draft := trigger.Draft{Filter: filter, Prompt: prompt, AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}
		if filter.Comment != nil {
			draft.Name = filter.Comment.Name
		}
		made, err := api.CreateTrigger.Call(ctx, s, engine.CreateTrigger{Project: r.project.ID, Draft: draft})
		if err != nil {
			return err
		}
		if r.triggers[filter.Kind] == "" {
			r.triggers[filter.Kind] = made.ID
		}
	}
	s.repos = append(s.repos, r)
	return nil
}

// change alters a list in a way that starts nothing: an issue is opened, or a run passes.
func (r *repo) change(kind source.Kind) {
	if kind == source.KindCI {
		r.FinishRun(r.StartRun(fakegithub.Run{}), "success", "ok")
		return
	}
	r.backlog = append(r.backlog, r.OpenIssue(fakegithub.Issue{Title: "Orders time out", Body: answer(len(r.backlog)), Author: fakegithub.Teammate}))
}

// push gives the next start a commit to fetch.
func (r *repo) push() {
	r.Commit("main", map[string]string{"store/part0.go": code(time.Now().Nanosecond())})
}

// fire makes an event: an issue is labelled, or a run fails.
func (r *repo) fire(kind source.Kind) {
	if kind == source.KindCI {
		r.FailRun(fakegithub.Run{}, strings.Repeat("ok  \tacme/store\t0.012s\n", 400)+"--- FAIL: TestOrders (0.00s)")
		return
	}
	r.Label(r.backlog[0], label)
	r.backlog = r.backlog[1:]
}

// list names the list that a request is a look at, or is empty. The safety net's filtered readings are no looks.
func list(request fakegithub.Request) string {
	runs := strings.HasSuffix(request.Path, "/actions/runs") && !request.Query.Has("branch")
	issues := strings.HasSuffix(request.Path, "/issues") && request.Query.Get("state") == "all"
	cards := strings.HasSuffix(request.Path, "/issues/events") || strings.HasSuffix(request.Path, "/issues/comments")
	if (runs || issues || cards) && !request.Query.Has("page") {
		return request.Path
	}
	return ""
}

func (r *repo) list(kind source.Kind) string {
	if kind == source.KindCI {
		return "/repos/" + r.Name() + "/actions/runs"
	}
	return "/repos/" + r.Name() + "/issues"
}

// looks returns when each look arrived at GitHub, by list.
func looks(requests []fakegithub.Request) map[string][]time.Time {
	found := map[string][]time.Time{}
	for _, request := range requests {
		if name := list(request); name != "" {
			found[name] = append(found[name], request.Time)
		}
	}
	return found
}

// nextLook returns the moment that the engine's next look at a list has been answered.
func (s *scene) nextLook(ctx context.Context, name string) error {
	gate := s.GitHub.HoldAnswer(func(request fakegithub.Request) bool { return list(request) == name })
	defer gate.Release()
	select {
	case <-gate.Arrived():
		return nil
	case <-time.After(patience):
		return fmt.Errorf("the engine did not look at %s for %s", name, minutes(patience))
	case <-ctx.Done():
		return ctx.Err()
	}
}

// fireAt makes an event at a phase, from 0 to 1, of the time between two looks at its list, which it takes
// from the last two. It picks a period whose closing look, and so the start, has the cores to itself.
func (s *scene) fireAt(ctx context.Context, cores *calendar, r *repo, kind source.Kind, phase float64) (time.Time, error) {
	var last time.Time
	for {
		if err := s.nextLook(ctx, r.list(kind)); err != nil {
			return last, err
		}
		now := time.Now()
		if period := now.Sub(last); !last.IsZero() && cores.book(now.Add(period)) {
			err := sleep(ctx, time.Duration(phase*float64(period)))
			at := time.Now()
			r.fire(kind)
			return at, err
		}
		last = now
	}
}

// seen waits until the engine has stored an event of a kind after a time, and returns it.
func (s *scene) seen(ctx context.Context, r *repo, kind source.Kind, after time.Time) (event trigger.Event, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = s.Wait(ctx, "an event in "+r.Name(), func(ctx context.Context) (bool, error) {
		events, err := api.ListEvents.Call(ctx, s, engine.ListEvents{Trigger: r.triggers[kind]})
		for _, e := range events.Items {
			if e.SeenAt.Time().After(after) {
				event = e
			}
		}
		return event.ID != "", err
	})
	return event, err
}

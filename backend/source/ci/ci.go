// Package ci is the source for failed workflow runs. A workflow that fails on a commit is one event,
// however often it is re-run and in whatever order runs finish.
package ci

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	// runList has no filter because GitHub serves filtered lists from an index that can be stale.
	runList = "/actions/runs?per_page=30&exclude_pull_requests=true"
	// maxPages bounds a catch-up. Past it, the branch's own list supplies the latest runs.
	maxPages = 34
	// longestJob is GitHub's limit for a hosted job. A run that is silent for longer is stuck.
	longestJob = 6 * time.Hour
	// switchLag is more than a change of the default branch can go unnoticed while looks succeed.
	switchLag = 30 * time.Minute
)

// Source finds failed runs.
type Source struct {
	hub   *github.Hub
	list  *repolist.List
	grace time.Duration
}

var _ source.Source = (*Source)(nil)

// New makes the source.
func New(hub *github.Hub) *Source {
	return &Source{hub: hub, list: repolist.New(hub, runList), grace: triageGrace}
}

type state struct {
	repolist.Position
	// Newest is the highest run ID that the list has shown, and Active the time of its latest change.
	Newest int64     `json:"newest"`
	Active time.Time `json:"active,omitzero"`
	// Unfinished holds the watched runs whose end is still to come.
	Unfinished map[int64]unfinished `json:"unfinished,omitempty"`
	// Names holds the workflows' names while a trigger picks some, since run-name can replace a run's own.
	Names map[int64]string `json:"names,omitempty"`
	// DefaultSince keeps a new default branch's earlier failures from counting as the default branch's.
	DefaultSince time.Time `json:"defaultSince,omitzero"`
}

type unfinished struct {
	// Until is when the run stops being about to end. It is zero while the run waits for a person.
	Until time.Time `json:"until,omitzero"`
	// Astray is true once the run is off the first page, whose ETag then says nothing about it.
	Astray bool   `json:"astray,omitzero"`
	ETag   string `json:"etag,omitzero"`
}

// reading is one look.
type reading struct {
	*repolist.Reading
	state *state
	// read has the time as of which this look has judged each run. A later version counts, since any page may be stale.
	read           map[int64]time.Time
	failed, passed []run
	// me is gh's login, if a watch needs it.
	me string
	// called holds the workflows' names and file names, in a look back for a watch that picks some.
	called []string
}

// Look reports the failed runs that the watches pick.
func (s *Source) Look(ctx context.Context, look source.Look) (source.Found, error) {
	st := repolist.Decode[state](look)
	before := st.Repo
	var first runPage
	opened, err := s.list.Open(ctx, look, &st.Position, false, &first)
	if err != nil {
		return source.Found{}, err
	}
	if st.Repo.ID != before.ID {
		st = state{Position: st.Position}
	} else if st.Repo.DefaultBranch != before.DefaultBranch {
		st.DefaultSince = st.Active.Add(-switchLag)
	}
	if st.Unfinished == nil {
		st.Unfinished = map[int64]unfinished{}
	}
	r := &reading{Reading: opened, state: &st, read: map[int64]time.Time{}}
	if slices.ContainsFunc(look.Watches, func(w source.Watch) bool { return w.Filter.CI.Mine }) {
		if r.me, err = r.Client.Viewer(ctx); err != nil {
			return source.Found{}, err
		}
	}
	if err := r.readAll(ctx, first); err != nil {
		return source.Found{}, err
	}
	found, err := r.Close(&st, r.events())
	for _, run := range st.Unfinished {
		found.Expecting = found.Expecting || run.Until.After(found.At)
	}
	if len(r.passed) > 0 {
		found.Passed = func(failure source.Event) string {
			d, _ := detailOf(source.About{Event: failure}) // one that cannot be read matches no run
			return passedIn(r.passed, failure, d)
		}
	}
	return found, err
}

func (r *reading) readAll(ctx context.Context, first runPage) error {
	if r.Sweep {
		if err := r.readNames(ctx); err != nil {
			return err
		}
	}
	if !r.First.NotModified {
		if err := r.catchUp(ctx, first); err != nil {
			return err
		}
	}
	// A failure in hand does not wait for runs that the next look can ask about.
	if r.Sweep || len(r.events()) == 0 {
		if err := r.followAstray(ctx); err != nil {
			return err
		}
	}
	if r.Sweep {
		return r.sweep(ctx)
	}
	return nil
}

func (r *reading) readNames(ctx context.Context) error {
	if !slices.ContainsFunc(r.Watches, func(w source.Watch) bool { return len(w.Filter.CI.Workflows) > 0 }) {
		r.state.Names = nil
		return nil
	}
	names := map[int64]string{}
	return repolist.Filtered(ctx, r.Reading, github.WorkflowList, r.state.Names == nil, func(page github.WorkflowPage) bool {
		for _, workflow := range page.Workflows {
			names[workflow.ID] = workflow.Name
		}
		r.state.Names = names
		return true
	})
}

// catchUp reads back to the newest run of the last look.
func (r *reading) catchUp(ctx context.Context, first runPage) error {
	for id, run := range r.state.Unfinished {
		run.Astray = true
		r.state.Unfinished[id] = run
	}
	known, pages := r.state.Newest, 0
	visit := func(page runPage) bool {
		pages++
		for _, run := range page.Runs {
			r.judge(run, unfinished{Astray: pages > 1})
			r.state.Newest = max(r.state.Newest, run.ID)
			if run.UpdatedAt.After(r.state.Active) {
				r.state.Active = run.UpdatedAt
			}
		}
		r.Sweep = r.Sweep || pages == maxPages
		return r.CatchingUp() && pages < maxPages && len(page.Runs) > 0 && page.Runs[len(page.Runs)-1].ID > known
	}
	if !visit(first) {
		return nil
	}
	return github.Walk(ctx, r.Client, r.First.Next, visit)
}

// followAstray asks about each unfinished run that the first page no longer shows. A stuck one waits for a sweep.
func (r *reading) followAstray(ctx context.Context) error {
	for _, id := range slices.Sorted(maps.Keys(r.state.Unfinished)) {
		last := r.state.Unfinished[id]
		if _, read := r.read[id]; !last.Astray || read || !r.Sweep && !last.Until.After(r.First.Asked) {
			continue
		}
		var current run
		answer, err := r.Client.Get(ctx, r.Path(fmt.Sprintf("/actions/runs/%d", id)), last.ETag, &current)
		switch {
		case github.Gone(err):
			delete(r.state.Unfinished, id)
		case err != nil:
			return err
		case !answer.NotModified:
			r.judge(current, unfinished{Astray: true, ETag: answer.ETag})
		}
		r.read[id] = cmp.Or(r.read[id], r.First.Asked)
	}
	return nil
}

// sweep reads each watched branch's latest runs, which shows the re-run of one that left the first page.
func (r *reading) sweep(ctx context.Context) error {
	for _, watch := range r.BaselinesFirst() {
		address := runList + "&branch=" + url.QueryEscape(r.branch(watch))
		err := repolist.Filtered(ctx, r.Reading, address, repolist.IsBaseline(watch), func(page runPage) bool {
			for _, run := range page.Runs {
				// An unchanged first page still vouches for the unfinished runs on it.
				if last, followed := r.state.Unfinished[run.ID]; !followed || last.Astray {
					r.judge(run, unfinished{Astray: true})
				}
			}
			return false
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// judge notes a run's failure, or follows it from the given place if it is unfinished.
func (r *reading) judge(run run, place unfinished) {
	if at, read := r.read[run.ID]; read {
		if !run.UpdatedAt.After(at) {
			return
		}
		r.passed, r.failed = without(r.passed, run.ID), without(r.failed, run.ID)
	}
	r.read[run.ID] = run.UpdatedAt
	delete(r.state.Unfinished, run.ID)
	switch {
	case run.finished() && run.Conclusion == success:
		r.passed = append(r.passed, run)
	case !slices.ContainsFunc(r.Watches, func(w source.Watch) bool { return r.picks(w, run) }):
	case !run.finished():
		if run.Status != "waiting" && run.Status != "action_required" {
			place.Until = run.UpdatedAt.Add(longestJob)
		}
		r.state.Unfinished[run.ID] = place
	case failed(run.Conclusion, true):
		r.failed = append(r.failed, run)
	}
}

func without(runs []run, id int64) []run {
	return slices.DeleteFunc(runs, func(other run) bool { return other.ID == id })
}

func (r *reading) branch(watch source.Watch) string {
	return cmp.Or(watch.Filter.CI.Branch, r.state.Repo.DefaultBranch)
}

func (r *reading) workflow(run run) string {
	return cmp.Or(r.state.Names[run.WorkflowID], run.Name, run.file())
}

// part is one part of a filter.
type part int

const (
	noPart part = iota
	branchPart
	workflowPart
	minePart
)

// fails returns the part of a watch's filter that leaves a run out, whatever its conclusion.
func (r *reading) fails(watch source.Watch, run run) part {
	names := watch.Filter.CI.Workflows
	switch {
	case run.Branch != r.branch(watch):
		return branchPart
	case len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return strings.EqualFold(name, r.workflow(run)) || strings.EqualFold(name, run.file())
	}):
		return workflowPart
	case watch.Filter.CI.Mine && !strings.EqualFold(run.Actor.Login, r.me):
		return minePart
	}
	return noPart
}

func (r *reading) picks(watch source.Watch, run run) bool { return r.fails(watch, run) == noPart }

func (r *reading) events() map[string][]source.Event {
	slices.SortFunc(r.failed, func(a, b run) int { return cmp.Or(a.UpdatedAt.Compare(b.UpdatedAt), cmp.Compare(a.ID, b.ID)) })
	events := map[string][]source.Event{}
	for _, watch := range r.Watches {
		filter, baseline, reported := watch.Filter.CI, repolist.IsBaseline(watch), map[string]bool{}
		for _, run := range r.failed {
			early := !baseline && filter.Branch == "" && run.UpdatedAt.Before(r.state.DefaultSince)
			if early || !r.picks(watch, run) || !failed(run.Conclusion, filter.Cancelled) {
				continue
			}
			event := run.event(r.Identity(), r.state.Repo.Name, r.workflow(run), r.passed)
			if !reported[event.Key] && (baseline || !r.Has(watch, event.Key)) {
				reported[event.Key] = true
				events[watch.TriggerID] = append(events[watch.TriggerID], event)
			}
		}
	}
	return events
}

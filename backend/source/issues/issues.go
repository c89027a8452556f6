// Package issues is the source for open issues that gain a label or an assignee. Each time an issue comes
// to match is one event; comments and edits are none.
package issues

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	// issueList has closed issues too, so that its first page changes whenever any issue does.
	issueList = "/issues?state=all&sort=updated&direction=desc&per_page=30"
	// maxPages bounds a catch-up. Past it the filtered lists, which hold every match, are the shorter way.
	maxPages = 10
	// lag is how far the list and an issue's history are allowed to trail what has happened.
	lag = time.Minute
)

// Source finds issues that newly match.
type Source struct {
	hub  *github.Hub
	list *repolist.List
}

var _ source.Source = (*Source)(nil)

// New makes the source.
func New(hub *github.Hub) *Source {
	return &Source{hub: hub, list: repolist.New(hub, issueList)}
}

type state struct {
	repolist.Position
	// Newest is the latest change that the list has shown.
	Newest time.Time `json:"newest,omitzero"`
	// Again is true while an issue's history has yet to catch up with the list.
	Again bool `json:"again,omitzero"`
	// Notes are by the number of an open issue, then by trigger.
	Notes map[int]map[string]note `json:"notes,omitempty"`
}

// reading is one look.
type reading struct {
	*repolist.Reading
	state *state
	// rules are by trigger.
	rules map[string]rule
	// issues are by number. Of two copies the later version is kept, since any page may be stale.
	issues    map[int]issue
	histories map[int]github.History
	trust     trust
	events    map[string][]source.Event
}

// Look reports the issues that the watches newly pick.
func (s *Source) Look(ctx context.Context, look source.Look) (source.Found, error) {
	st := repolist.Decode[state](look)
	before := st.Repo.ID
	var first []issue
	opened, err := s.list.Open(ctx, look, &st.Position, st.Again, &first)
	if err != nil {
		return source.Found{}, err
	}
	if opened.First.NotModified && !opened.Sweep {
		return opened.Close(&st, nil)
	}
	if st.Repo.ID != before {
		st = state{Position: st.Position}
	}
	if st.Notes == nil {
		st.Notes = map[int]map[string]note{}
	}
	st.Again = false
	r := &reading{
		Reading: opened, state: &st, trust: newTrust(opened.Client, st.Repo.Name),
		rules: map[string]rule{}, issues: map[int]issue{}, histories: map[int]github.History{}, events: map[string][]source.Event{},
	}
	if err := r.readAll(ctx, first); err != nil {
		return source.Found{}, err
	}
	for _, number := range slices.Sorted(maps.Keys(r.issues)) {
		if err := r.judge(ctx, r.issues[number]); err != nil {
			return source.Found{}, err
		}
	}
	assignees, err := r.assignees()
	if err != nil {
		return source.Found{}, err
	}
	found, err := r.Close(&st, r.events)
	found.Expecting, found.Assignees = st.Again, assignees
	return found, err
}

// assignees costs no request. Where gh's login has not been needed yet, it is known by our own assigning.
func (r *reading) assignees() (map[string][]string, error) {
	all, me := map[string][]string{}, r.Client.KnownViewer()
	for number, i := range r.issues {
		var edits []github.Edit
		if me == "" && len(i.Assignees) > 0 {
			var err error
			if edits, err = r.own(number); err != nil {
				return nil, err
			}
		}
		all[subject(r.Identity(), number)] = slices.DeleteFunc(i.assignees(), func(login string) bool {
			return login == me || slices.ContainsFunc(edits, func(e github.Edit) bool { return e.Event == github.Assigned && e.Name == login })
		})
	}
	return all, nil
}

func (r *reading) own(number int) ([]github.Edit, error) {
	return r.Edits(subject(r.Identity(), number))
}

func (r *reading) readAll(ctx context.Context, first []issue) error {
	for _, watch := range r.Watches {
		rule, err := resolve(ctx, r.Client, watch.Filter.Issues)
		if err != nil {
			return err
		}
		if rule.label == "" {
			rule.states = watch.StateLabels
		}
		r.rules[watch.TriggerID] = rule
	}
	// Every event needs the login. Asking at the baseline keeps that request off the way to the first start.
	if slices.ContainsFunc(r.Watches, repolist.IsBaseline) {
		if _, err := r.Client.Viewer(ctx); err != nil {
			return err
		}
	}
	if err := r.catchUp(ctx, first); err != nil || !r.Sweep {
		return err
	}
	for _, watch := range r.BaselinesFirst() {
		err := repolist.Filtered(ctx, r.Reading, r.rules[watch.TriggerID].list(), repolist.IsBaseline(watch), r.take)
		// GitHub rejects an assignee who does not exist. That must not fail the other triggers' look.
		if err != nil && !github.Refused(err, http.StatusUnprocessableEntity) {
			return err
		}
	}
	return nil
}

// catchUp reads back to a little before the newest change of the last look.
func (r *reading) catchUp(ctx context.Context, first []issue) error {
	edge, pages := r.state.Newest.Add(-lag), 0
	visit := func(page []issue) bool {
		pages++
		r.take(page)
		r.Sweep = r.Sweep || pages == maxPages
		return r.CatchingUp() && pages < maxPages && len(page) > 0 && !page[len(page)-1].UpdatedAt.Before(edge)
	}
	if len(first) > 0 && first[0].UpdatedAt.After(r.state.Newest) {
		r.state.Newest = first[0].UpdatedAt
	}
	if !visit(first) {
		return nil
	}
	return github.Walk(ctx, r.Client, r.First.Next, visit)
}

func (r *reading) take(page []issue) bool {
	for _, listed := range page {
		if had, taken := r.issues[listed.Number]; listed.PullRequest == nil && (!taken || listed.UpdatedAt.After(had.UpdatedAt)) {
			r.issues[listed.Number] = listed
		}
	}
	return true
}

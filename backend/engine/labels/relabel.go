package labels

import (
	"slices"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/trigger"
)

// relabel returns the edit that makes the labels say what is wanted, unless that would undo someone else's.
func (d *decision) relabel(phase trigger.Phase) (m move) {
	overtaken := d.yield()
	for _, name := range d.names.All() {
		if d.has(name) && !among(d.p.Ours, name) {
			return move{}
		}
	}
	target := d.names.Of(phase)
	switch {
	case phase == trigger.Cleared:
		return move{remove: without(d.p.Ours, d.names.PROpen, d.names.Failed)}
	case phase == trigger.Returned:
		if label := d.Terms.Filter.Label; d.p.Took && len(d.p.Yielded) == 0 && !d.has(label) && !d.theirs(label) {
			m.add = []string{label}
		}
	case overtaken:
		return move{}
	case !d.has(target) && !d.theirs(target) && !among(d.p.Yielded, target):
		m.add = []string{target}
	}
	m.remove = without(d.p.Ours, target)
	return m
}

// yield gives up the labels that someone else has changed, and reports whether they may have done so after
// the present phase was wanted. Times are whole seconds, and a tie goes to the person.
func (d *decision) yield() (overtaken bool) {
	wantedAt := d.ReadAt.Add(-d.now.Sub(d.WantedAt)).Truncate(time.Second)
	for _, name := range d.p.Ours {
		if d.has(name) && !d.theirs(name) {
			continue
		}
		d.p.Ours = without(d.p.Ours, name)
		// Clearing away a label that was there before the claim says nothing about this work.
		if slices.ContainsFunc(d.p.Edits, func(e github.Edit) bool { return e.Event == github.Labeled && strings.EqualFold(e.Name, name) }) {
			d.p.Yielded = append(without(d.p.Yielded, name), name)
			overtaken = overtaken || !d.theirs(name) || !d.last(name).At.Before(wantedAt)
		}
	}
	return overtaken
}

// last returns the latest change to a label, or the zero value.
func (d *decision) last(label string) github.Change {
	for _, change := range slices.Backward(d.history) {
		if strings.EqualFold(change.Label.Name, label) {
			return change
		}
	}
	return github.Change{}
}

// theirs reports whether someone else has had the last word on a label since the claim.
func (d *decision) theirs(label string) bool {
	last := d.last(label)
	return last.ID > d.p.Since && !last.Own
}

func (v view) has(label string) bool {
	_, ok := v.Label(label)
	return ok
}

// shows reports whether the issue is as an edit would leave it.
func (v view) shows(e github.Edit) bool {
	if e.Event == github.Assigned {
		return v.AssignedTo(e.Name)
	}
	return v.has(e.Name) == (e.Event == github.Labeled)
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

func without(names []string, dropped ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return among(dropped, name) })
}

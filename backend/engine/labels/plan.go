package labels

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// historyLag is how far an issue's history is allowed to trail its labels.
const historyLag = time.Minute

// view is an issue as it was just read.
type view struct {
	github.Issue
	// history has the edits that are known to have been made marked as own.
	history github.History
	me      string
	// now is ReadAt on this computer's clock.
	now stamp.Time
	// inherited are the state labels that this computer's earlier claims left on the issue.
	inherited []string
}

// move is the one request to make next. The zero value is none.
type move struct {
	// take is the trigger's label, to be removed in the way that only one computer can.
	take        string
	add, remove []string
	assign      bool
	// wait is true when the history has yet to show who made a claim.
	wait bool
}

// plan decides what to do about a claim. It returns the progress to store before the move is made.
func plan(c trigger.Claim, v view) (trigger.Progress, move) {
	v.history = slices.Clone(v.history)
	d := decision{Claim: c, view: v, p: c.Progress, names: c.Terms.Writes.Names()}
	m := d.next()
	send := func(event string, names ...string) {
		for _, name := range names {
			d.p.Sent, d.p.SentAt = append(d.p.Sent, github.Edit{After: v.history.End(), Event: event, Name: name}), v.now
		}
	}
	send(github.Labeled, m.add...)
	send(github.Unlabeled, m.remove...)
	if m.take != "" {
		send(github.Unlabeled, m.take)
	}
	if m.assign {
		send(github.Assigned, v.me)
	}
	return d.p, m
}

// made returns the progress after GitHub has accepted a move.
func made(c trigger.Claim, m move) trigger.Progress {
	p := c.Progress
	switch {
	case m.take != "":
		p.Held = true
	case m.assign:
	case !p.Held:
		// Adding a label succeeds for every computer that tries, so the history has to say who was first.
		return p
	default:
		p = finish(p, c.Want)
	}
	for _, edit := range p.Sent {
		p = record(c.Terms, p, edit)
	}
	p.Sent = nil
	return p
}

// record notes an edit that was made.
func record(terms trigger.Terms, p trigger.Progress, e github.Edit) trigger.Progress {
	p.Edits = append(slices.Clip(p.Edits), e)
	switch {
	case e.Event == github.Assigned:
		p.Assigned = true
	case strings.EqualFold(e.Name, terms.Filter.Label):
		p.Took = e.Event == github.Unlabeled
	case e.Event == github.Labeled:
		p.Ours = append(without(p.Ours, e.Name), e.Name)
	default:
		p.Ours = without(p.Ours, e.Name)
	}
	return p
}

// finish notes that a phase needs no more writes.
func finish(p trigger.Progress, phase trigger.Phase) trigger.Progress {
	if p.Done = phase; p.Returning || phase == trigger.Returned {
		p.Done, p.Held, p.Returning = trigger.Returned, false, false
	}
	return p
}

type decision struct {
	trigger.Claim
	view
	p     trigger.Progress
	names trigger.StateLabels
}

func (d *decision) next() move {
	if len(d.p.Sent) > 0 && !d.settle() {
		return move{wait: true}
	}
	if d.p.Returning {
		if m, needed := d.reach(trigger.Returned); needed {
			return m
		}
	}
	if d.Progress = d.p; claiming(d.Claim) {
		if m := d.claim(); !d.p.Held {
			return m
		}
	}
	if d.p.Lost != "" {
		return move{}
	}
	if d.p.Held && d.p.Done != d.Want {
		if m, needed := d.reach(d.Want); needed {
			return m
		}
	}
	if d.Progress = d.p; assigning(d.Claim) {
		d.p.Assigned = len(d.Assignees) > 0
		return move{assign: !d.p.Assigned}
	}
	return move{}
}

// reach returns the edit that a phase needs, or notes that it needs none.
func (d *decision) reach(phase trigger.Phase) (m move, needed bool) {
	if m = d.relabel(phase); len(m.add)+len(m.remove) == 0 {
		d.p = finish(d.p, phase)
		return m, false
	}
	d.p.Done, d.p.Returning = "", phase == trigger.Returned
	return m, true
}

// settle works out what became of a request whose outcome was not recorded, and reports whether it could.
func (d *decision) settle() bool {
	if first := d.p.Sent[0]; !d.p.Held && first.Event != github.Assigned {
		change := d.history.Find(first)
		switch {
		case change == nil && !d.shows(first):
			d.p.Sent = nil
			return true
		case d.Forced:
		case change == nil && d.now.Sub(d.p.SentAt) < historyLag:
			return false
		// A claim that removed a label adds none until that is recorded, so a state label is a rival's even under our login.
		case change != nil && !strings.EqualFold(change.Actor.Login, d.me), first.Event == github.Unlabeled && d.rival() != "":
			d.p.Sent, d.p.Lost = nil, d.claimedByAnother()
			return true
		}
		d.p.Held = true
	}
	for _, edit := range d.p.Sent {
		change := d.history.Find(edit)
		if change != nil {
			change.Own = true
		}
		if change != nil || d.shows(edit) {
			d.p = record(d.Terms, d.p, edit)
		}
	}
	d.p.Sent = nil
	return true
}

// claim makes the issue this computer's, or gives up on it.
func (d *decision) claim() move {
	filter := d.Terms.Filter
	if filter.Assignee == source.Me {
		filter.Assignee = d.me
	}
	switch {
	case d.Forced:
	case d.State != "open":
		d.p.Lost = "the issue was closed"
	case d.rival() != "", filter.Label != "" && !d.has(filter.Label):
		d.p.Lost = d.claimedByAnother()
	case filter.Assignee != "" && !d.AssignedTo(filter.Assignee):
		d.p.Lost = "the issue is no longer assigned to @" + filter.Assignee
	}
	if d.p.Lost != "" {
		return move{}
	}
	d.p.Since, d.p.Done, d.p.Ours, d.p.Yielded, d.p.Took = d.history.End(), "", nil, nil, false
	for _, name := range slices.Concat(d.names.All(), d.inherited) {
		if d.has(name) && !among(d.p.Ours, name) && !strings.EqualFold(name, filter.Label) {
			d.p.Ours = append(d.p.Ours, name)
		}
	}
	switch {
	case d.has(filter.Label):
		return move{take: filter.Label}
	case filter.Label == "" && !d.has(d.names.Working):
		return move{add: []string{d.names.Working}, remove: d.p.Ours}
	}
	d.p.Held = true
	return move{}
}

// rival returns the label by which another computer says that it is at work on the issue.
func (d *decision) rival() string {
	for _, name := range []string{d.names.Working, d.names.NeedsInput} {
		if last := d.last(name); d.has(name) && (!among(d.inherited, name) || last.Event == github.Labeled && !last.Own) {
			return name
		}
	}
	return ""
}

func (d *decision) claimedByAnother() string {
	ago := func(label string) string {
		at := d.last(label).At
		if at.IsZero() {
			return "a moment ago"
		}
		return humanize.RelTime(at, at.Add(max(d.ReadAt.Sub(at), time.Second)), "ago", "")
	}
	if name := d.rival(); name != "" {
		return fmt.Sprintf("another computer works on it: it was labelled %s %s", name, ago(name))
	}
	if label := d.Terms.Filter.Label; label != "" {
		return fmt.Sprintf("another computer or a person took the %s label off %s", label, ago(label))
	}
	return "another computer claimed it first"
}

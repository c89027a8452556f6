package issues

import (
	"cmp"
	"slices"
	"time"
)

// change is one entry in an issue's history.
type change struct {
	ID       int64     `json:"id"`
	Event    string    `json:"event"`
	At       time.Time `json:"created_at"`
	Label    label     `json:"label"`
	Assignee user      `json:"assignee"`
}

// spell is an unbroken stretch of time during which a rule picks an issue. Each is one event.
type spell struct {
	// after is the ID of the last change that broke the match, or zero. It names the spell better than the
	// change that began it: labels given at creation reach the history a moment after the issue is listed.
	after int64
	began time.Time
	// over is true when the history ends with the match broken, so that it and the list disagree.
	over bool
	// unexplained is true when no change gave the issue its label or assignee.
	unexplained bool
}

// latest replays the history of an issue that the rule picks now.
func (r rule) latest(i issue, history []change) spell {
	history = slices.SortedFunc(slices.Values(history), func(a, b change) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
	})
	s := spell{began: i.CreatedAt}
	var labelled, assigned, opened condition
	for _, c := range history {
		var part *condition
		switch {
		case (c.Event == "labeled" || c.Event == "unlabeled") && r.isLabel(c.Label):
			part = &labelled
		case (c.Event == "assigned" || c.Event == "unassigned") && r.isAssignee(c.Assignee):
			part = &assigned
		case c.Event == "reopened" || c.Event == "closed":
			part = &opened
		default:
			continue
		}
		if c.Event == "unlabeled" || c.Event == "unassigned" || c.Event == "closed" {
			*part, s.after = broken, c.ID
		} else if *part != met {
			*part, s.began = met, c.At
		}
	}
	s.over = labelled == broken || assigned == broken || opened == broken
	s.unexplained = r.label != "" && labelled == unmentioned || r.assignee != "" && assigned == unmentioned
	return s
}

type condition int

const (
	unmentioned condition = iota
	met
	broken
)

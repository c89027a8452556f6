package issues

import (
	"slices"
	"strings"
	"time"

	"switchboard/backend/github"
)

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
	// silent is true when it calls for no work: this computer began it, or one state label only made way for another.
	silent bool
	// labeller is the person who put the label on, unless the issue has been reopened since. Its author
	// can do that, with a new text.
	labeller string
	// actor is who began it.
	actor string
}

// latest replays the history of an issue that the rule picks now.
func (r rule) latest(i issue, history github.History) spell {
	s := spell{began: i.CreatedAt, actor: i.Author.Login}
	var labelled, assigned, opened condition
	states := map[string]bool{}
	for _, c := range history {
		var part *condition
		switch relabels := c.Event == github.Labeled || c.Event == github.Unlabeled; {
		case relabels && r.isLabel(c.Label):
			part = &labelled
		case relabels && r.isState(c.Label):
			if name := strings.ToLower(c.Label.Name); c.Event == github.Labeled {
				states[name] = true
			} else if delete(states, name); len(states) == 0 {
				s.after, s.began, s.actor, s.silent = c.ID, c.At, c.By(), c.Own || slices.ContainsFunc(i.Labels, r.isState)
			}
			continue
		case (c.Event == github.Assigned || c.Event == "unassigned") && r.isAssignee(c.Assignee):
			part = &assigned
		case c.Event == "reopened" || c.Event == "closed":
			part, s.labeller = &opened, ""
		default:
			continue
		}
		if c.Event == github.Unlabeled || c.Event == "unassigned" || c.Event == "closed" {
			*part, s.after = broken, c.ID
		} else if *part != met {
			*part, s.began, s.actor, s.silent = met, c.At, c.By(), c.Own
		}
		if part == &labelled {
			if s.labeller = c.Actor.Login; c.Own {
				s.labeller = ""
			}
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

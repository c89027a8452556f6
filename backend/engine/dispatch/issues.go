package dispatch

import (
	"slices"
	"strconv"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// pickUp stores the claim of an event whose trigger writes to GitHub, with the trigger's settings as they
// are now. One that is under way keeps its own. forced is Start anyway.
func pickUp(tx *store.Tx, t trigger.Trigger, e trigger.Event, forced bool) error {
	if t.Filter.Issues == nil {
		return nil
	}
	c, exists, err := tx.Claim(e.ID)
	if err != nil || !exists && !t.Writes.StateLabels && !t.Writes.Assign {
		return err
	}
	terms := trigger.Terms{Filter: *t.Filter.Issues, Writes: t.Writes}
	switch p := c.Progress; {
	case !exists:
		project, err := tx.Project(t.ProjectID)
		if err != nil {
			return err
		}
		c = trigger.Claim{EventID: e.ID, Subject: e.Subject, Host: project.Host, Repo: e.Found.Fields["repo"], Terms: terms}
		if c.Number, err = strconv.Atoi(e.Found.Fields["number"]); err != nil {
			return err
		}
	case p.Lost != "" && forced:
		c.Terms, c.Standing, c.Want, c.Progress = terms, trigger.Standing{}, "", trigger.Progress{Edits: p.Edits}
	case !p.Held && len(p.Sent) == 0 && (!c.Busy || !c.Terms.Writes.StateLabels):
		c.Terms, c.Standing, c.Want = terms, trigger.Standing{}, ""
	}
	c.Forced = c.Forced || forced
	return tx.SaveClaim(c)
}

// GiveUp skips an event that has not left the queue. One that has finds out for itself before its launch.
func GiveUp(tx *store.Tx, eventID, reason string) error {
	e, err := tx.Event(eventID)
	switch {
	case fault.Is(err, fault.NotFound):
		return nil
	case err != nil:
		return err
	case e.State == trigger.Waiting:
		return Skip(tx, e, reason)
	case e.State != trigger.Queued || e.SessionState != session.Queued:
		return nil
	}
	s, err := tx.Session(e.SessionID)
	if err != nil {
		return err
	}
	if withdrawn, err := withdraw(tx, s); err != nil || !withdrawn {
		return err
	}
	return Skip(tx, e, reason)
}

// Reassign notes in each unfinished session who its issue has been given to since its event. assignees
// are by subject, and leave out gh's own account.
func Reassign(tx *store.Tx, assignees map[string][]string) error {
	if len(assignees) == 0 {
		return nil
	}
	events, err := tx.EventsAtWork()
	if err != nil {
		return err
	}
	for _, e := range events {
		logins, listed := assignees[e.Subject]
		if !listed {
			continue
		}
		var others []string
		for _, login := range logins {
			if !slices.ContainsFunc(e.Found.Assignees, func(had string) bool { return strings.EqualFold(had, login) }) {
				others = append(others, login)
			}
		}
		s, err := tx.AnySession(e.SessionID)
		if err == nil && !slices.Equal(s.ReassignedTo, others) {
			s.ReassignedTo = others
			err = tx.SaveSession(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

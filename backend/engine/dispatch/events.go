package dispatch

import (
	"math"
	"slices"
	"strings"

	"switchboard/backend/admission"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// Receive stores those of a trigger's events that it does not have yet, claims a slot for each that gets
// one, and returns how many happened after the baseline. seenAt is when the source reported them.
func (d *Dispatcher) Receive(tx *store.Tx, t trigger.Trigger, found []source.Event, seenAt stamp.Time) (fresh int, err error) {
	line, err := d.line(tx, t)
	if err != nil {
		return 0, err
	}
	for _, f := range found {
		known, err := tx.HasEvent(t.ID, f.Key)
		if err != nil {
			return 0, err
		}
		if known {
			continue
		}
		e := NewEvent(t, f, seenAt)
		if !line.Before(e) {
			fresh++
			if e.CauseID, err = causeOf(tx.Queries, t, e); err != nil {
				return 0, err
			}
		}
		if len(t.OnlyIf) > 0 && !t.Paused && !line.Before(e) && f.Distrust == "" {
			e.State, e.Reason, e.ByHand = trigger.Waiting, trigger.Screening, true
			err = tx.AddEvent(e)
		} else {
			err = d.arrive(tx, &t, line, e, tx.AddEvent)
		}
		if err != nil {
			return 0, err
		}
	}
	return fresh, nil
}

// NewEvent is what a source found, as a record that has no state yet.
func NewEvent(t trigger.Trigger, f source.Event, seenAt stamp.Time) trigger.Event {
	return trigger.Event{
		ID: store.NewID(), TriggerID: t.ID, Key: f.Key, Subject: f.Subject, Kind: t.Filter.Kind,
		Title: f.Title, Label: f.Label, URL: f.URL, Found: f, At: stamp.Of(f.At), SeenAt: seenAt,
	}
}

// Screened takes the answer of an event's Only if: why it does not hold, or nothing if it does. An event that
// has been started or skipped meanwhile is left alone.
func (d *Dispatcher) Screened(tx *store.Tx, eventID, unmet string) error {
	e, err := tx.Event(eventID)
	if err != nil || e.State != trigger.Waiting || e.Reason != trigger.Screening {
		return err
	}
	if unmet != "" {
		return Skip(tx, e, unmet)
	}
	t, err := tx.Trigger(e.TriggerID)
	if err != nil {
		return err
	}
	line, err := d.line(tx, t)
	if err != nil {
		return err
	}
	e.ByHand = false
	return d.arrive(tx, &t, line, e, tx.MoveEvent)
}

// arrive decides on a new event and saves it. If the event shows a loop, t is then paused.
func (d *Dispatcher) arrive(tx *store.Tx, t *trigger.Trigger, line *admission.Line, e trigger.Event, save func(trigger.Event) error) (err error) {
	var barred string
	if !line.Before(e) && e.Found.Distrust == "" {
		if barred, err = bar(tx, *t, &e); err == nil && barred == "" {
			if t.Paused, err = breakLoop(tx, *t, e); t.Paused {
				barred = aLoop
			}
		}
		if err != nil {
			return err
		}
	}
	e, replaced := line.Arrive(e, barred, tx.Now)
	for _, old := range replaced {
		if err := tx.MoveEvent(old); err != nil {
			return err
		}
	}
	switch err := save(e); {
	case err != nil:
		return err
	case e.State == trigger.Queued:
		return d.claimOrSkip(tx, *t, line, e)
	case e.State == trigger.Waiting && !e.ByHand:
		return pickUp(tx, *t, e, false)
	case e.State == trigger.Skipped && t.Job != nil:
		return skipJob(tx, *t, e)
	}
	return nil
}

// line reads a trigger's line and gives its free slots to the events that wait.
func (d *Dispatcher) line(tx *store.Tx, t trigger.Trigger) (*admission.Line, error) {
	p, err := tx.ProjectOf(t)
	if err != nil {
		return nil, err
	}
	line := &admission.Line{AtOnce: Slots(t.Draft, p), MayWait: t.MayWait, Busy: t.Busy, Baseline: t.BaselineAt}
	// No agent can be chosen without config.yaml, and that is no reason to lose an event.
	if t.Job == nil && d.Config.State().File == nil {
		line.AtOnce, line.MayWait = 0, math.MaxInt
	}
	if line.Waiting, err = tx.WaitingEvents(t.ID); err != nil {
		return nil, err
	}
	line.Waiting = slices.DeleteFunc(line.Waiting, func(e trigger.Event) bool { return e.Reason == trigger.Screening })
	for next, ok := line.Next(); ok; next, ok = line.Next() {
		e, err := tx.Event(next.ID)
		if err != nil {
			return nil, err
		}
		switch e.Reason, err = admission.BarTurn(&e, facts{tx, t}); {
		case err != nil:
		case e.Reason != "":
			line.Busy--
			e.State = trigger.Skipped
			err = tx.MoveEvent(e)
		default:
			err = d.claimOrSkip(tx, t, line, e)
		}
		if err != nil {
			return nil, err
		}
	}
	return line, nil
}

// Slots is how many of a trigger's starts may be unfinished at a time. Jobs have caps of their own.
func Slots(d trigger.Draft, p project.Project) int {
	switch {
	case d.Job != nil:
		return math.MaxInt
	case d.Starts() == session.StartsSession && d.Choices.Resolve(p.Resolve().Defaults).Workspace == workspace.Folder:
		return 1
	}
	return d.AtOnce
}

// Skip gives up on an event, which then offers Start anyway.
func Skip(tx *store.Tx, e trigger.Event, reason string) error {
	return tx.MoveEvent(trigger.Event{ID: e.ID, TriggerID: e.TriggerID, State: trigger.Skipped, Reason: reason})
}

// claimOrSkip keeps a start that is refused, as by a restriction, from failing the look that found its event.
func (d *Dispatcher) claimOrSkip(tx *store.Tx, t trigger.Trigger, line *admission.Line, e trigger.Event) error {
	err := tx.Try(func() error {
		_, err := d.ClaimEvent(tx, t, e, principal.Trigger)
		return err
	})
	if !fault.Is(err, fault.Invalid, fault.Forbidden, fault.NeedsUser, fault.NotFound) {
		return err
	}
	line.Busy--
	return Skip(tx, e, err.Error())
}

// ClaimEvent makes what an event starts, with the trigger's settings as they are now.
func (d *Dispatcher) ClaimEvent(tx *store.Tx, t trigger.Trigger, e trigger.Event, who principal.Principal) (_ trigger.Event, err error) {
	byHand := who != principal.Trigger
	if err := pickUp(tx, t, e, byHand && e.State != trigger.Waiting); err != nil {
		return e, err
	}
	start := session.Start{Principal: who, ProjectID: t.ProjectID, TriggerID: t.ID, EventID: e.ID, Frozen: session.Frozen{
		Choices: t.Choices, TriggerName: t.Name, Filter: t.Filter, TrustAuthor: byHand && e.Found.Distrust != "",
	}}
	e.State, e.Reason, e.ByHand, e.Attached = trigger.Started, "", false, false
	if kind := t.Starts(); kind.HasSession() {
		e.State = trigger.Queued
		e.SessionID, err = d.Claim(tx, OrderFor(t.Draft, e.Found, start))
	} else {
		start.ID, start.Kind, start.CreatedAt = store.NewID(), kind, tx.Now
		e.StartID, e.StartKind = start.ID, kind
		err = claimWithoutSession(tx, t, e, start)
	}
	if err != nil {
		return e, err
	}
	return e, tx.MoveEvent(e)
}

// OrderFor is the session that a trigger makes of what its source found.
func OrderFor(d trigger.Draft, f source.Event, start session.Start) Order {
	return Order{
		Start: start, Title: f.SessionTitle, BranchHint: f.BranchHint, Base: f.Base, ForkPull: f.ForkPull,
		AnyBase: d.Filter.Kind.Exclusive() && strings.Contains(f.URL, "/issues/"), Runs: d.Runs, Prompt: prompt.Fill(d.Prompt, f.Fields),
	}
}

func claimWithoutSession(tx *store.Tx, t trigger.Trigger, e trigger.Event, start session.Start) error {
	if err := tx.SaveStart(start); err != nil {
		return err
	}
	if start.Kind == session.StartsJob {
		return claimJob(tx, t, e, start)
	}
	return claimMacroRun(tx, t, e, start)
}

package runner

import (
	"cmp"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// Settle stores a request's decision and what follows from it. An agent's answer is passed on by its run.
func Settle(tx *store.Tx, request *session.Request) error {
	request.State = session.RequestAnswered
	if request.Ask.Kind.FromDriver() {
		request.Delivery = session.Owed
	}
	if err := tx.SaveRequest(*request); err != nil {
		return err
	}
	s, err := tx.EditSession(request.SessionID, func(s *session.Session) { s.Interruptions = 0 })
	if err != nil {
		return err
	}
	switch d, kind := request.Decision, request.Ask.Kind; {
	case kind == agent.AskQuestion:
		err = tx.Say(s.ID, session.MessageAnswer, cmp.Or(request.Answers(), d.Message, "No answer."))
	case kind == agent.AskPlan:
		err = settlePlan(tx, s, *request)
	case kind == agent.AskPermission:
	case !d.Allow && d.Message != "" && kind != agent.AskContinue:
		err = Amend(tx, s.ID, d.Message)
	case kind == agent.AskTests:
		err = editPass(tx, s.ID, func(p *pipeline.Pass) {
			if p.Tests = pipeline.TestsDeclined; d.Allow {
				p.Tests = pipeline.TestsAllowed
			}
		})
	case !d.Allow:
		err = Stop(tx, s)
	case kind == agent.AskContinue:
		err = CarryOn(tx, s.ID, "Carrying on.")
	default:
		err = editPass(tx, s.ID, func(p *pipeline.Pass) { p.Cleared, p.Starts, p.Words = true, 0, d.Proposal })
	}
	if err != nil {
		return err
	}
	return Reconsider(tx, s.ID)
}

func editPass(tx *store.Tx, sessionID string, edit func(*pipeline.Pass)) error {
	return Redirect(tx, sessionID, func(current *pipeline.Run) error {
		edit(current.Pass())
		return nil
	})
}

// settlePlan keeps the plan in the conversation. A read-only step cannot carry one out, so it ends with it.
func settlePlan(tx *store.Tx, s session.Session, request session.Request) error {
	verdict := cmp.Or(request.Decision.Message, "Asked for another plan.")
	if request.Decision.Allow {
		verdict = cmp.Or(request.Decision.Message, "Approved the plan.")
	}
	if err := tx.Say(s.ID, session.MessagePlan, request.Ask.Plan); err != nil {
		return err
	}
	if err := tx.Say(s.ID, session.MessageAnswer, verdict); err != nil || s.Progress == nil || !request.Decision.Allow {
		return err
	}
	current, err := tx.Run(s.ID)
	if err != nil || !current.Step().ReadOnly || current.Step().Review != nil {
		return err
	}
	return Redirect(tx, s.ID, func(current *pipeline.Run) error {
		current.Succeed(request.Ask.Plan, tx.Now)
		return nil
	})
}

// Note keeps the user's words for the steps of a run that are still to come.
func Note(tx *store.Tx, sessionID, words string) error {
	current, err := tx.Run(sessionID)
	if current.Notes = append(current.Notes, words); err == nil {
		_, err = tx.SaveRun(current)
	}
	return err
}

// Amend returns a run to the step that does its work, with the user's words.
func Amend(tx *store.Tx, sessionID, words string) error {
	if err := Note(tx, sessionID, words); err != nil {
		return err
	}
	if err := tx.Say(sessionID, session.MessageAnswer, words); err != nil {
		return err
	}
	return SendBack(tx, sessionID, "Do what the user has added last.", nil)
}

// SendBack returns a run to the step that does its work, with more to do. ask is our own words, and context anyone else's.
func SendBack(tx *store.Tx, sessionID, ask string, context *source.Context) error {
	return Redirect(tx, sessionID, func(current *pipeline.Run) error {
		step := current.WorkStep()
		if step < 0 {
			return fault.New(fault.Conflict, "This run has no step that could act on a message now. Continue it, or retry a step.")
		}
		current.GoTo(step, "Whatever has been done so far is in the worktree. Now:\n"+ask, context, tx.Now)
		return nil
	})
}

// Stop stops a session that has not ended. Its run then ends its processes.
func Stop(tx *store.Tx, s session.Session) error {
	queued := s.State == session.Queued
	if !s.Apply(session.Stop, "") {
		return nil
	}
	s.ActiveAt = tx.Now
	if queued && s.EventLabel != "" {
		// The event keeps its session, which Retry starts.
		if err := tx.MoveEvent(trigger.Event{ID: s.EventID, TriggerID: s.TriggerID, SessionID: s.ID, State: trigger.Started}); err != nil {
			return err
		}
	}
	if err := tx.SaveSession(s); err != nil {
		return err
	}
	return tx.CloseRequests(s.ID)
}

// unattended returns what a run that does not stop for the user answers, if this is something that it answers.
func unattended(q store.Queries, s session.Session, ask agent.Ask) (*agent.Decision, error) {
	if s.Progress == nil || ask.Kind == agent.AskPermission {
		return nil, nil
	}
	current, err := q.Run(s.ID)
	switch {
	case err != nil || !current.Leave.Unattended:
		return nil, err
	case ask.Kind == agent.AskPlan:
		// An agent can enter plan mode by itself, so leaving it must not raise a step above its own mode.
		mode := current.Step().Mode
		if mode == agent.ModePlan {
			mode = agent.ModeDefault
		}
		return &agent.Decision{Allow: true, Mode: mode, Message: "The plan was approved for you."}, nil
	}
	return &agent.Decision{Message: "Nobody is there to ask. Decide for yourself, and say what you decided."}, nil
}

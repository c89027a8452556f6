package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Answer settles a request. There is one writer, so of two answers the first wins and the second is refused.
func (e *Engine) Answer(_ context.Context, in Answer) (session.Request, error) {
	return write(e, func(tx *store.Tx) (request session.Request, err error) {
		s, err := tx.Session(in.Session)
		if err != nil {
			return request, err
		}
		if request, err = waitingRequest(tx.Queries, s, in.Request); err != nil {
			return request, err
		}
		if request.Decision, err = checkDecision(request.Ask, in.Decision); err != nil {
			return request, err
		}
		if err := runner.Settle(tx, &request); err != nil {
			return request, err
		}
		return request, widen(tx, s, request, cmp.Or(in.Scope, session.ScopeOnce))
	})
}

func waitingRequest(q store.Queries, s session.Session, ref string) (session.Request, error) {
	if ref == "" {
		waiting, err := q.WaitingRequests(s.ID)
		if err != nil || len(waiting) == 0 {
			return session.Request{}, cmp.Or(err, fault.New(fault.Conflict, "“%s” is not waiting for an answer. It is %s.", s.Title, s.State))
		}
		return waiting[0], nil
	}
	request, err := q.Request(ref)
	switch {
	case err != nil:
	case request.SessionID != s.ID:
		err = fault.New(fault.Conflict, "The request %s belongs to another session.", request.ID)
	case request.State != session.RequestWaiting:
		err = fault.New(fault.Conflict, "The request %s has already been %s.", request.ID, request.State)
	}
	return request, err
}

// checkDecision keeps of a decision what its kind of ask can use.
func checkDecision(ask agent.Ask, d agent.Decision) (agent.Decision, error) {
	clean := agent.Decision{Allow: d.Allow}
	switch {
	case len(d.Answers) > 0 && ask.Kind != agent.AskQuestion:
		return clean, fault.Field("answers", "The agent asks for permission, not for an answer. Allow it or deny it.")
	case !d.Allow:
		if clean.Message = strings.TrimSpace(d.Message); clean.Message != "" {
			return clean, prompt.Check("reason", clean.Message)
		}
	case ask.Kind == agent.AskPush:
		words, err := keeper.CleanProposal(*cmp.Or(d.Proposal, ask.Proposal))
		clean.Proposal = &words
		return clean, err
	case ask.Kind == agent.AskPlan:
		clean.Mode = cmp.Or(d.Mode, agent.ModeDefault)
		if clean.Mode == agent.ModePlan {
			return clean, fault.Field("mode", "An approved plan is carried out in default or acceptEdits mode.")
		}
		return clean, session.ValidateMode(clean.Mode)
	case ask.Kind == agent.AskQuestion:
		if len(d.Answers) != len(ask.Questions) {
			return clean, fault.Field("answers", "The agent asked %s. Give one answer for each, in the window or with `switchboard session answer`.", plural(len(ask.Questions), "question"))
		}
		for _, answer := range d.Answers {
			if err := prompt.Check("answer", answer); err != nil {
				return clean, err
			}
			clean.Answers = append(clean.Answers, strings.TrimSpace(answer))
		}
	}
	return clean, nil
}

// widen adds an allowed request's rules to its session or its trigger.
func widen(tx *store.Tx, s session.Session, request session.Request, scope session.Scope) error {
	switch {
	case scope == session.ScopeOnce:
		return nil
	case !slices.Contains(scope.Values(), scope):
		return fault.Field("scope", "There is no scope %q. Use once, session or trigger.", scope)
	case !request.Decision.Allow || len(request.Ask.Rules) == 0:
		return fault.Field("scope", "No narrow rule covers this request, so it can only be allowed once.")
	case scope == session.ScopeSession:
		rules, err := session.CleanRules(slices.Concat(s.Rules, request.Ask.Rules))
		if err == nil {
			_, err = tx.EditSession(s.ID, func(s *session.Session) { s.Rules = rules })
		}
		if err != nil {
			return err
		}
		return settleCovered(tx, s.ID)
	}
	t, err := tx.Trigger(s.TriggerID)
	if fault.Is(err, fault.Invalid, fault.NotFound) {
		return fault.Field("scope", "This session has no trigger. Allow it for the session instead.")
	}
	if err == nil {
		t.Rules, err = session.CleanRules(slices.Concat(t.Rules, request.Ask.Rules))
	}
	if err == nil {
		err = tx.SaveTrigger(t)
	}
	if err != nil {
		return err
	}
	return settleCoveredOf(tx, t.ID)
}

// settleCovered allows a session's waiting requests that its rules now cover.
func settleCovered(tx *store.Tx, sessionID string) error {
	s, err := tx.AnySession(sessionID)
	if err != nil {
		return err
	}
	rules, err := runner.RulesOf(tx.Queries, s)
	if err != nil {
		return err
	}
	waiting, err := tx.WaitingRequests(s.ID)
	for _, request := range waiting {
		if err == nil && runner.Covered(rules, request.Ask) {
			request.Decision.Allow = true
			err = runner.Settle(tx, &request)
		}
	}
	return err
}

// settleCoveredOf is settleCovered for each of a trigger's sessions.
func settleCoveredOf(tx *store.Tx, triggerID string) error {
	live, err := tx.LiveSessions()
	for _, s := range live {
		if err == nil && s.TriggerID == triggerID && s.State == session.NeedsYou {
			err = settleCovered(tx, s.ID)
		}
	}
	return err
}

package slack

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

var errOldButton = fault.New(fault.Conflict, "That button is out of date, and did nothing.")

func (t *turn) click(ctx context.Context, c chat.Click) error {
	switch pending := t.thread.Pending; {
	case c.Deed == chat.WorkIn && pending.Key != "" && pending.Key == c.For:
		if pending.User != t.Said.User {
			return fault.New(fault.Forbidden, "Only the person who asked can say which project.")
		}
		return t.start(ctx, pending.Prompt, c.Project)
	case c.Session == "" || c.Session != t.thread.SessionID:
		return errOldButton
	case c.Deed == chat.Stop:
		return t.stop(ctx)
	}
	// The request is looked up first, since an answer without one would land on the oldest.
	r, err := t.store.Request(c.Request)
	if err := cmp.Or(t.mayAnswer(ctx), err); err != nil {
		return err
	}
	answer := engine.Answer{Session: c.Session, Request: r.ID, Decision: agent.Decision{Allow: c.Deed == chat.Allow || c.Deed == chat.AllowSession}}
	switch questions := r.Ask.Questions; {
	case c.Deed == chat.AllowSession:
		answer.Scope = session.ScopeSession
	case c.Deed != chat.Choose:
	case c.Question < 0 || c.Question >= len(questions) || c.Option < 0 || c.Option >= len(questions[c.Question].Options):
		return errOldButton
	default:
		return t.choose(ctx, r, c.Question, questions[c.Question].Options[c.Option].Label)
	}
	_, err = api.Answer.Call(ctx, t.caller, answer)
	return err
}

func (t *turn) mayAnswer(ctx context.Context) error {
	self, err := api.Self.Call(ctx, t.caller, engine.None{})
	if err == nil && !slices.Contains(self.Grants, op.Answer) {
		return fault.New(fault.Forbidden, "Only the owner can answer this, or somebody who was given the %s grant.", op.Answer)
	}
	return err
}

// choose keeps the first answer to one of a request's questions, and passes them on once each has one.
func (t *turn) choose(ctx context.Context, r session.Request, question int, text string) error {
	given := make([]string, len(r.Ask.Questions))
	copy(given, t.thread.Shown[r.ID])
	if given[question] != "" {
		return fault.New(fault.Conflict, "That question has already been answered.")
	}
	if given[question] = text; !slices.Contains(given, "") || r.State != session.RequestWaiting {
		_, err := api.Answer.Call(ctx, t.caller, engine.Answer{Session: t.thread.SessionID, Request: r.ID, Decision: agent.Decision{Allow: true, Answers: given}})
		return err
	}
	return t.store.Write(func(tx *store.Tx) error {
		thread, err := tx.Thread(t.Place)
		if err != nil {
			return err
		}
		thread.Shown[r.ID] = given
		tx.Touch(feed.Sessions, r.SessionID)
		return errors.Join(tx.SaveThread(thread), tx.FinishHeard(t.Key, ""))
	})
}

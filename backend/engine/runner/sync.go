package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// controlTimeout bounds a change of mode, model or rules, during which the run hears nothing.
const controlTimeout = 20 * time.Second

// sync rereads the session and passes on to the process whatever the user has stored for it. A call that
// fails because the process is dying is not an error: its exit tells why.
func (r *run) sync(ctx context.Context) error {
	if r.end != nil {
		return nil
	}
	s, err := r.Store.AnySession(r.id)
	if err != nil {
		return err
	}
	if !r.wanted(s) || s.State == session.Starting {
		r.stop(ending{})
		return nil
	}
	if r.settings, err = r.Store.Settings(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	if err := r.syncRules(ctx, s); err != nil {
		return err
	}
	if err := r.syncChoices(ctx, s.Choices); err != nil {
		return err
	}
	if err := r.passAnswers(); err != nil {
		return err
	}
	_, err = r.sendPending()
	return err
}

// syncRules fails the session if it cannot take a rule away.
func (r *run) syncRules(ctx context.Context, s session.Session) error {
	rules, err := RulesOf(r.Store.Queries, s)
	if err != nil || slices.Equal(rules, r.rules) {
		return err
	}
	r.rules = rules
	return r.process.SetRules(ctx, rules)
}

func (r *run) syncChoices(ctx context.Context, want session.Choices) error {
	have := r.choices
	var err error
	switch {
	case want.Mode != have.Mode:
		if err = r.process.SetMode(ctx, want.Mode); err == nil {
			r.choices.Mode = want.Mode
		}
	case want.Model != have.Model:
		if err = r.setModel(ctx, have.Model, want.Model); err == nil {
			r.choices.Model = want.Model
		}
	case want.Effort != have.Effort:
		if err = r.process.SetEffort(ctx, want.Effort); err == nil {
			r.choices.Effort = want.Effort
		}
	default:
		return nil
	}
	if err == nil {
		return r.syncChoices(ctx, want)
	}
	refusal := fmt.Sprintf("%s did not take the change. %v", agentName(have), err)
	return r.Store.Jot(func(tx *store.Tx) error {
		if _, err := tx.EditSession(r.id, func(s *session.Session) { s.Choices = r.choices }); err != nil {
			return err
		}
		return tx.Say(r.id, session.MessageNotice, refusal)
	})
}

func (r *run) setModel(ctx context.Context, have, want string) error {
	from, _ := config.SplitModel(have)
	if to, _ := config.SplitModel(want); to != from {
		return fault.New(fault.Conflict, "It cannot move from %s to %s while it runs. Stop the session, and then change the model.", from, to)
	}
	return r.process.SetModel(ctx, config.BareModel(want))
}

// sendPending gives the process the inputs that it has not had, and reports whether it has any yet to accept.
func (r *run) sendPending() (pending bool, err error) {
	open, err := r.Store.OpenMessages(r.id)
	for _, m := range open {
		if pending = pending || m.Pending; !m.Pending || r.sent[m.Key] {
			continue
		}
		text := m.Extra.Tell
		if m.Kind == session.MessageUser {
			text = prompt.WithContext(m.Text, m.Extra.Context)
		}
		if err := r.process.Send(agent.Input{ID: m.Key, Text: text, Images: m.Extra.Images}); err != nil {
			r.Log.Warn("cannot send a message", "session", r.id, "error", err)
		}
		r.sent[m.Key], r.working, r.quiet = true, true, 0
	}
	return pending, err
}

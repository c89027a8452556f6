package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// asked answers an ask that the user has already answered while the session was parked, and puts any other to them.
func (r *run) asked(e agent.Asked) error {
	var promised *session.Request
	var movedOn bool
	request := session.Request{ID: store.NewID(), SessionID: r.id, State: session.RequestWaiting, Ask: e.Ask}
	err := r.Store.Write(func(tx *store.Tx) error {
		s, err := tx.AnySession(r.id)
		if err != nil || !r.wanted(s) {
			return err
		}
		promises, err := tx.UnspentAnswers(r.id, session.Promised)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(promises, func(p session.Request) bool { return p.Ask.Fingerprint == e.Ask.Fingerprint }); i >= 0 {
			promised = &promises[i]
			promised.Delivery = session.Spent
			return tx.SaveRequest(*promised)
		}
		decision, err := unattended(tx.Queries, s, e.Ask)
		if err != nil || decision == nil {
			return cmp.Or(err, putToUser(tx, s, request))
		}
		request.Decision, request.CreatedAt = *decision, tx.Now
		if err := Settle(tx, &request); err != nil {
			return err
		}
		s, err = tx.AnySession(r.id)
		movedOn = !r.wanted(s)
		return err
	})
	switch {
	case err != nil:
	case movedOn:
		r.stop(ending{handOver: r.background == 0})
	case promised != nil:
		r.answer(e.RequestID, e.Ask, promised.Decision)
	default:
		r.asks[request.ID], r.waited = ask{e.RequestID, e.Ask.Subagent}, 0
	}
	return err
}

// askUser puts one of the engine's own asks to the user.
func askUser(tx *store.Tx, s session.Session, ask agent.Ask) error {
	return putToUser(tx, s, session.Request{ID: store.NewID(), SessionID: s.ID, State: session.RequestWaiting, Ask: ask})
}

func putToUser(tx *store.Tx, s session.Session, request session.Request) error {
	request.CreatedAt = tx.Now
	if err := tx.SaveRequest(request); err != nil {
		return err
	}
	who := "Switchboard"
	if request.Ask.Kind.FromDriver() {
		who = agentName(s.Choices)
	}
	if err := announceNeed(tx, s, who+" wants to "+wants(request.Ask)); err != nil {
		return err
	}
	return Reconsider(tx, s.ID)
}

// agentName is what a session's agent is called at the start of a sentence.
func agentName(choices session.Choices) string {
	if !config.OnClaude(choices.Model) {
		return "The agent"
	}
	return "Claude"
}

// wants completes "Claude wants to …". It holds nothing that the agent wrote.
func wants(a agent.Ask) string {
	switch {
	case a.Kind == agent.AskQuestion:
		return "ask a question"
	case a.Kind == agent.AskPlan:
		return "show a plan"
	case a.Kind == agent.AskContinue:
		return "carry on"
	case a.Kind == agent.AskStep:
		return "start a step"
	case a.Kind == agent.AskTests:
		return "run the tests"
	case a.Kind == agent.AskPush:
		return "push"
	case a.Call.Kind == agent.CallRun:
		return "run a command"
	case a.Call.Kind == agent.CallEdit:
		return "edit a file"
	case a.Call.Kind == agent.CallRead:
		return "read a file"
	case a.Call.Kind == agent.CallFetch:
		return "use the web"
	}
	return "use a tool"
}

// Reconsider makes a session need the user exactly while one of its requests waits.
func Reconsider(tx *store.Tx, sessionID string) error {
	waiting, err := tx.WaitingRequests(sessionID)
	if err != nil {
		return err
	}
	_, err = tx.EditSession(sessionID, func(s *session.Session) {
		s.ActiveAt = tx.Now
		if len(waiting) > 0 {
			s.Apply(session.Ask, wants(waiting[0].Ask))
		} else {
			s.Apply(session.Proceed, "")
		}
	})
	return err
}

func (r *run) withdrawn(tx *store.Tx, e agent.Withdrawn) error {
	for id, a := range r.asks {
		if a.driverID != e.RequestID {
			continue
		}
		delete(r.asks, id)
		request, err := tx.Request(id)
		if err != nil {
			return err
		}
		if request.Delivery = session.Spent; request.State == session.RequestWaiting {
			request.State = session.RequestWithdrawn
		}
		if err := tx.SaveRequest(request); err != nil {
			return err
		}
	}
	return Reconsider(tx, r.id)
}

// passAnswers gives the process the answers that it waits for.
func (r *run) passAnswers() error {
	if len(r.asks) == 0 {
		return nil
	}
	var owed []session.Request
	err := r.Store.Write(func(tx *store.Tx) (err error) {
		owed, err = tx.UnspentAnswers(r.id, session.Owed)
		owed = slices.DeleteFunc(owed, func(request session.Request) bool { return r.asks[request.ID].driverID == "" })
		for i := 0; err == nil && i < len(owed); i++ {
			owed[i].Delivery = session.Spent
			err = tx.SaveRequest(owed[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, request := range owed {
		r.answer(r.asks[request.ID].driverID, request.Ask, request.Decision)
		delete(r.asks, request.ID)
	}
	return nil
}

func (r *run) answer(driverID string, asked agent.Ask, decision agent.Decision) {
	r.quiet, r.waited = 0, 0
	if asked.Kind == agent.AskPermission {
		r.allowed[asked.Call.ID] = decision.Allow
	}
	if err := r.process.Answer(driverID, decision); err != nil {
		r.Log.Warn("cannot pass on an answer", "session", r.id, "error", err)
	}
}

// promiseAnswers turns the answers whose asker is gone into an input for the next process. The program
// does not ask again by itself after a resume, so the agent is told what the user said, and asked() holds
// it to the very call that was shown.
func promiseAnswers(tx *store.Tx, s *session.Session) error {
	owed, err := tx.UnspentAnswers(s.ID, session.Owed)
	if err != nil || len(owed) == 0 {
		return err
	}
	lines := []string{"You were paused while you waited for the user, who has now answered. A call that waited for the answer did not run, though it shows as interrupted or aborted above."}
	for _, request := range owed {
		request.Delivery = session.Promised
		if err := tx.SaveRequest(request); err != nil {
			return err
		}
		if request.Ask.Kind == agent.AskPlan && request.Decision.Allow {
			s.Choices.Mode = cmp.Or(request.Decision.Mode, agent.ModeDefault)
		}
		lines = append(lines, told(request))
	}
	return tx.Tell(s.ID, "Resumed with your answer.", strings.Join(lines, "\n\n"))
}

func told(request session.Request) string {
	a, d := request.Ask, request.Decision
	switch {
	case a.Kind == agent.AskPlan && d.Allow:
		return "The user approved your plan, and plan mode is over. Carry it out."
	case a.Kind == agent.AskPlan:
		return "The user wants your plan revised. " + d.Message
	case a.Kind == agent.AskQuestion && d.Allow:
		return "The user's answers:\n" + request.Answers()
	case a.Kind == agent.AskQuestion:
		return "The user chose not to answer your questions. " + d.Message
	case d.Allow:
		return fmt.Sprintf("The user allowed your %s call %s, once, in the folder %q. Make it again now, with exactly the same input, from that folder.",
			a.Call.Tool, a.Call.ID, a.Dir)
	}
	return fmt.Sprintf("The user denied your %s call %s. Do not make it again. %s", a.Call.Tool, a.Call.ID, d.Message)
}

package runner

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/feed"
	"switchboard/backend/hold"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

// record acts on one thing that the agent reports.
func (r *run) record(event agent.Event) error {
	r.quiet = 0
	switch e := event.(type) {
	case agent.Alive:
		return nil
	case agent.TurnStarted:
		r.working = true
		return nil
	case agent.TurnEnded:
		r.working, r.last = false, e
		if e.Failure != nil {
			r.stop(ending{failure: e.Failure})
			return nil
		}
		return r.idle()
	case agent.Background:
		r.background = e.Tasks
		return r.idle()
	case agent.Asked:
		return r.asked(e)
	case agent.Text:
		if r.gather(e); !e.Final {
			return nil
		}
	}
	return r.afterText(r.Store.Jot, func(tx *store.Tx) error { return r.store(tx, event) })
}

// idle ends the process if it has nothing left to do.
func (r *run) idle() error {
	if r.working || r.end != nil {
		return nil
	}
	// The end of a turn can cross a follow-up on its way in.
	if pending, err := r.sendPending(); pending || err != nil {
		r.working = true
		return err
	}
	if r.background == 0 {
		return r.done()
	}
	return r.Store.Jot(func(tx *store.Tx) error { return r.doing(tx, "waiting for a background task") })
}

func (r *run) store(tx *store.Tx, event agent.Event) (err error) {
	switch e := event.(type) {
	case agent.Accepted:
		return r.amend(tx, e.InputID, func(m *session.Message) error { m.Pending = false; return nil })
	case agent.Called:
		return r.called(tx, e)
	case agent.Returned:
		result := session.Result{Output: e.Output, Failed: e.Failed}
		if allowed, asked := r.allowed[e.CallID]; asked && !allowed {
			result.Cut = session.Denied
		}
		delete(r.allowed, e.CallID)
		return r.amend(tx, e.CallID, func(m *session.Message) error {
			m.Extra.Result = &result
			return r.returned(tx, m.Extra)
		})
	case agent.Withdrawn:
		return r.withdrawn(tx, e)
	case agent.Notice:
		return tx.Say(r.id, session.MessageNotice, e.Text)
	case agent.Usage:
		return r.used(tx, e)
	case agent.Todos:
		_, err = tx.EditSession(r.id, func(s *session.Session) { s.Todos = e.Items })
	case agent.ModeChanged:
		if e.Mode != r.choices.Mode {
			r.choices.Mode = e.Mode
			_, err = tx.EditSession(r.id, func(s *session.Session) { s.Choices.Mode = e.Mode })
		}
	}
	return err
}

// amend changes the message that the driver knows by key, if there is one.
func (r *run) amend(tx *store.Tx, key string, change func(*session.Message) error) error {
	m, ok, err := tx.MessageByKey(r.id, key)
	if err == nil && ok {
		if err = change(&m); err == nil {
			err = tx.SaveMessage(&m)
		}
	}
	return err
}

func (r *run) called(tx *store.Tx, e agent.Called) error {
	m, _, err := tx.MessageByKey(r.id, e.Call.ID)
	if err != nil {
		return err
	}
	m.SessionID, m.Kind, m.Key, m.Parent, m.Extra.Call = r.id, session.MessageCall, e.Call.ID, e.Parent, &e.Call
	if err := tx.SaveMessage(&m); err != nil {
		return err
	}
	return errors.Join(r.mark(tx, e.Call), r.doing(tx, activity(e.Call)))
}

func activity(call agent.Call) string {
	target := prompt.Line(call.Target[:min(len(call.Target), 400)], 200)
	switch call.Kind {
	case agent.CallRun:
		return prompt.Line("running "+target, 60)
	case agent.CallRead:
		return "reading " + path.Base(target)
	case agent.CallEdit:
		return "editing " + path.Base(target)
	case agent.CallSearch:
		return "searching"
	case agent.CallFetch:
		return "reading the web"
	case agent.CallSubagent:
		return "running a subagent"
	default:
		return ""
	}
}

func (r *run) doing(tx *store.Tx, detail string) error {
	_, err := tx.EditSession(r.id, func(s *session.Session) {
		if s.State == session.Working {
			s.Detail, s.ActiveAt = detail, tx.Now
		}
	})
	return err
}

var pullAddress = regexp.MustCompile(`(?m)^https?://([^/\s]+)/(\S+)/pull/(\d{1,9})\s*$`)

// returned notes that files may have changed, and a pull request that the agent opened itself.
func (r *run) returned(tx *store.Tx, done session.Extra) error {
	if done.Call == nil || done.Call.Kind == agent.CallRead || done.Call.Kind == agent.CallSearch {
		return nil
	}
	tx.Touch(feed.Changes, r.id)
	r.ranCommand = r.ranCommand || done.Call.Kind == agent.CallRun
	if err := r.mark(tx, *done.Call); err != nil {
		return err
	}
	if done.Result.Failed || !strings.Contains(done.Call.Target, "gh pr create") {
		return nil
	}
	address := pullAddress.FindStringSubmatch(done.Result.Output)
	if address == nil {
		return nil
	}
	s, err := tx.AnySession(r.id)
	if err != nil {
		return err
	}
	p, err := tx.Project(s.ProjectID)
	if err != nil || !strings.EqualFold(address[1]+"/"+address[2], p.Host+"/"+p.Repo) {
		return err
	}
	_, err = tx.EditWorkspace(r.workspaceID, func(w *workspace.Workspace) {
		w.PullNumber, _ = strconv.Atoi(address[3])
		w.PullURL = strings.TrimSpace(address[0])
	})
	return err
}

func (r *run) used(tx *store.Tx, e agent.Usage) error {
	more := max(0, e.CostUSD-r.attempt.CostUSD)
	r.attempt.CostUSD += more
	s, err := tx.EditSession(r.id, func(s *session.Session) {
		s.CostUSD, s.Spent.USD = s.CostUSD+more, s.Spent.USD+more
		s.ContextTokens, s.ContextWindow = cmp.Or(e.ContextTokens, s.ContextTokens), cmp.Or(e.ContextWindow, s.ContextWindow)
	})
	if err != nil || more == 0 {
		return err
	}
	if !config.OnClaude(s.Choices.Model) {
		return tx.SaveAttempt(r.attempt)
	}
	// The model has answered, so the profile is signed in, whatever was thought.
	if err := tx.Release(hold.SignIn, s.Choices.Profile); err != nil {
		return err
	}
	if r.defies {
		r.defies = false
		err = tx.Release(hold.Usage, s.Choices.Profile)
	}
	return errors.Join(err, tx.SaveAttempt(r.attempt))
}

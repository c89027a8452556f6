package engine

import (
	"cmp"
	"context"
	"slices"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/github"
	"switchboard/backend/hold"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/trigger"
)

// simWork is a session that has launched, with the state that the week has given it.
type simWork struct {
	id    string
	of    *happening
	state session.State
	// at is by the computer's clock, which is all that a limit for a day can go by.
	at time.Time
}

// launchSessions stands in for the supervisor, and reports whether it began a launch.
func (w *week) launchSessions() bool {
	if seq := w.sessionChanges.Take(); !seq.Reset && len(seq.Changes) == 0 {
		return false
	}
	live, err := w.engine.store.ActiveSessions()
	require.NoError(w.t, err)
	var began bool
	for _, s := range live {
		if s.State != session.Starting {
			continue
		}
		if _, already := w.launching.LoadOrStore(s.ID, nil); !already {
			began = true
			w.parts.Go(func() { w.launch(w.life, w.engine, s) })
			synctest.Wait()
		}
	}
	return began
}

// launch claims the issue and asks the source again, as the supervisor does, and then starts no process.
func (w *week) launch(ctx context.Context, e *Engine, s session.Session) {
	defer w.launching.Delete(s.ID)
	event, err := e.store.Event(s.EventID)
	start, startErr := e.store.Start(s.StartID)
	if err := cmp.Or(err, startErr); err != nil {
		w.t.Error(err)
		return
	}
	ctx = github.Urgent(ctx)
	about := source.About{Repo: source.Repo{Host: fakegithub.Host, Name: event.Found.Fields["repo"]}, Filter: start.Frozen.Filter, Event: event.Found}
	lapsed, failure := e.labels.Claim(ctx, s.ID, event.ID, &about.Filter)
	if failure == nil && lapsed == "" {
		lapsed, failure = e.sources[event.Kind].Recheck(ctx, about)
	}
	if w.gate(ctx, "launch "+w.triggerOf(event).Name+event.Key) != nil {
		return
	}
	err = e.store.Write(func(tx *store.Tx) (err error) {
		if s, err = tx.Session(s.ID); err != nil {
			return err
		}
		switch {
		case failure != nil:
			s.Apply(session.Hold, "offline")
			return cmp.Or(tx.SaveSession(s), dispatch.Hold(tx, hold.Hold{Kind: hold.Offline, Scope: fakegithub.Host, Summary: "offline", Until: tx.Now.Add(10 * time.Second)}))
		case lapsed != "":
			return cmp.Or(tx.Withdraw(s), dispatch.Skip(tx, event, lapsed))
		}
		admitted, err := tx.Start(s.StartID)
		w.launched(&simWork{id: s.ID, of: w.happeningOf(event), state: session.Working, at: admitted.AdmittedAt.Time()})
		s.Apply(session.Launch, "")
		s.Resumable = true
		return cmp.Or(err, tx.SaveSession(s), tx.SaveAttempt(session.Attempt{ID: store.NewID(), SessionID: s.ID, StartedAt: tx.Now, EndedAt: tx.Now}))
	})
	if err != nil {
		w.t.Error(err)
	}
}

// launched holds a new session against those before it.
func (w *week) launched(next *simWork) {
	if next.of == nil {
		w.t.Error("twice: a session launched for nothing that happened")
		return
	}
	w.note("launch for %v", next.of)
	t, all, its, today := next.of.trigger, 1, 1, 1
	for _, other := range w.work {
		if other.of == next.of {
			w.t.Errorf("twice: %v has a second session", next.of)
		}
		if withinDay(other.at, next.at) {
			today++
		}
		if !other.state.Live() {
			continue
		}
		if all++; other.of.trigger == t {
			its++
		}
		if other.of.card != nil && other.of.card == next.of.card {
			w.t.Errorf("twice: %v and %v have sessions on one card", other.of, next.of)
		}
	}
	if all > w.limits.AutoAtOnce || its > t.AtOnce || today > w.limits.AutoPerDay {
		w.t.Errorf("limit: %v makes %d of %d at once, %d of its trigger's %d, and %d of %d a day", next.of, all, w.limits.AutoAtOnce, its, t.AtOnce, today, w.limits.AutoPerDay)
	}
	w.work = append(w.work, next)
}

func withinDay(then, now time.Time) bool { return !then.After(now) && now.Sub(then) < day }

// notified is a macro's step, during which the engine may crash.
func (w *week) notified(ctx context.Context, n notify.Notice) error {
	if err := w.gate(ctx, "notify "+n.Title+n.Body); err != nil {
		return err
	}
	w.note("macro %s for %s", n.Title, n.Body)
	t := w.triggers[slices.IndexFunc(w.triggers, func(t *simTrigger) bool { return t.Name == n.Title })]
	t.notices[n.Body]++
	t.macroRuns = append(t.macroRuns, w.wall.Now())
	today := 0
	for _, t := range w.triggers {
		for _, at := range t.macroRuns {
			if withinDay(at, w.wall.Now()) {
				today++
			}
		}
	}
	if today > w.limits.MacrosPerDay {
		w.t.Errorf("limit: %d macro runs in a day, of %d", today, w.limits.MacrosPerDay)
	}
	return w.gate(ctx, "notified "+n.Title+n.Body)
}

// endSessions moves on one in so many of the sessions at work.
func (w *week) endSessions(oneIn int) {
	if w.engine == nil {
		return
	}
	for _, work := range slices.Clone(w.work) {
		if !work.state.Live() || !w.chance(oneIn) {
			continue
		}
		change := pick(w, session.Finish, session.Finish, session.Fail, session.Stop, session.Ask)
		if work.state == session.NeedsYou {
			change = pick(w, session.Proceed, session.Stop)
		}
		if oneIn == 1 {
			change = session.Stop
		}
		work.state, _ = work.state.After(change)
		w.note("session for %v is %s", work.of, work.state)
		w.write(func(tx *store.Tx) error {
			_, err := tx.EditSession(work.id, func(s *session.Session) {
				s.Apply(change, "")
				s.ActiveAt = tx.Now
			})
			return err
		})
	}
	w.settle()
}

func (w *week) triggerOf(e trigger.Event) *simTrigger {
	return w.triggers[slices.IndexFunc(w.triggers, func(t *simTrigger) bool { return t.ID == e.TriggerID })]
}

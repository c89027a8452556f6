package followup

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// resting reports whether a session has ended by itself, and the user has left it there.
func resting(s session.Session) bool {
	return (s.State == session.Finished || s.State == session.Failed) && s.ArchivedAt == 0 && s.DeletedAt == 0
}

// way is whether a session may have another round.
type way struct {
	// most is its trigger's cap.
	most int
	// waits is true if it may not yet, and closed says why if it never may.
	waits  bool
	closed string
}

func wayFor(q store.Queries, s session.Session) (way, error) {
	t, err := q.Trigger(s.TriggerID)
	if fault.Is(err, fault.NotFound) || err == nil && (t.Paused || t.FollowUps == 0) {
		return way{waits: true}, nil
	}
	if err != nil {
		return way{}, err
	}
	w := way{most: t.FollowUps}
	if s.FollowUps >= w.most {
		w.closed = fmt.Sprintf("its follow-up rounds (%d) are used up. Send it a message, or raise the trigger's limit.", w.most)
		return w, nil
	}
	if s.Progress != nil {
		if run, err := q.Run(s.ID); err != nil || run.WorkStep() < 0 {
			w.closed = "its pipeline has no step in which an agent may edit. Retry a step, or change the branch yourself."
			return w, err
		}
	}
	event, err := q.Event(s.EventID)
	if err != nil {
		return w, err
	}
	w.waits, err = dispatch.Busy(q, trigger.Trigger{}, event)
	w.waits = w.waits || t.Busy >= t.AtOnce
	return w, err
}

// tellClosed says once, for each cap, that something is left to the user.
func (f *Follower) tellClosed(s session.Session, c causes, w way) error {
	key := fmt.Sprint("follow-up-closed/", w.most)
	if _, told, err := f.Store.MessageByKey(s.ID, key); told || err != nil {
		return err
	}
	text := fmt.Sprintf("On pull request #%d, %s. The work does not resume, because %s", s.PullNumber, c, w.closed)
	return f.Store.Write(func(tx *store.Tx) error {
		if _, err := tx.SayOnce(s.ID, key, text); err != nil {
			return err
		}
		return tx.Want("follow-up/"+s.ID, notify.Notice{Kind: config.NoticeTrouble, Session: s.ID, Title: "“" + s.Title + "” is no longer followed up", Body: text})
	})
}

// begin stores a round and queues its session, unless that has changed since the look began.
func (f *Follower) begin(tx *store.Tx, then session.Session, c causes, found source.Context) error {
	s, err := tx.AnySession(then.ID)
	if err != nil || !resting(s) || s.ActiveAt != then.ActiveAt || s.PullNumber != then.PullNumber {
		return err
	}
	w, err := wayFor(tx.Queries, s)
	if err != nil || w.waits || w.closed != "" {
		return err
	}
	news := fmt.Sprintf("Follow-up %d of %d: %s.", s.FollowUps+1, w.most, c)
	if err := tx.Say(s.ID, session.MessageNotice, news); err != nil {
		return err
	}
	undo, err := give(tx, s, c, found)
	if err != nil {
		return err
	}
	f.keepUndo(s.ID, undo)
	position, err := tx.EndOfQueue()
	if err != nil {
		return err
	}
	_, err = tx.EditSession(s.ID, func(s *session.Session) {
		s.Apply(session.Revive, "")
		s.Interruptions, s.ActiveAt, s.Position = 0, tx.Now, position
	})
	return errors.Join(err,
		tx.AddRound(store.Round{SessionID: s.ID, CreatedAt: tx.Now, Causes: c.keys(), Undo: &undo}),
		tx.Want("follow-up/"+s.ID, notify.Notice{Kind: config.NoticeStarted, Session: s.ID, Title: fmt.Sprintf("Following up PR #%d", s.PullNumber), Body: news}))
}

// give stores the work for the agent. The words are ours alone: all that others wrote is in the context.
func give(tx *store.Tx, s session.Session, c causes, found source.Context) (store.Undo, error) {
	undo := store.Undo{State: s.State, Detail: s.Detail, ActiveAt: s.ActiveAt}
	ask := fmt.Sprintf("This work is in pull request #%d.", s.PullNumber)
	if c.failedOn != "" {
		ask += " Its checks have failed. Find the cause and fix it, without weakening, skipping or deleting a test."
	}
	if len(c.requests) > 0 {
		ask += " A reviewer has asked for changes. Make those that belong to the task, and say which you left and why."
	}
	ask += " If the branch on the remote has commits that this one lacks, merge them first."
	if s.Progress != nil {
		run, err := tx.Run(s.ID)
		if err != nil {
			return undo, err
		}
		undo.Run = &run
		return undo, runner.SendBack(tx, s.ID, ask, &found)
	}
	m := session.Message{
		SessionID: s.ID, Kind: session.MessageUser, Key: uuid.NewString(), Pending: true,
		Text: ask + " Then commit and push to the same branch. Never force a push.", Extra: session.Extra{Context: &found},
	}
	err := tx.SaveMessage(&m)
	undo.Prompt = m.Seq
	return undo, err
}

// finish records the end of a pull request. A session that is at work goes on.
func finish(tx *store.Tx, p store.Followed, end workspace.PullState) error {
	s, err := tx.AnySession(p.SessionID)
	if err != nil || s.PullNumber != p.Number {
		return err
	}
	if s.State == session.Finished || s.State == session.Stopped {
		s.Detail = end.Outcome(p.Number)
	}
	_, err = tx.EditWorkspace(s.WorkspaceID, func(w *workspace.Workspace) { w.PullState = end })
	return errors.Join(err, tx.SaveSession(s), tx.Say(s.ID, session.MessageNotice, fmt.Sprintf("Pull request #%d was %s, which ends its follow-up.", p.Number, end)))
}

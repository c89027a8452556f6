package followup

import (
	"context"
	"errors"
	"slices"

	"switchboard/backend/engine/keeper"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

const (
	unfollowed = "its trigger no longer follows the pull request"
	movedOn    = "the pull request has moved on"
)

func ended(end workspace.PullState) string { return "the pull request was " + string(end) }

func (f *Follower) keepUndo(sessionID string, undo store.Undo) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.undos == nil {
		f.undos = map[string]*store.Undo{}
	}
	f.undos[sessionID] = &undo
}

// Recheck judges a round that has left the queue, just before its launch, and calls it off if its cause has gone.
// It can be called from any goroutine.
func (f *Follower) Recheck(ctx context.Context, round store.Round) (calledOff bool, err error) {
	f.mu.Lock()
	round.Undo = f.undos[round.SessionID]
	f.mu.Unlock()
	if round.Undo == nil {
		return false, nil
	}
	why, err := f.against(github.Urgent(ctx), round)
	if err == nil && why != "" {
		calledOff, err = f.takeBack(round, session.Starting, why)
	}
	if err == nil {
		f.forgetUndo(round)
	}
	return calledOff, err
}

func (f *Follower) forgetUndo(round store.Round) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.undos[round.SessionID] == round.Undo {
		delete(f.undos, round.SessionID)
	}
}

// against says why a round is no longer wanted, or nothing.
func (f *Follower) against(ctx context.Context, round store.Round) (string, error) {
	followed, err := f.Store.Followed()
	i := slices.IndexFunc(followed, func(key store.Followed) bool { return key.SessionID == round.SessionID })
	if i < 0 {
		return unfollowed, err
	}
	// What Serve remembers of the pull request is its own.
	p := newPull(followed[i], f.GitHub.Client(followed[i].Host))
	if err := p.refresh(ctx); err != nil {
		return "", err
	}
	if end := keeper.EndOf(p.status.Value); end != "" {
		return ended(end), nil
	}
	standing, err := p.causes(ctx)
	if err != nil || standing.bearOut(round) {
		return "", err
	}
	return movedOn, nil
}

// callOff takes back a round that is still in the queue.
func (f *Follower) callOff(round store.Round, why string) error {
	_, err := f.takeBack(round, session.Queued, why)
	return err
}

// takeBack undoes a round whose session is in a state, unless the user has had a hand in the session since.
func (f *Follower) takeBack(round store.Round, from session.State, why string) (done bool, err error) {
	untouched := func(q store.Queries) (bool, error) {
		s, err := q.AnySession(round.SessionID)
		if fault.Is(err, fault.NotFound) {
			return false, nil
		}
		if err != nil || s.State != from || s.ActiveAt != round.CreatedAt {
			return false, err
		}
		// A session that has launched and was then held is in the queue too.
		queued, err := q.RoundQueued(s.ID)
		return queued == (from == session.Queued), err
	}
	if ok, err := untouched(f.Store.Queries); !ok {
		return false, err
	}
	err = f.Store.Write(func(tx *store.Tx) (err error) {
		if done, err = untouched(tx.Queries); !done || err != nil {
			return err
		}
		undo := round.Undo
		if undo.Run != nil {
			if _, err := tx.SaveRun(*undo.Run); err != nil {
				return err
			}
		}
		_, err = tx.EditSession(round.SessionID, func(s *session.Session) {
			s.State, s.Detail, s.ActiveAt = undo.State, undo.Detail, undo.ActiveAt
			if s.State == session.Finished && s.PullState != "" {
				s.Detail = s.PullState.Outcome(s.PullNumber)
			}
		})
		// The notice takes the prompt's place, so that no later process is sent it.
		notice := session.Message{Seq: undo.Prompt, SessionID: round.SessionID, Kind: session.MessageNotice, Text: "The follow-up was called off: " + why + "."}
		return errors.Join(err, tx.SaveMessage(&notice), tx.DropRound(round))
	})
	return done, err
}

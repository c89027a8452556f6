package runner

import (
	"context"

	"switchboard/backend/session"
	"switchboard/backend/store"
)

// stillStands catches what has changed while a new start or a round of follow-up waited in the queue. Whatever a
// person has done to the session since was checked for that person. An event's own reason is for prepare.
func (r *run) stillStands(ctx context.Context, s session.Session, start session.Start) (bool, error) {
	round, err := r.untouchedRound(s)
	if err != nil {
		return false, err
	}
	if round != nil {
		if calledOff, err := r.Recheck(ctx, *round); calledOff || err != nil {
			return false, err
		}
	} else if untouched, err := r.Store.Untouched(s.ID); !untouched || err != nil {
		return true, err
	}
	return true, r.stillPermitted(s, start)
}

// untouchedRound returns the round that is the last thing to have happened to a session, if one is.
func (r *run) untouchedRound(s session.Session) (*store.Round, error) {
	if s.FollowUps == 0 {
		return nil, nil
	}
	rounds, err := r.Store.Rounds(s.ID)
	if len(rounds) == 0 || rounds[len(rounds)-1].CreatedAt != s.ActiveAt {
		return nil, err
	}
	return &rounds[len(rounds)-1], err
}

// stillPermitted leaves out a model that a person has picked since, and a run, which is checked at each step.
func (r *run) stillPermitted(s session.Session, start session.Start) error {
	if s.Progress != nil || s.Choices.Model != start.Frozen.Choices.Model {
		return nil
	}
	file, err := r.Config.File()
	if err != nil {
		return err
	}
	p, err := r.Store.Project(s.ProjectID)
	if err != nil {
		return err
	}
	return file.Permit(start.Principal, s.Choices, p.Repo)
}

package keeper

import (
	"context"
	"fmt"

	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// EndOf says how a pull request ended, or nothing if it is open.
func EndOf(pull github.PullStatus) workspace.PullState {
	switch {
	case pull.Merged:
		return workspace.Merged
	case pull.State == "closed":
		return workspace.Closed
	}
	return ""
}

// PullEnded asks GitHub how a place's pull request ended, if it has one. Pushing after that would open another.
func (k *Keeper) PullEnded(ctx context.Context, place *Place) (workspace.PullState, error) {
	if place.PullNumber == 0 {
		return "", nil
	}
	var pull github.PullStatus
	_, err := k.GitHub.Client(place.Project.Host).Get(github.Urgent(ctx), github.PullPath(place.Project.Repo, place.PullNumber), "", &pull)
	return EndOf(pull), err
}

// CatchUp takes in the commits that others have pushed to a place's branch, without which a push is rejected.
// When it cannot, it says so once in the conversation and stops nothing.
func (k *Keeper) CatchUp(ctx context.Context, place *Place) error {
	if place.PullState != "" {
		return nil
	}
	var sha string
	to, err := place.Destination(ctx)
	if err == nil {
		sha, err = worktree.Fetch(ctx, place.Repo, to.Remote, place.Branch)
	}
	key, note := "unfetched", fmt.Sprintf("Could not look for commits that others have pushed to %s. %v", place.Branch, err)
	var moved bool
	if err == nil {
		if moved, err = worktree.FastForward(ctx, place.Path, place.Branch, sha); !moved && err == nil {
			return nil
		}
		key, note = "behind/"+sha, fmt.Sprintf("Others have pushed to %[1]s, and the worktree cannot be fast-forwarded to their commits. "+
			"A push is rejected until %[2]s/%[1]s is merged into it. %[3]v", place.Branch, to.Remote, err)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return k.Store.Jot(func(tx *store.Tx) error {
		if moved {
			return tx.Say(place.SessionID, session.MessageNotice, fmt.Sprintf("Others have pushed to %s, so the worktree was fast-forwarded to %.7s.", place.Branch, sha))
		}
		_, err := tx.SayOnce(place.SessionID, key, note)
		return err
	})
}

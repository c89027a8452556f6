package keeper

import (
	"context"
	"errors"
	"fmt"

	"switchboard/backend/fault"
	"switchboard/backend/stamp"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Remove saves a worktree's work to a ref and deletes its folder. It leaves the project folder alone, and
// refuses a worktree whose session is unfinished.
func (k *Keeper) Remove(ctx context.Context, id string) (saved worktree.Saved, err error) {
	w, err := k.Store.Workspace(id)
	if err != nil || w.Kind != workspace.Worktree || w.State == workspace.Removed || w.BaseSHA == "" {
		return saved, err
	}
	err = k.With(ctx, id, func(place *Place) error {
		if place.InUse {
			return fault.New(fault.Conflict, "“%s” is still at work in this worktree. Stop it first.", place.SessionTitle)
		}
		saved, err = k.Clear(ctx, place)
		return err
	})
	return saved, err
}

// Clear is Remove for a caller that has the place and knows that no agent works in it.
func (k *Keeper) Clear(ctx context.Context, place *Place) (worktree.Saved, error) {
	if place.Kind != workspace.Worktree || place.BaseSHA == "" {
		return worktree.Saved{}, nil
	}
	// A crash during a receipt leaves its checkout behind.
	if err := worktree.Return(ctx, place.Repo, place.Scratch()); err != nil {
		return worktree.Saved{}, err
	}
	// The record names the ref before the folder goes. Otherwise a crash in between would leave a session
	// that rebuilds its folder without the work.
	saved, err := worktree.Save(ctx, place.Repo, place.TreeID())
	if fault.Is(err, fault.NotFound) {
		return saved, k.Edit(place, func(w *workspace.Workspace) { w.State = workspace.Removed })
	}
	if err == nil {
		err = k.Edit(place, func(w *workspace.Workspace) { w.SavedRef = saved.Ref })
	}
	if err == nil {
		saved, err = worktree.Remove(ctx, place.Repo, place.TreeID())
	}
	if err != nil {
		return saved, err
	}
	return saved, k.Edit(place, func(w *workspace.Workspace) { w.State, w.SavedRef, w.Bytes = workspace.Removed, saved.Ref, 0 })
}

// Restore brings back a worktree's folder with its work. The install waits until an agent needs it,
// and a fork's checkout gets no copied files or submodules.
func (k *Keeper) Restore(ctx context.Context, id string) (w workspace.Workspace, err error) {
	err = k.With(ctx, id, func(place *Place) error {
		if place.Kind == workspace.Worktree && place.BaseSHA != "" {
			err = k.Make(ctx, place, place.BaseSHA)
			if err == nil && place.ForkPull == 0 {
				err = worktree.Furnish(ctx, place.Repo, place.Path)
			}
		}
		w = place.Workspace
		return err
	})
	return w, err
}

// Clean removes the worktrees of one project, or of all, whose sessions ended and have been quiet since a
// time. One that cannot be saved stays, and is named in the error.
func (k *Keeper) Clean(ctx context.Context, projectID string, quietSince stamp.Time) (removed int, bytes int64, err error) {
	idle, err := k.Store.IdleWorktrees(quietSince)
	for _, w := range idle {
		if projectID != "" && w.ProjectID != projectID {
			continue
		}
		if _, failure := k.Remove(ctx, w.ID); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s stays: %w", w.Branch, failure))
			continue
		}
		removed, bytes = removed+1, bytes+w.Bytes
	}
	return removed, bytes, err
}

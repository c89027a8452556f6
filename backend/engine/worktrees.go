package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Worktrees lists worktrees. A size is as of the end of the session's last process, or of now if there is none yet.
func (e *Engine) Worktrees(ctx context.Context, in ListWorktrees) (list store.List[workspace.Workspace], err error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	list, err = e.store.Worktrees(projectID, in.Removed, in.Page)
	for i, w := range list.Items {
		if err == nil && w.Bytes == 0 {
			list.Items[i].Bytes, err = e.keeper.Measure(ctx, w)
		}
	}
	return list, err
}

// worktreeOf finds a worktree by its session, even a deleted one, or else by its own id or branch.
func (e *Engine) worktreeOf(ref string) (workspace.Workspace, error) {
	s, err := e.store.AnySession(ref)
	if err == nil {
		ref = s.WorkspaceID
	} else if !fault.Is(err, fault.NotFound) {
		return workspace.Workspace{}, err
	}
	w, err := e.store.Workspace(ref)
	switch {
	case err != nil:
	case w.Kind != workspace.Worktree:
		err = fault.New(fault.Conflict, "“%s” works in the project folder, which Switchboard never removes or restores.", w.SessionTitle)
	case w.BaseSHA == "":
		err = fault.New(fault.Conflict, "“%s” has not had a worktree yet.", w.SessionTitle)
	}
	return w, err
}

// RemoveWorktree saves and removes one worktree.
func (e *Engine) RemoveWorktree(ctx context.Context, in RemoveWorktree) (workspace.Workspace, error) {
	w, err := e.worktreeOf(in.ID)
	if err != nil {
		return w, err
	}
	if !in.Force {
		err = confirmRemoval(ctx, w)
	} else if w.InUse {
		_, err = e.StopSession(ctx, Ref{w.SessionID})
	}
	if err == nil {
		_, err = e.keeper.Remove(ctx, w.ID)
	}
	if err != nil {
		return w, err
	}
	return e.store.Workspace(w.ID)
}

func confirmRemoval(ctx context.Context, w workspace.Workspace) error {
	if w.InUse {
		return fault.New(fault.Confirm, "“%s” has not ended. Removing its worktree stops it and saves its work to a ref.", w.SessionTitle)
	}
	// What cannot be read is not known to be unsaved, and is saved or refused by the removal itself.
	if changes, err := worktree.Changes(ctx, w.Path, w.BaseSHA); err == nil && (changes.Uncommitted || (changes.Ahead > 0 && !changes.Pushed)) {
		return fault.New(fault.Confirm, "%s has work that is not pushed. Removing it saves that work to a ref, from which it can be restored.", w.Branch)
	}
	return nil
}

// RestoreWorktree brings a worktree back.
func (e *Engine) RestoreWorktree(ctx context.Context, in Ref) (workspace.Workspace, error) {
	w, err := e.worktreeOf(in.ID)
	if err != nil {
		return w, err
	}
	// It counts as used now, or the next clean-up would take it again.
	err = e.store.Write(func(tx *store.Tx) error {
		_, err := tx.EditSession(w.SessionID, func(s *session.Session) { s.ActiveAt = tx.Now })
		return err
	})
	if err == nil {
		w, err = e.keeper.Restore(ctx, w.ID)
	}
	if err == nil {
		w.Bytes, err = e.keeper.Measure(ctx, w)
	}
	return w, err
}

// CleanWorktrees removes the worktrees of sessions that ended a while ago.
func (e *Engine) CleanWorktrees(ctx context.Context, in CleanWorktrees) (Done, error) {
	if in.Days < 0 || in.Days > 3650 {
		return Done{}, fault.Field("days", "Use a number of days from 0 to 3650.")
	}
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return Done{}, err
	}
	removed, bytes, err := e.keeper.Clean(ctx, projectID, e.now().Add(-time.Duration(in.Days)*day))
	message := "No worktree was that old."
	if removed > 0 || err != nil {
		message = fmt.Sprintf("Removed %s and freed %s. Their work is saved.", plural(removed, "worktree"), humanize.Bytes(uint64(max(0, bytes))))
	}
	if err != nil {
		return Done{}, fault.New(fault.Conflict, "%s %v", message, err)
	}
	return Done{Message: message}, nil
}

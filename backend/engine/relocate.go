package engine

import (
	"context"
	"errors"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/project"
	"switchboard/backend/store"
	"switchboard/backend/worktree"
)

// relocate follows a project's folder to where it has moved, with its triggers, sessions and worktrees.
func (e *Engine) relocate(ctx context.Context, ref, path string) error {
	p, err := e.store.Project(ref)
	if err == nil {
		path, err = absolute("path", path)
	}
	if err != nil {
		return err
	}
	repo, err := git.Open(ctx, path)
	if err != nil || repo.Dir == p.Path {
		return err
	}
	// The sessions' branches and saved work are in the repository that is still there.
	if _, err := git.Open(ctx, p.Path); err == nil {
		return fault.Field("path", "%s is still there. Move it first, or add the other folder as a project of its own.", p.Path)
	}
	others, err := e.store.AllProjects()
	if i := slices.IndexFunc(others, func(o project.Project) bool { return o.Path == repo.Dir }); i >= 0 {
		return fault.Field("path", "%s is already the project %s. Remove that one first.", repo.Dir, others[i].Name)
	}
	paths, listed := e.store.WorktreePaths(p.ID)
	if err := errors.Join(err, listed); err != nil {
		return err
	}
	if err := worktree.Reconnect(ctx, repo, paths); err != nil {
		return fault.Field("path", "%s is not the repository that the project's worktrees belong to. %v", repo.Dir, err)
	}
	err = e.store.Write(func(tx *store.Tx) error {
		p, err := tx.Project(p.ID)
		if err != nil {
			return err
		}
		p.Path = repo.Dir
		return errors.Join(tx.SaveProject(p), tx.MoveFolder(p.ID, p.Path))
	})
	if err == nil {
		_, err = e.refreshProject(ctx, p.ID)
	}
	return err
}

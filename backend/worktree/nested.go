package worktree

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// checkNested refuses if deleting a worktree would take with it work in another repository: one inside
// its folder, ignored or not, or a submodule's, which lives in the worktree's git folder.
func checkNested(ctx context.Context, dir, admin string) error {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" || filepath.Dir(path) == dir {
			return err
		}
		if err := checkRepository(ctx, dir, path); err != nil || !entry.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
	if err != nil {
		return err
	}
	return filepath.WalkDir(filepath.Join(admin, "modules"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || entry.Name() != "objects" || !exists(filepath.Join(path, "..", "HEAD")):
			return err
		}
		if err := checkCommits(ctx, dir, filepath.Dir(path), filepath.Dir(path)); err != nil {
			return err
		}
		return filepath.SkipDir
	})
}

func checkRepository(ctx context.Context, dir, dotGit string) error {
	nested := filepath.Dir(dotGit)
	// Package managers leave empty .git files in their caches.
	if _, err := git.Run(ctx, dir, "rev-parse", "--resolve-git-dir", dotGit); git.Said(err, "not a gitdir", "invalid gitfile", "not a git repository") {
		return nil
	}
	dirty, err := git.Repo{Dir: nested}.Dirty(ctx)
	if err != nil {
		return err
	}
	if dirty {
		return unsavable(nested, "uncommitted changes")
	}
	return checkCommits(ctx, dir, dotGit, nested)
}

func checkCommits(ctx context.Context, dir, gitDir, name string) error {
	for _, revisions := range [][]string{
		{"--branches", "refs/stash", "--not", "--remotes"},
		// A submodule is often pinned to a commit that it got by tag or by id.
		{"HEAD", "--not", "--remotes", "--tags", "FETCH_HEAD"},
	} {
		args := append(append([]string{"rev-list", "-n1", "--ignore-missing"}, revisions...), "--")
		unpushed, err := git.Command{Dir: dir, Args: args, Env: []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + dir}}.Output(ctx)
		if err != nil {
			return err
		}
		if unpushed != "" {
			return unsavable(name, "commits that are not pushed")
		}
	}
	return nil
}

func unsavable(nested, what string) error {
	return fault.New(fault.Conflict, "%s is a repository of its own with %s, which Switchboard cannot save. Push or discard that work, then try again.", nested, what)
}

// Size returns the bytes in a folder's files, without following links. What cannot be read, or is gone, counts as nothing.
func Size(ctx context.Context, dir string) (bytes int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return ctx.Err()
	})
	return bytes, err
}

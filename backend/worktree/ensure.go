package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// Spec says which worktree is wanted.
type Spec struct {
	// ID names the workspace for good: letters, digits, dashes and underscores.
	ID string
	// Path is absolute.
	Path string
	// Branch is the name wanted for a new branch.
	Branch string
	// SHA is where a new branch starts.
	SHA string
	// Saved, if not empty, is a ref from Save or Remove to bring back when the folder has to be made.
	Saved string
	// Untouched is what Untouched has just said of the spare with this id. Without it, Ensure looks.
	Untouched bool
}

// Worktree is a worktree that is ready.
type Worktree struct {
	// Branch is the name really used. It differs from the one wanted when that was someone else's.
	Branch string
	// Made says that this call made the folder, so nothing is installed in it.
	Made bool
}

// Ensure makes the worktree unless it is there, in which case it runs no git. It can be repeated after
// a crash at any point, and it rebuilds a folder that was deleted. It takes over a spare that has the
// id. A folder at the path that holds anything else is a fault.Conflict.
func Ensure(ctx context.Context, repo git.Repo, spec Spec) (tree Worktree, err error) {
	err = withRecord(ctx, repo, spec.ID, func(r *record) error {
		if r.Phase == absent {
			if r.Path, err = realPath(spec.Path); err != nil {
				return err
			}
		}
		if r.Phase == spare && r.adopt(ctx, spec) != nil {
			if r.Phase = scrap; ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if tree.Made = r.Phase != ready || !r.linked(); tree.Made {
			err = r.build(ctx, spec)
		}
		tree.Branch = r.Branch
		return err
	})
	return tree, err
}

func withRecord(ctx context.Context, repo git.Repo, id string, do func(*record) error) error {
	return locked(ctx, "workspace "+id, repo.CommonDir, func() error {
		r, err := load(repo, id)
		if err != nil {
			return err
		}
		return do(r)
	})
}

// realPath spells a path the way git will record it.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fault.New(fault.Invalid, "%q cannot be a worktree's folder. Give an absolute path.", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (r *record) build(ctx context.Context, spec Spec) error {
	if r.occupied() {
		return r.foreign()
	}
	r.Installed = ""
	saved, err := r.readSaved(ctx, spec.Saved)
	if err != nil {
		return err
	}
	if admins := r.admins(); r.Phase != scrap && len(admins) > 0 {
		err = r.refill(ctx, admins[0], saved)
	} else {
		err = r.create(ctx, spec, saved)
	}
	if err != nil {
		return err
	}
	r.Restored = cmp.Or(saved.commit, r.Restored)
	return r.enter(ready)
}

func (r *record) foreign() error {
	return fault.New(fault.Conflict, "%s is not a worktree that Switchboard made for %s, or git no longer knows it. Move that folder away and try again.", r.Path, r.repo.Dir)
}

func (r *record) create(ctx context.Context, spec Spec, saved snapshot) error {
	if err := r.enter(scrap); err != nil {
		return err
	}
	if err := r.erase(ctx); err != nil {
		return err
	}
	// A git that lists worktrees fails on one that another git is in the middle of adding.
	err := locked(ctx, "admin", r.repo.CommonDir, func() error {
		if err := r.claimBranch(ctx, spec, saved); err != nil {
			return err
		}
		if err := r.add(ctx, "refs/heads/"+r.Branch); err != nil {
			return err
		}
		return r.attach(ctx, saved)
	})
	if err != nil {
		return err
	}
	return r.complete(ctx, saved)
}

// add has git make an empty worktree, which stays locked until it is complete.
func (r *record) add(ctx context.Context, revision string) error {
	_, err := git.Run(ctx, r.repo.Dir, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--lock", "--reason", r.mark(), "--", r.Path, revision)
	return err
}

func (r *record) complete(ctx context.Context, saved snapshot) error {
	if err := r.fill(ctx, saved); err != nil {
		return err
	}
	admin := adminDir(r.Path)
	if err := os.WriteFile(filepath.Join(admin, ownerFile), []byte(r.id), 0o600); err != nil {
		return err
	}
	return os.Remove(filepath.Join(admin, "locked"))
}

// attach points HEAD at the workspace's branch, or at where saved work had moved it.
func (r *record) attach(ctx context.Context, saved snapshot) error {
	branch := r.Branch
	if saved.elsewhere() {
		branch = saved.Branch
		tip, inUse, err := r.inspect(ctx, branch)
		if err != nil {
			return err
		}
		if inUse || tip != saved.Head {
			_, err := git.Run(ctx, r.Path, "update-ref", "--no-deref", "HEAD", saved.Head)
			return err
		}
	}
	_, err := git.Run(ctx, r.Path, "symbolic-ref", "HEAD", "refs/heads/"+branch)
	return err
}

// fill writes the files and the index.
func (r *record) fill(ctx context.Context, saved snapshot) error {
	if !saved.Uncommitted {
		return r.slow(ctx, "read-tree", "--reset", "-u", "HEAD")
	}
	// Saved work may lie outside a sparse checkout's folders, so every file is written.
	whole := git.Command{Dir: r.Path, Args: []string{"read-tree", "--reset", "-u", saved.commit}, Config: []string{"core.sparseCheckout=false"}, Timeout: git.Slow}
	if err := whole.Run(ctx); err != nil {
		return err
	}
	whole.Args = []string{"read-tree", "--reset", saved.commit + "^2"}
	return whole.Run(ctx)
}

// refill keeps git's own folder for the worktree, which still has its HEAD, its staged changes and the
// commits of its submodules.
func (r *record) refill(ctx context.Context, admin string, saved snapshot) error {
	if err := r.enter(refilling); err != nil {
		return err
	}
	err := errors.Join(os.MkdirAll(r.Path, 0o750),
		os.WriteFile(filepath.Join(r.Path, ".git"), []byte("gitdir: "+filepath.ToSlash(admin)+"\n"), 0o600),
		os.RemoveAll(filepath.Join(admin, "index.lock")), os.RemoveAll(filepath.Join(admin, furnishedFile)),
		os.RemoveAll(filepath.Join(admin, submodulesFile)))
	if err != nil {
		return err
	}
	head, err := r.checkout().Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	if saved.Uncommitted && saved.Head == head {
		return r.fill(ctx, saved)
	}
	return r.slow(ctx, "checkout-index", "--all", "--force", "--index")
}

func (r *record) slow(ctx context.Context, args ...string) error {
	return git.Command{Dir: r.Path, Args: args, Timeout: git.Slow}.Run(ctx)
}

// erase deletes a worktree that is scrap.
func (r *record) erase(ctx context.Context) error {
	if err := removeAll(r.Path); err != nil {
		return fault.New(fault.Conflict, "Could not delete %s: %v. Close the programs that use it and try again.", r.Path, err)
	}
	return locked(ctx, "admin", r.repo.CommonDir, func() (err error) {
		for _, admin := range r.admins() {
			err = errors.Join(err, os.RemoveAll(admin))
		}
		return err
	})
}

// removeAll also deletes read-only folders, such as those of a Go module cache.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) //nolint:gosec // The session has ended, so nothing swaps a folder for a link.
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// Reconnect points worktrees at a repository that has moved.
func Reconnect(ctx context.Context, repo git.Repo, paths []string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !exists(path) })
	_, err := git.Run(ctx, repo.Dir, append([]string{"worktree", "repair", "--"}, paths...)...)
	return err
}

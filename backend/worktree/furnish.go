package worktree

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

const (
	includeFile = ".worktreeinclude"
	// partialCopy is where a file is written before it gets its name.
	partialCopy = ".switchboard-copy"
)

// Furnish copies into a worktree the project folder's ignored files that .worktreeinclude names, and
// checks out its submodules. Once it has succeeded, and when there are neither, it runs no git.
func Furnish(ctx context.Context, repo git.Repo, dir string) error {
	admin := adminDir(dir)
	if admin == "" || sameFolder(dir, repo.Dir) {
		return fault.New(fault.Invalid, "%s is not a session's worktree, so nothing is copied into it.", dir)
	}
	return locked(ctx, "furnish", admin, func() error {
		done := filepath.Join(admin, furnishedFile)
		if exists(done) {
			return nil
		}
		if err := errors.Join(copyIncluded(ctx, repo.Dir, dir, admin), checkOutSubmodules(ctx, repo, dir, admin)); err != nil {
			return err
		}
		return os.WriteFile(done, nil, 0o600)
	})
}

func checkOutSubmodules(ctx context.Context, repo git.Repo, dir, admin string) error {
	done := filepath.Join(admin, submodulesFile)
	if !exists(filepath.Join(dir, ".gitmodules")) || exists(done) {
		return nil
	}
	// This step alone writes the configuration that all worktrees share.
	err := locked(ctx, "admin", repo.CommonDir, func() error {
		_, err := git.Run(ctx, dir, "submodule", "init")
		return err
	})
	if err != nil {
		return err
	}
	cmd, err := git.Repo{Dir: dir}.Networked(ctx, "submodule", "--quiet", "update", "--init", "--recursive", "--jobs=4")
	if err != nil {
		return err
	}
	if err := git.NetworkFault(cmd.Run(ctx), "fetch a submodule from its remote"); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}

func copyIncluded(ctx context.Context, project, dir, admin string) error {
	patterns := []string{filepath.Join(project, includeFile), filepath.Join(dir, includeFile)}
	found := slices.IndexFunc(patterns, func(file string) bool {
		info, err := os.Lstat(file)
		return err == nil && info.Mode().IsRegular()
	})
	if found < 0 {
		return nil
	}
	names, err := included(ctx, project, dir, patterns[found])
	if len(names) == 0 || err != nil {
		return err
	}
	list := filepath.Join(admin, copiedFile)
	if err := os.WriteFile(list, []byte(readLine(list)+git.Join(append(names, partialCopy))), 0o600); err != nil {
		return err
	}
	from, err := os.OpenRoot(project)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = to.Close() }()
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := copyFile(from, to, name); err != nil {
			return fault.New(fault.Conflict, "Could not copy %s, which %s names: %v. Fix that or leave the file out.", name, includeFile, err)
		}
	}
	return nil
}

// included lists the project's untracked files that match the patterns, that have a free place in the
// worktree, and that git ignores there, so that an agent's `git add` will not pick them up.
func included(ctx context.Context, project, dir, patterns string) ([]string, error) {
	out, err := git.Run(ctx, project, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+patterns)
	var candidates []string
	for _, name := range git.Split(out) {
		blocked := slices.ContainsFunc(parents(name), func(folder string) bool {
			info, err := os.Lstat(filepath.Join(dir, folder))
			return err == nil && !info.IsDir()
		})
		if !blocked && !exists(filepath.Join(dir, name)) {
			// Otherwise a leading colon would be read as pathspec magic.
			candidates = append(candidates, "./"+name)
		}
	}
	if len(candidates) == 0 || err != nil {
		return nil, err
	}
	out, err = git.Command{Dir: dir, Args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, Stdin: git.Join(candidates)}.Output(ctx)
	if git.SaidNo(err) {
		return nil, nil
	}
	names := git.Split(out)
	for i := range names {
		names[i] = names[i][len("./"):]
	}
	return names, err
}

// copyFile passes over links that lead out of the project, and whatever is not a plain file.
func copyFile(from, to *os.Root, name string) error {
	info, err := from.Stat(name)
	if plain := err == nil && info.Mode().IsRegular(); !plain {
		return nil
	}
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := errors.Join(to.MkdirAll(filepath.Dir(name), 0o750), to.RemoveAll(partialCopy)); err != nil {
		return err
	}
	target, err := to.OpenFile(partialCopy, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil {
		return err
	}
	return to.Rename(partialCopy, name)
}

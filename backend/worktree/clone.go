package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"switchboard/backend/git"
	"switchboard/backend/manifest"
)

// Clone makes a checkout at dir unless one is there. The folder appears only once it is whole.
func Clone(ctx context.Context, address, dir string) error {
	return locked(ctx, "clone", dir, func() error {
		if exists(dir) {
			return nil
		}
		partial := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".partial")
		if err := removeAll(partial); err != nil {
			return err
		}
		if err := os.MkdirAll(partial, 0o750); err != nil {
			return err
		}
		err := git.Reaching(address, partial, "clone", "--quiet", "--origin=origin", "--no-recurse-submodules", "--", address, ".").Run(ctx)
		if err != nil {
			_ = removeAll(partial)
			return git.NetworkFault(err, "clone "+git.Redact(address))
		}
		return os.Rename(partial, dir)
	})
}

// Root returns the files at the top of a commit, with the content of those that commands are detected from.
func Root(ctx context.Context, dir, sha string) (map[string]string, error) {
	return root(ctx, sha, func(args ...string) git.Command { return git.Command{Dir: dir, Args: args} })
}

// PeekRoot is Root for a branch of a repository that has not been cloned. It transfers one commit without its files.
func PeekRoot(ctx context.Context, address, branch string) (map[string]string, error) {
	dir, err := os.MkdirTemp("", "switchboard-peek")
	if err != nil {
		return nil, err
	}
	defer func() { _ = removeAll(dir) }()
	command := func(args ...string) git.Command { return git.Reaching(address, dir, args...) }
	for _, args := range [][]string{
		{"init", "--quiet", "--bare", "--template="},
		{"remote", "add", "--", "origin", address},
		{"fetch", "--quiet", "--no-tags", "--depth=1", "--filter=blob:none", "origin", "+refs/heads/" + branch + ":refs/heads/peek"},
	} {
		if err := command(args...).Run(ctx); err != nil {
			return nil, git.NetworkFault(err, "fetch "+branch+" from origin")
		}
	}
	return root(ctx, "refs/heads/peek", command)
}

func root(ctx context.Context, revision string, command func(...string) git.Command) (map[string]string, error) {
	out, err := command("ls-tree", "-z", revision).Output(ctx)
	files := map[string]string{}
	for _, record := range git.Split(out) {
		entry, name, _ := strings.Cut(record, "\t")
		if !strings.Contains(entry, " blob ") {
			continue
		}
		if files[name] = ""; manifest.IsRead(name) {
			read := command("cat-file", "blob", revision+":"+name)
			read.Limit = 1 << 20
			if files[name], err = read.Output(ctx); err != nil {
				return nil, err
			}
		}
	}
	return files, err
}

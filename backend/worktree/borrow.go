package worktree

import (
	"context"
	"errors"
	"strings"

	"switchboard/backend/git"
)

// Tree stores the files of a checkout as a commit of everything would have them, and returns the tree.
// It changes nothing in the checkout.
func Tree(ctx context.Context, dir string) (tree string, err error) {
	err = withScratch(ctx, dir, func(s stage) (err error) {
		_, tree, err = s.trees(ctx)
		return err
	})
	return tree, err
}

// Difference is one path that differs between two trees.
type Difference struct {
	Path    string
	Deleted bool
	// MovedTo is set for a deleted path whose content went to another, which is a difference of its own.
	MovedTo string
	// entry is the mode and the object that the path now has.
	entry string
}

// Between lists what differs between two commits or trees.
func Between(ctx context.Context, repo git.Repo, from, to string) ([]Difference, error) {
	out, err := git.Command{Dir: repo.Dir, Args: []string{"diff-tree", "-r", "-z", "--find-renames", from, to, "--"}}.Output(ctx)
	var differences []Difference
	// Each is ":MODE MODE OBJECT OBJECT STATUS" and a path, or two for a rename.
	for records := git.Split(out); len(records) >= 2; records = records[2:] {
		words := strings.Fields(records[0])
		entry, gone := words[1]+" "+words[3], "0 "+strings.Repeat("0", len(words[3]))
		switch words[4][0] {
		case 'R':
			differences = append(differences, Difference{records[1], true, records[2], gone}, Difference{Path: records[2], entry: entry})
			records = records[1:]
		case 'D':
			differences = append(differences, Difference{Path: records[1], Deleted: true, entry: gone})
		default:
			differences = append(differences, Difference{Path: records[1], entry: entry})
		}
	}
	return differences, err
}

// Borrow checks out a commit at path, with some differences laid over it, for as long as do runs. Whatever
// is at the path is deleted before and after, so a crash leaves nothing that the next call trips over.
func Borrow(ctx context.Context, repo git.Repo, path, commit string, over []Difference, do func() error) (err error) {
	if err := Return(ctx, repo, path); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, Return(context.WithoutCancel(ctx), repo, path)) }()
	err = locked(ctx, "admin", repo.CommonDir, func() error {
		_, err := git.Run(ctx, repo.Dir, "worktree", "add", "--quiet", "--no-checkout", "--detach", "--", path, commit)
		return err
	})
	if err != nil {
		return err
	}
	entries := make([]string, len(over))
	for i, difference := range over {
		entries[i] = difference.entry + "\t" + difference.Path
	}
	s := stage{dir: path}
	if err := s.command("read-tree", commit).Run(ctx); err != nil {
		return err
	}
	if err := s.update(ctx, entries, "--index-info"); err != nil {
		return err
	}
	if err := s.command("checkout-index", "--all", "--force", "--index").Run(ctx); err != nil {
		return err
	}
	return do()
}

// Return deletes a borrowed checkout, if there is one at path.
func Return(ctx context.Context, repo git.Repo, path string) error {
	if err := removeAll(path); err != nil {
		return err
	}
	return locked(ctx, "admin", repo.CommonDir, func() error {
		_, err := git.Run(ctx, repo.Dir, "worktree", "remove", "--force", "--force", "--", path)
		if git.Said(err, "is not a working tree") {
			return nil
		}
		return err
	})
}

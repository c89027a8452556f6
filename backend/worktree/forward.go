package worktree

import (
	"context"
	"errors"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// FastForward brings the branch that a worktree is on up to a commit, and reports whether it moved. It makes
// no commit and overwrites no file: where it would have to, it is a fault.Conflict with git's reason.
func FastForward(ctx context.Context, dir, branch, sha string) (moved bool, err error) {
	if _, err = git.Run(ctx, dir, "merge-base", "--is-ancestor", sha, "refs/heads/"+branch); !git.SaidNo(err) {
		return false, err
	}
	current, err := git.Repo{Dir: dir}.Branch(ctx)
	if err != nil {
		return false, err
	}
	if current != branch {
		return false, fault.New(fault.Conflict, "The worktree is no longer on %s.", branch)
	}
	err = git.Command{Dir: dir, Timeout: git.Slow, Config: []string{"advice.diverging=false"}, Args: []string{
		"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", sha,
	}}.Run(ctx)
	if failed, refused := errors.AsType[*git.Error](err); refused {
		return false, fault.New(fault.Conflict, "git said: %s", failed.Reason)
	}
	return err == nil, err
}

package worktree

import (
	"context"
	"errors"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// Commit commits everything in a worktree or project folder as the user, and returns the commit.
// hooks says that the repository's git hooks are approved; otherwise none runs.
func Commit(ctx context.Context, dir, message string, hooks bool) (string, error) {
	if strings.TrimSpace(message) == "" || strings.ContainsRune(message, 0) {
		return "", fault.Field("message", "A commit needs a message in plain text. Say what changed.")
	}
	unlock, err := lock(ctx, "commit", dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	s, err := openStage(ctx, dir)
	if err != nil {
		return "", err
	}
	unmerged, err := s.command("ls-files", "--unmerged").Output(ctx)
	if err != nil {
		return "", err
	}
	if unmerged != "" {
		return "", fault.New(fault.Conflict, "%s has merge conflicts. Resolve them, then commit.", dir)
	}
	if err := s.addAll(ctx); err != nil {
		return "", err
	}
	cmd := s.command("commit", "--quiet", "--cleanup=whitespace", "--file=-")
	cmd.Stdin, cmd.Hooks = message, hooks
	out, err := cmd.Output(ctx)
	failed, refused := errors.AsType[*git.Error](err)
	switch {
	case git.Said(err, "tell me who you are", "empty ident"):
		return "", fault.New(fault.NeedsUser, "git does not know who you are. Set user.name and user.email with `git config --global`.")
	// Hooks write to the standard error, and git itself prints a status only when nothing is staged.
	case git.SaidNo(err) && out != "":
		return "", fault.New(fault.Conflict, "There is nothing to commit.")
	case refused:
		return "", fault.New(fault.Conflict, "The commit was refused. Fix the cause and commit again. git said: %s", failed.Reason)
	case err != nil:
		return "", err
	}
	return git.Run(ctx, dir, "rev-parse", "--verify", "HEAD")
}

// Push sends the branch that Ensure made for a workspace to the remote's branch of the same name, and
// nothing else. It never forces. A rejection is a fault.Conflict with git's reason.
func Push(ctx context.Context, repo git.Repo, id, remote string, hooks bool) error {
	return withRecord(ctx, repo, id, func(r *record) error {
		if r.Phase != ready || !r.linked() {
			return r.missing()
		}
		tree, ref := r.checkout(), "refs/heads/"+r.Branch
		current, err := tree.Branch(ctx)
		if err != nil {
			return err
		}
		if current != r.Branch {
			return fault.New(fault.Conflict, "The worktree is no longer on %s, the only branch that Switchboard pushes from it. Switch back, or push from a terminal.", r.Branch)
		}
		sha, err := tree.Resolve(ctx, ref)
		if err != nil {
			return err
		}
		cmd, err := tree.Networked(ctx, "push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", remote, ref+":"+ref)
		if err != nil {
			return err
		}
		cmd.Hooks = hooks
		out, err := cmd.Output(ctx)
		if failed, ok := errors.AsType[*git.Error](err); ok && git.Said(err, "failed to push some refs") {
			return fault.New(fault.Conflict, "The push of %s was rejected. Fix the cause and push again. git said: %s", r.Branch, rejection(out)+git.Redact(failed.Reason))
		}
		if err == nil {
			track(ctx, repo, remote, r.Branch, sha)
		}
		return git.NetworkFault(err, "push "+r.Branch+" to "+remote)
	})
}

func rejection(porcelain string) string {
	for line := range strings.Lines(porcelain) {
		if strings.HasPrefix(line, "!\t") {
			return line[strings.LastIndexByte(line, '\t')+1:]
		}
	}
	return ""
}

func (r *record) missing() error {
	return fault.New(fault.NotFound, "%s has no worktree %s that Switchboard made. Run `switchboard worktree list`.", r.repo.Dir, r.id)
}

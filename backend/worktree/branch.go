package worktree

import (
	"cmp"
	"context"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// claimBranch leaves r.Branch naming a branch that was made for this workspace and is free to check out.
func (r *record) claimBranch(ctx context.Context, spec Spec, saved snapshot) error {
	tip, inUse, err := r.ownBranch(ctx)
	if err != nil {
		return err
	}
	from := cmp.Or(tip, saved.start(), spec.SHA)
	// Saved files on top of later commits would show as undoing them.
	if saved.Uncommitted && !saved.elsewhere() {
		from = saved.Head
	}
	if tip != "" && tip == from && !inUse {
		return nil
	}
	if err := r.repo.CheckBranch(ctx, spec.Branch); err != nil {
		return err
	}
	start, err := r.repo.Resolve(ctx, from+"^{commit}")
	if err != nil {
		return err
	}
	if start == "" {
		return fault.New(fault.NotFound, "%s has no commit %q to start the worktree from. Start a new session.", r.repo.Dir, from)
	}
	if r.Branch, err = r.freeBranch(ctx, spec.Branch); err != nil {
		return err
	}
	if err := r.enter(scrap); err != nil {
		return err
	}
	dropStaleLock(r.repo, "refs/heads/"+r.Branch)
	// The empty old value makes git refuse to move a branch that exists. No upstream is set, so the
	// configuration, whose lock parallel worktrees fight over, is not written.
	_, err = git.Run(ctx, r.repo.Dir, "update-ref", "--create-reflog", "-m", r.mark(), "refs/heads/"+r.Branch, start, "")
	return err
}

// ownBranch is inspect for the workspace's branch. It finds none if that was deleted and another was given
// its name, which the reflog shows. A reflog that has expired leaves the record's word standing.
func (r *record) ownBranch(ctx context.Context) (tip string, inUse bool, err error) {
	if tip, inUse, err = r.inspect(ctx, r.Branch); tip == "" {
		return "", false, err
	}
	log, err := git.Run(ctx, r.repo.Dir, "log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "refs/heads/"+r.Branch, "--")
	first := log[strings.LastIndexByte(log, '\n')+1:]
	if first != r.mark() && (strings.HasPrefix(first, "branch: Created") || strings.HasPrefix(first, "switchboard: ")) {
		return "", false, err
	}
	return tip, inUse, err
}

// inspect returns a branch's commit, or "", and whether a worktree has it checked out.
func (r *record) inspect(ctx context.Context, branch string) (tip string, inUse bool, err error) {
	if branch == "" {
		return "", false, nil
	}
	ref := "refs/heads/" + branch
	out, err := git.Run(ctx, r.repo.Dir, "for-each-ref", "--count=1", "--format=%(refname)%00%(objectname)%00%(worktreepath)", ref)
	fields := git.Split(out)
	if len(fields) < 2 || fields[0] != ref {
		return "", false, err
	}
	return fields[1], len(fields) > 2, err
}

// freeBranch avoids every local and remote-tracking branch. Refs are files, so names that differ only in
// case collide on some systems, and a branch cannot be named like the folder of another.
func (r *record) freeBranch(ctx context.Context, wanted string) (string, error) {
	refs, err := git.Run(ctx, r.repo.Dir, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
	branches, folders := map[string]bool{}, map[string]bool{}
	for ref := range strings.SplitSeq(strings.ToLower(refs), "\n") {
		name, local := strings.CutPrefix(ref, "refs/heads/")
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		branches[name] = true
		for _, folder := range parents(name) {
			folders[folder] = true
		}
	}
	for _, folder := range parents(strings.ToLower(wanted)) {
		if branches[folder] {
			wanted = strings.ReplaceAll(wanted, "/", "-")
		}
	}
	return freeName(wanted, func(name string) bool {
		return branches[strings.ToLower(name)] || folders[strings.ToLower(name)]
	}), err
}

// parents returns "a" and "a/b" for "a/b/c".
func parents(name string) (folders []string) {
	for i := range len(name) {
		if name[i] == '/' {
			folders = append(folders, name[:i])
		}
	}
	return folders
}

package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

const (
	savedRefs = "refs/switchboard/saved/"
	// synced puts saved work on the disk before the files that it came from are deleted.
	synced = "core.fsync=loose-object,reference"
)

// Saved says where a worktree's state was put, and what of it exists nowhere else.
type Saved struct {
	// Ref is empty only if there never was anything to save.
	Ref         string `json:"ref"`
	Uncommitted bool   `json:"uncommitted"`
	Unpushed    bool   `json:"unpushed"`
}

// snapshot is the message of a saved commit. The commit's tree has the files. Its parents are HEAD, a
// commit of the index, and then whatever else must stay reachable: the workspace's branch and the save before.
type snapshot struct {
	Head string `json:"head"`
	// Branch is the one that was checked out, if any.
	Branch string `json:"branch"`
	// Own and Tip are the workspace's branch and its commit.
	Own         string `json:"own"`
	Tip         string `json:"tip"`
	Uncommitted bool   `json:"uncommitted"`
	Unpushed    bool   `json:"unpushed"`

	commit string
}

func (s snapshot) elsewhere() bool { return s.commit != "" && s.Branch != s.Own }

func (s snapshot) start() string { return cmp.Or(s.Tip, s.Head) }

// Save puts a worktree's files, index and commits in refs/switchboard/saved/ID and changes nothing in the
// worktree. Ignored files are left out. Work in a submodule or nested repository, which no ref of this
// repository can hold, is a fault.Conflict.
func Save(ctx context.Context, repo git.Repo, id string) (saved Saved, err error) {
	err = withRecord(ctx, repo, id, func(r *record) error {
		saved, err = r.save(ctx)
		return err
	})
	return saved, err
}

// Remove saves a worktree that Ensure made and deletes its folder. Its branch stays. It can be repeated,
// and an id that Ensure never saw is a fault.NotFound.
func Remove(ctx context.Context, repo git.Repo, id string) (saved Saved, err error) {
	err = withRecord(ctx, repo, id, func(r *record) error {
		if saved, err = r.save(ctx); err != nil || r.Phase == absent {
			return err
		}
		for _, admin := range r.admins() {
			if r.Phase == ready && exists(filepath.Join(admin, "locked")) {
				return fault.New(fault.Conflict, "%s is locked. Run `git worktree unlock` on it if it can go.", r.Path)
			}
		}
		if err := r.enter(scrap); err != nil {
			return err
		}
		if err := r.erase(ctx); err != nil {
			return err
		}
		return r.enter(absent)
	})
	return saved, err
}

func (r *record) save(ctx context.Context) (Saved, error) {
	if r.Path == "" {
		return Saved{}, r.missing()
	}
	if r.Phase != absent && r.occupied() {
		return Saved{}, r.foreign()
	}
	// git's folders may fail to be listed, which must not make files that are there pass for saved.
	inUse := r.Phase == ready && !vacant(r.Path) || (r.Phase == ready || r.Phase == refilling) && len(r.admins()) > 0
	if inUse && (r.Phase == refilling || !r.linked()) {
		if err := r.build(ctx, Spec{}); err != nil {
			return Saved{}, err
		}
	}
	ref := savedRefs + r.id
	last, err := readSnapshot(ctx, r.repo, ref)
	if inUse && err == nil {
		last, err = r.capture(ctx, ref, last.commit)
	}
	if last.commit == "" || err != nil {
		return Saved{}, err
	}
	return Saved{Ref: ref, Uncommitted: last.Uncommitted, Unpushed: last.Unpushed}, nil
}

func (r *record) capture(ctx context.Context, ref, previous string) (snapshot, error) {
	if err := checkNested(ctx, r.Path, adminDir(r.Path)); err != nil {
		return snapshot{}, err
	}
	var staged, files string
	err := withScratch(ctx, r.Path, func(s stage) (err error) {
		staged, files, err = s.trees(ctx)
		return err
	})
	if err != nil {
		return snapshot{}, err
	}
	snap, err := r.describe(ctx, staged, files)
	if err != nil {
		return snap, err
	}
	index, err := commitTree(ctx, r.Path, staged, "Staged changes", snap.Head)
	if err != nil {
		return snap, err
	}
	body, _ := json.Marshal(snap)
	if snap.commit, err = commitTree(ctx, r.Path, files, "Saved work of "+r.Branch+"\n\n"+string(body), snap.Head, index, snap.Tip, previous); err != nil {
		return snap, err
	}
	dropStaleLock(r.repo, ref)
	return snap, git.Command{Dir: r.Path, Args: []string{"update-ref", ref, snap.commit}, Config: []string{synced}}.Run(ctx)
}

// trees stores what is staged and what is in the files.
func (s stage) trees(ctx context.Context) (staged, files string, err error) {
	if err := errors.Join(s.unstageCopied(ctx), s.unhide(ctx)); err != nil {
		return "", "", err
	}
	staged, err = s.command("write-tree").Line(ctx)
	// An index with conflicts is no tree. The files keep the markers.
	if git.Said(err, "unmerged", "error building trees") {
		staged, err = git.Run(ctx, s.dir, "rev-parse", "HEAD^{tree}")
	}
	if err := errors.Join(err, s.addAll(ctx)); err != nil {
		return "", "", err
	}
	files, err = s.command("write-tree").Line(ctx)
	return staged, files, err
}

func (r *record) describe(ctx context.Context, staged, files string) (snapshot, error) {
	tree := r.checkout()
	head, errHead := tree.Resolve(ctx, "HEAD")
	if head == "" && errHead == nil {
		return snapshot{}, fault.New(fault.Conflict, "%s is on a branch without commits, so its work cannot be saved. Commit there first.", r.Path)
	}
	committed, errTree := tree.Resolve(ctx, "HEAD^{tree}")
	branch, errBranch := tree.Branch(ctx)
	tip, errTip := tree.Resolve(ctx, "refs/heads/"+r.Branch)
	unpushed, err := git.Run(ctx, r.Path, "rev-list", "-n1", "HEAD", cmp.Or(tip, "HEAD"), "--not", "--remotes", "--glob=refs/switchboard/fetched", "--")
	return snapshot{
		Head: head, Branch: branch, Own: r.Branch, Tip: tip,
		Uncommitted: staged != committed || files != committed, Unpushed: unpushed != "",
	}, cmp.Or(errHead, errTree, errBranch, errTip, err)
}

// commitTree needs neither the user's name nor their signing key.
func commitTree(ctx context.Context, dir, tree, message string, parents ...string) (string, error) {
	cmd := git.Command{Dir: dir, Args: []string{"commit-tree", "--no-gpg-sign", tree}, Stdin: message + "\n", Config: []string{synced}, Env: []string{
		"GIT_AUTHOR_NAME=Switchboard", "GIT_AUTHOR_EMAIL=switchboard@localhost",
		"GIT_COMMITTER_NAME=Switchboard", "GIT_COMMITTER_EMAIL=switchboard@localhost",
	}}
	for _, parent := range parents {
		if parent != "" && !slices.Contains(cmd.Args, parent) {
			cmd.Args = append(cmd.Args, "-p", parent)
		}
	}
	return cmd.Line(ctx)
}

// readSaved returns the saved work that is still to be brought back, if any.
func (r *record) readSaved(ctx context.Context, ref string) (snapshot, error) {
	if ref == "" {
		return snapshot{}, nil
	}
	snap, err := readSnapshot(ctx, r.repo, ref)
	if snap.commit == "" && err == nil {
		err = fault.New(fault.NotFound, "%s has no saved work at %s. Resume the session to get a worktree from its branch.", r.repo.Dir, ref)
	}
	if snap.commit == r.Restored {
		snap = snapshot{}
	}
	return snap, err
}

func readSnapshot(ctx context.Context, repo git.Repo, ref string) (snap snapshot, err error) {
	if snap.commit, err = repo.Resolve(ctx, ref); snap.commit == "" || err != nil {
		return snap, err
	}
	commit, err := git.Run(ctx, repo.Dir, "cat-file", "commit", snap.commit)
	if err == nil && json.Unmarshal([]byte(commit[strings.LastIndexByte(commit, '\n')+1:]), &snap) != nil {
		err = fault.New(fault.Conflict, "%s does not hold work that Switchboard saved. Rename that ref.", ref)
	}
	return snap, err
}

package keeper

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Outcome says in a few words what came of the work in a workspace, or nothing if that cannot be told.
func (k *Keeper) Outcome(ctx context.Context, w workspace.Workspace) string {
	var changes worktree.ChangeSet
	if w.PullNumber == 0 {
		var err error
		if changes, err = worktree.Changes(ctx, w.Path, w.BaseSHA); err != nil {
			return ""
		}
		if changes.Pushed && changes.Ahead > 0 && w.Kind == workspace.Worktree {
			w.PullNumber = k.findPull(ctx, w)
		}
	}
	switch {
	case w.PullNumber != 0:
		return w.PullState.Outcome(w.PullNumber)
	case changes.FileCount == 0:
		return "no changes"
	case changes.FileCount == 1:
		return "1 file"
	}
	return fmt.Sprintf("%d files", changes.FileCount)
}

// findPull notes the open pull request of a pushed branch, however it was opened, and returns its number or
// zero. A session's end waits for it, so it tries once and briefly.
func (k *Keeper) findPull(ctx context.Context, w workspace.Workspace) int {
	ctx, cancel := context.WithTimeout(github.Urgent(ctx), 5*time.Second)
	defer cancel()
	p, err := k.Store.Project(w.ProjectID)
	if err != nil || p.Repo == "" {
		return 0
	}
	repo, err := git.Open(ctx, p.Path)
	if err != nil {
		return 0
	}
	to, err := (&Place{Workspace: w, Project: p, Repo: repo}).Destination(ctx)
	if err != nil {
		return 0
	}
	pull, err := k.GitHub.Client(p.Host).FindPullRequest(ctx, p.Repo, to.Head)
	if err != nil || pull == nil || k.NotePull(w.ID, *pull) != nil {
		return 0
	}
	return pull.Number
}

// NotePull records the pull request of a workspace's branch.
func (k *Keeper) NotePull(workspaceID string, pull github.PullRequest) error {
	return k.Store.Write(func(tx *store.Tx) error {
		_, err := tx.EditWorkspace(workspaceID, func(w *workspace.Workspace) { w.PullNumber, w.PullURL, w.PullState = pull.Number, pull.URL, "" })
		return err
	})
}

// Reassess brings the outcome of a workspace's session up to date, if the session has one.
func (k *Keeper) Reassess(ctx context.Context, workspaceID string) error {
	w, err := k.Store.Workspace(workspaceID)
	if err != nil || w.InUse || w.State != workspace.Ready {
		return err
	}
	outcome := k.Outcome(ctx, w)
	return k.Store.Write(func(tx *store.Tx) error {
		_, err := tx.EditSession(w.SessionID, func(s *session.Session) {
			if s.State == session.Finished || s.State == session.Stopped {
				s.Detail = cmp.Or(outcome, s.Detail)
			}
		})
		return err
	})
}

// Destination is where a workspace's branch is pushed.
type Destination struct {
	Remote string
	// Head names the pushed branch to the project's repository: it has the owner in front if it is in a fork.
	Head string
}

// Destination picks git's remote.pushDefault, or else origin. In a clone of a fork those are the user's own,
// while the project's repository is the upstream one.
func (p *Place) Destination(ctx context.Context) (Destination, error) {
	own := Destination{p.Project.Remote, p.Branch}
	preferred, err := git.Run(ctx, p.Repo.Dir, "config", "--default=origin", "--get", "remote.pushDefault")
	if err != nil {
		return own, err
	}
	remotes, err := p.Repo.Remotes(ctx)
	for _, remote := range remotes {
		if remote.Name != preferred {
			continue
		}
		at, notGitHub := github.PickRemote([]github.Remote{{Name: remote.Name, URL: remote.URL}})
		if notGitHub == nil && at.Host == p.Project.Host && !strings.EqualFold(at.Repo, p.Project.Repo) {
			owner, _, _ := strings.Cut(at.Repo, "/")
			return Destination{remote.Name, owner + ":" + p.Branch}, nil
		}
	}
	return own, err
}

package runner

import (
	"cmp"
	"context"
	"fmt"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

const (
	maxDescription = 32_000
	maxDiff        = 100_000
)

// aim points a workspace that is not made yet at the head of the start's pull request. It returns the pull
// request until a process has been told of it.
func (r *run) aim(ctx context.Context, place *keeper.Place, start session.Start) (*github.Proposal, error) {
	if start.Frozen.Pull == 0 {
		return nil, nil
	}
	if attempts, err := r.Store.Attempts(r.id); err != nil || len(attempts) > 0 {
		return nil, err
	}
	pull, err := r.GitHub.Client(place.Project.Host).Proposal(github.Urgent(ctx), place.Project.Repo, start.Frozen.Pull)
	if err != nil || place.BaseSHA != "" {
		return &pull, err
	}
	// A closed pull request may have lost its branch, so it is fetched as a fork's is.
	if pull.State == "open" && pull.Head.Repo.ID == pull.Base.Repo.ID {
		return &pull, r.Keeper.Edit(place, func(w *workspace.Workspace) { w.Base = pull.Head.Branch })
	}
	err = r.Store.Write(func(tx *store.Tx) error {
		_, err := tx.EditSession(r.id, func(s *session.Session) {
			if s.Choices.Mode == agent.ModeAcceptEdits {
				s.Choices.Mode = agent.ModeDefault
			}
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return &pull, r.Keeper.Edit(place, func(w *workspace.Workspace) { w.ForkPull = pull.Number })
}

// describe returns a pull request's diff, and its text unless an event brings that: its source knows whom to trust.
func describe(ctx context.Context, place *keeper.Place, pull github.Proposal, byEvent bool) (*source.Context, error) {
	base, err := worktree.Fetch(ctx, place.Repo, place.Project.Remote, pull.Base.Branch)
	if err != nil {
		return nil, err
	}
	// Once it is merged, the branch's tip holds the change too.
	if pull.State != "open" {
		if then, _ := place.Repo.Resolve(ctx, pull.Base.Commit+"^{commit}"); then != "" {
			base = then
		}
	}
	span := base + "..." + place.BaseSHA
	diff, err := git.Command{Dir: place.Repo.Dir, Args: []string{"diff", "--no-ext-diff", "--no-textconv", "--stat", "--patch", span, "--"}, Limit: 4*maxDiff + 4}.Output(ctx)
	if err != nil {
		return nil, err
	}
	found := &source.Context{Summary: fmt.Sprintf("the diff of pull request #%d", pull.Number)}
	if found.Text = cut(diff, maxDiff, "`git diff "+span+"` shows all of it."); !byEvent {
		found.Summary = fmt.Sprintf("the description and diff of pull request #%d", pull.Number)
		text := cut(repolist.Visible(cmp.Or(pull.Body, "[It has no description.]")), maxDescription, "The rest is on GitHub.")
		found.Text = fmt.Sprintf("%s\n\n%s\n\n%s", repolist.Line(pull.Title), text, found.Text)
	}
	return found, nil
}

func cut(text string, most int, way string) string {
	if kept, more := repolist.Cut(text, most); more {
		return fmt.Sprintf("%s\n\n[Cut at %d characters. %s]", kept, most, way)
	}
	return text
}

// attach adds to the context of a session's first message.
func attach(tx *store.Tx, sessionID string, more *source.Context) error {
	if more == nil {
		return nil
	}
	first, err := tx.FirstMessage(sessionID)
	if err != nil {
		return err
	}
	if had := first.Extra.Context; had != nil {
		more = &source.Context{Summary: had.Summary + ", and " + more.Summary, Text: had.Text + "\n\n" + more.Text}
	}
	first.Extra.Context = more
	return tx.SaveMessage(&first)
}

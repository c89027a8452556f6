package engine

import (
	"context"
	"fmt"
	"os"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/launcher"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// onDisk returns a session whose workspace is there to be looked at.
func (e *Engine) onDisk(ref string) (s session.Session, w workspace.Workspace, err error) {
	if s, err = e.store.Session(ref); err != nil {
		return s, w, err
	}
	if w, err = e.store.Workspace(s.WorkspaceID); err != nil {
		return s, w, err
	}
	if w.State == workspace.Planned {
		return s, w, fault.New(fault.Conflict, "“%s” has no workspace yet.", s.Title)
	}
	p, err := e.store.Project(s.ProjectID)
	if err == nil {
		_, err = os.Stat(p.Path)
	}
	if err != nil {
		return s, w, p.Missing(err)
	}
	if _, err := os.Stat(w.Path); err != nil || w.State == workspace.Removed {
		return s, w, fault.New(fault.Conflict, "The worktree of “%s” has been removed. Restore it on the Worktrees tab, or with `switchboard worktree restore %s`.", s.Title, s.ID)
	}
	return s, w, nil
}

// Changes compares a session's workspace with its base.
func (e *Engine) Changes(ctx context.Context, in Ref) (changes SessionChanges, err error) {
	s, w, err := e.onDisk(in.ID)
	if w.State == workspace.Planned {
		return changes, nil
	}
	if err != nil {
		return changes, err
	}
	p, err := e.store.Project(s.ProjectID)
	if err != nil {
		return changes, err
	}
	words, err := keeper.Suggest(e.store.Queries, s)
	if err != nil {
		return changes, err
	}
	changes.CanPush, changes.Title, changes.Body = w.Kind == workspace.Worktree && p.Repo != "" && w.ForkPull == 0, words.Title, words.Body
	changes.ChangeSet, err = worktree.Changes(ctx, w.Path, w.BaseSHA)
	return changes, err
}

// Patch returns the diff of one file.
func (e *Engine) Patch(ctx context.Context, in ReadPatch) (worktree.FilePatch, error) {
	_, w, err := e.onDisk(in.ID)
	if err != nil {
		return worktree.FilePatch{}, err
	}
	return worktree.Patch(ctx, w.Path, w.BaseSHA, in.Path, in.OldPath)
}

// publish runs do with the workspace to itself, and notes what was done.
func (e *Engine) publish(ctx context.Context, ref string, do func(*keeper.Publisher) (Done, error)) (done Done, err error) {
	s, w, err := e.onDisk(ref)
	if err != nil {
		return done, err
	}
	err = e.keeper.With(ctx, w.ID, func(place *keeper.Place) error {
		publisher, err := e.keeper.Publisher(ctx, place)
		if err == nil {
			done, err = do(publisher)
		}
		done.Message += publisher.Note
		return err
	})
	if err != nil {
		return Done{}, err
	}
	if err := e.store.Write(func(tx *store.Tx) error { return tx.Say(s.ID, session.MessageNotice, done.Message) }); err != nil {
		return done, err
	}
	return done, e.keeper.Reassess(ctx, w.ID)
}

// Commit commits everything in a session's workspace.
func (e *Engine) Commit(ctx context.Context, in Commit) (Done, error) {
	return e.publish(ctx, in.ID, func(p *keeper.Publisher) (Done, error) {
		sha, err := p.Commit(ctx, in.Message)
		return Done{Message: fmt.Sprintf("Committed %.7s.", sha)}, err
	})
}

// Push pushes a session's own branch.
func (e *Engine) Push(ctx context.Context, in Ref) (Done, error) {
	return e.publish(ctx, in.ID, func(p *keeper.Publisher) (Done, error) {
		to, err := p.Push(ctx)
		return Done{Message: fmt.Sprintf("Pushed %s to %s.", p.Branch, to.Remote)}, err
	})
}

// OpenPullRequest commits, pushes and opens a pull request.
func (e *Engine) OpenPullRequest(ctx context.Context, in OpenPullRequest) (Done, error) {
	words, err := keeper.CleanProposal(agent.Proposal{Title: in.Title, Body: in.Body})
	if err != nil {
		return Done{}, err
	}
	return e.publish(ctx, in.ID, func(p *keeper.Publisher) (Done, error) {
		pull, err := p.Propose(ctx, words)
		if err != nil {
			return Done{}, err
		}
		return Done{Message: fmt.Sprintf("Pull request #%d is open.", pull.Number), URL: pull.URL}, nil
	})
}

// RunCommand runs a row of the project's command table in a session's workspace.
func (e *Engine) RunCommand(ctx context.Context, in RunCommand) (session.Result, error) {
	s, w, err := e.onDisk(in.ID)
	if err != nil {
		return session.Result{}, err
	}
	if w.ForkPull != 0 {
		return session.Result{}, workspace.ErrFork
	}
	p, err := e.store.Project(s.ProjectID)
	if err != nil {
		return session.Result{}, err
	}
	line, err := p.Resolve().Line(in.Command)
	if err != nil {
		return session.Result{}, err
	}
	if line == "" {
		return session.Result{}, fault.Field("command", "%s has no %q command. Set install, test or build in the project's settings.", p.Name, in.Command)
	}
	note := keeper.Run(ctx, w.Path, line, worktree.Patience)
	note.SessionID = s.ID
	return *note.Extra.Result, e.store.Write(func(tx *store.Tx) error {
		tx.Touch(feed.Changes, s.ID)
		return tx.SaveMessage(&note)
	})
}

// OpenWorkspace opens a session's workspace in another program.
func (e *Engine) OpenWorkspace(_ context.Context, in OpenWorkspace) (Done, error) {
	_, w, err := e.onDisk(in.ID)
	if err != nil {
		return Done{}, err
	}
	settings, err := e.store.Settings()
	if err != nil {
		return Done{}, err
	}
	var program string
	switch in.In {
	case InEditor:
		program, err = launcher.Editor(settings.Editor, w.Path)
	case InTerminal:
		program, err = launcher.Terminal(settings.Terminal, w.Path)
	default:
		err = fault.Field("in", "A workspace opens in the editor or in a terminal, not in %q.", in.In)
	}
	return Done{Message: "Opened in " + program + "."}, err
}

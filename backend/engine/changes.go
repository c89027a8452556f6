package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"switchboard/backend/engine/keeper"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/launcher"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// GitHub's limits on a pull request, in characters.
const (
	maxPullTitle = 256
	maxPullBody  = 65_536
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
	changes.CanPush, changes.Title = w.Kind == workspace.Worktree && p.Repo != "", s.Title
	if s.EventLabel != "" {
		event, err := e.store.Event(s.EventID)
		if err != nil {
			return changes, err
		}
		switch event.Kind {
		case source.KindSchedule:
		case source.KindCI:
			changes.Body = fmt.Sprintf("Fixes the failure in %s.", event.URL)
		case source.KindIssues:
			number := "#" + event.Found.Fields["number"]
			changes.Title, changes.Body = strings.TrimPrefix(s.Title, number+" "), "Closes "+number+"."
		}
	}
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

// publication is a session's workspace, held while its work is committed or sent.
type publication struct {
	*keeper.Place
	hooks bool
}

// publish runs do with the workspace to itself and git's hooks checked just before, and notes what was done.
func (e *Engine) publish(ctx context.Context, ref string, do func(publication) (Done, error)) (done Done, err error) {
	s, w, err := e.onDisk(ref)
	if err != nil {
		return done, err
	}
	// A step that fails may follow one that did not.
	defer e.store.Feed.Publish(feed.Change{Topic: feed.Changes, ID: s.ID})
	err = e.keeper.With(ctx, w.ID, func(place *keeper.Place) error {
		hooks, note, err := e.hooks(ctx, place.Project, place.Path)
		if err == nil {
			done, err = do(publication{place, hooks})
		}
		done.Message += note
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
	return e.publish(ctx, in.ID, func(p publication) (Done, error) {
		sha, err := worktree.Commit(ctx, p.Path, in.Message, p.hooks)
		return Done{Message: fmt.Sprintf("Committed %.7s.", sha)}, err
	})
}

func (p publication) pushable() error {
	switch {
	case p.Kind != workspace.Worktree:
		return fault.New(fault.Conflict, "This session works in the project folder, on your own branch. Push that yourself.")
	case p.Project.Repo == "":
		return fault.New(fault.NeedsUser, "%s", p.Project.Problem)
	}
	return nil
}

func (p publication) push(ctx context.Context) (keeper.Destination, error) {
	to, err := p.Destination(ctx)
	if err != nil {
		return to, err
	}
	return to, worktree.Push(ctx, p.Repo, p.ID, to.Remote, p.hooks)
}

// Push pushes a session's own branch.
func (e *Engine) Push(ctx context.Context, in Ref) (Done, error) {
	return e.publish(ctx, in.ID, func(p publication) (Done, error) {
		if err := p.pushable(); err != nil {
			return Done{}, err
		}
		to, err := p.push(ctx)
		return Done{Message: fmt.Sprintf("Pushed %s to %s.", p.Branch, to.Remote)}, err
	})
}

// OpenPullRequest commits, pushes and opens a pull request. Repeated, it finds the one that it opened.
func (e *Engine) OpenPullRequest(ctx context.Context, in OpenPullRequest) (Done, error) {
	title := prompt.Line(in.Title, maxPullTitle+1)
	if title == "" || utf8.RuneCountInString(title) > maxPullTitle {
		return Done{}, fault.Field("title", "A pull request needs a title of 1 to %d characters.", maxPullTitle)
	}
	if utf8.RuneCountInString(in.Body) > maxPullBody {
		return Done{}, fault.Field("body", "GitHub takes at most 65,536 characters in a pull request's description.")
	}
	return e.publish(ctx, in.ID, func(p publication) (Done, error) {
		changes, err := worktree.Changes(ctx, p.Path, p.BaseSHA)
		switch err = cmp.Or(p.pushable(), err); {
		case err != nil:
		case changes.FileCount == 0:
			err = fault.New(fault.Conflict, "Nothing differs from %s, so there is nothing to propose.", p.Base)
		case changes.Branch != p.Branch:
			err = fault.New(fault.Conflict, "The worktree is no longer on %s. Check that branch out in it again, or push from a terminal.", p.Branch)
		case changes.Uncommitted:
			_, err = worktree.Commit(ctx, p.Path, title, p.hooks)
		}
		if err != nil {
			return Done{}, err
		}
		to, err := p.push(ctx)
		if err != nil {
			return Done{}, err
		}
		pull, err := e.github.Client(p.Project.Host).CreatePullRequest(github.Urgent(ctx), p.Project.Repo,
			github.NewPullRequest{Title: title, Body: in.Body, Head: to.Head, Base: p.Base})
		if err != nil {
			return Done{}, err
		}
		return Done{Message: fmt.Sprintf("Pull request #%d is open.", pull.Number), URL: pull.URL}, e.keeper.NotePull(p.ID, *pull)
	})
}

// RunCommand runs a row of the project's command table in a session's workspace.
func (e *Engine) RunCommand(ctx context.Context, in RunCommand) (session.Result, error) {
	s, w, err := e.onDisk(in.ID)
	if err != nil {
		return session.Result{}, err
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
	note := keeper.Run(ctx, w.Path, line)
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

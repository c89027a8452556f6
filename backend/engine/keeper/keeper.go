// Package keeper keeps the workspaces on disk in step with their records: it makes them ready, measures
// them, and saves and removes them. One thing happens to a workspace at a time.
package keeper

import (
	"context"
	"sync"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Keeper owns the workspaces' folders.
type Keeper struct {
	Store  *store.Store
	GitHub *github.Hub
	// DataDir is the data folder, whose disk holds the worktrees.
	DataDir string

	turns sync.Map // workspace id → chan struct{}, full while someone has the workspace
}

// Place is a workspace with the checkout that it belongs to.
type Place struct {
	workspace.Workspace
	Project project.Project
	Repo    git.Repo
	// untouched is the warm worktree in which Base found that nobody has worked.
	untouched string
}

// With runs do on a workspace as it is once nothing else is happening to it.
func (k *Keeper) With(ctx context.Context, id string, do func(*Place) error) error {
	value, _ := k.turns.LoadOrStore(id, make(chan struct{}, 1))
	turn := value.(chan struct{}) //nolint:forcetypeassert // nothing else is stored
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	var place Place
	var err error
	if place.Workspace, err = k.Store.Workspace(id); err != nil {
		return err
	}
	if place.Project, err = k.Store.Project(place.ProjectID); err != nil {
		return err
	}
	if place.Repo, err = k.Open(ctx, &place.Project); err != nil {
		return err
	}
	return do(&place)
}

// Edit changes a place's record.
func (k *Keeper) Edit(place *Place, edit func(*workspace.Workspace)) error {
	return k.Store.Write(func(tx *store.Tx) (err error) {
		place.Workspace, err = tx.EditWorkspace(place.ID, edit)
		tx.Touch(feed.Changes, place.SessionID)
		return err
	})
}

// Base returns the commit that a workspace starts from. For a new worktree it is fetched now.
func (k *Keeper) Base(ctx context.Context, place *Place) (string, error) {
	switch {
	case place.BaseSHA != "":
		return place.BaseSHA, nil
	case place.ForkPull != 0:
		return worktree.FetchPull(ctx, place.Repo, place.Project.Remote, place.ForkPull)
	case place.Kind == workspace.Folder || place.Project.Remote == "":
		return place.Repo.Resolve(ctx, "HEAD")
	}
	var looking sync.WaitGroup
	defer looking.Wait()
	looking.Go(func() { k.lookAhead(ctx, place) })
	return worktree.Fetch(ctx, place.Repo, place.Project.Remote, place.Base)
}

// Make puts a workspace on disk: for the first time, after a crash, or after it was removed by anyone.
func (k *Keeper) Make(ctx context.Context, place *Place, sha string) error {
	if place.Kind == workspace.Folder {
		branch, err := place.Repo.Branch(ctx)
		if err != nil {
			return err
		}
		return k.Edit(place, func(w *workspace.Workspace) {
			w.State, w.BaseSHA, w.Branch, w.Furnished = workspace.Ready, sha, branch, true
		})
	}
	// Stored first, so that a repeat builds on the same commit and clean-up finds what was half made.
	if place.BaseSHA == "" {
		if err := k.Store.Write(func(tx *store.Tx) error { return k.claim(tx, place, sha) }); err != nil {
			return err
		}
	}
	tree, err := worktree.Ensure(ctx, place.Repo, worktree.Spec{
		ID: place.TreeID(), Path: place.Path, Branch: place.Branch, SHA: sha, Saved: place.SavedRef, Untouched: place.untouched == place.TreeID(),
	})
	if err != nil || (!tree.Made && place.State == workspace.Ready) {
		return err
	}
	return k.Edit(place, func(w *workspace.Workspace) {
		if tree.Made && w.Tree != "" && w.State == workspace.Planned {
			w.Binding = binding(place, sha, "the resident's worktree was edited, or could not be brought to this commit")
		}
		w.State, w.Branch, w.Furnished, w.Bytes = workspace.Ready, tree.Branch, false, 0
	})
}

// unfurnished reports whether Furnish has yet to be done. A fork's checkout never gets it.
func (p *Place) unfurnished() bool { return !p.Furnished && p.ForkPull == 0 }

// Furnish gives a worktree its copied files, its submodules and its install, and returns the notes for Furnished.
// A step that fails stops nothing, since the agent may be there to mend exactly that. doing hears of a step that
// takes a while.
func (k *Keeper) Furnish(ctx context.Context, place *Place, doing func(string)) (notes []session.Message) {
	if !place.unfurnished() {
		return nil
	}
	if err := worktree.Furnish(ctx, place.Repo, place.Path); err != nil {
		notes = append(notes, session.Message{Text: "The worktree is not fully set up. " + err.Error()})
	}
	switch line, unapproved := place.Project.Resolve().Line(project.Install); {
	case unapproved != nil:
		notes = append(notes, session.Message{Text: unapproved.Error()})
	case line == "" || line == worktree.Installed(place.Repo, place.TreeID()):
	case k.rebuiltWithWork(ctx, place):
		notes = append(notes, session.Message{Text: "The worktree was rebuilt, and nothing is installed in it. An install would run what the agent has edited, " +
			"so it waits for you: run it from Changes, or allow it when the agent asks."})
	default:
		doing("installing")
		notes = append(notes, Run(ctx, place.Path, line, worktree.Patience))
		doing("")
	}
	return notes
}

// Furnished records that Furnish is done, and puts its notes in the conversation.
func (k *Keeper) Furnished(place *Place, notes []session.Message) error {
	if !place.unfurnished() {
		return nil
	}
	return k.Store.Jot(func(tx *store.Tx) (err error) {
		for _, note := range notes {
			note.SessionID, note.Kind = place.SessionID, session.MessageNotice
			if err := tx.SaveMessage(&note); err != nil {
				return err
			}
		}
		place.Workspace, err = tx.EditWorkspace(place.ID, func(w *workspace.Workspace) { w.Furnished = true })
		return err
	})
}

// rebuiltWithWork reports whether a worktree that is not yet furnished already holds an agent's changes.
func (k *Keeper) rebuiltWithWork(ctx context.Context, place *Place) bool {
	if attempts, err := k.Store.Attempts(place.SessionID); err == nil && len(attempts) == 0 {
		return false
	}
	changes, err := worktree.Changes(ctx, place.Path, place.BaseSHA)
	return err != nil || changes.FileCount > 0
}

// Run runs one of the user's command lines and returns the notice that reports it.
func Run(ctx context.Context, dir, line string, timeout time.Duration) session.Message {
	output, err := worktree.Run(ctx, dir, line, timeout)
	note := session.Message{Kind: session.MessageNotice, Text: "Ran " + line, Extra: session.Extra{Result: &session.Result{Output: output, Failed: err != nil}}}
	if err != nil {
		note.Text = err.Error()
	}
	return note
}

// Measure stores the size of a worktree and returns it.
func (k *Keeper) Measure(ctx context.Context, w workspace.Workspace) (int64, error) {
	if w.Kind != workspace.Worktree || w.State != workspace.Ready {
		return 0, nil
	}
	bytes, err := worktree.Size(ctx, w.Path)
	if err != nil || bytes == w.Bytes {
		return bytes, err
	}
	err = k.Store.Jot(func(tx *store.Tx) error {
		_, err := tx.EditWorkspace(w.ID, func(w *workspace.Workspace) {
			if w.State == workspace.Ready {
				w.Bytes = bytes
			}
		})
		return err
	})
	if fault.Is(err, fault.NotFound) {
		return 0, nil
	}
	return bytes, err
}

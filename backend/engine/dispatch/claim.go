package dispatch

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"switchboard/backend/agent"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/secret"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

const titleWidth = 80

// Order is a session to make.
type Order struct {
	// Start needs its principal, project, cause and frozen settings. Choices may still inherit.
	Start session.Start
	// Title is the start of the prompt if it is empty, and BranchHint the title.
	Title      string
	BranchHint string
	// Base is the branch to start from, or empty for the project's default branch.
	Base string
	// AnyBase says that Base is only the repository's default, so that an onboarded repository's ref wins.
	AnyBase bool
	// ForkPull starts from the head of that pull request, which is in a fork.
	ForkPull int
	Prompt   string
	// Typed is the prompt again if the sender typed all of it, and empty if any of it was filled in.
	Typed string
	// Context is other people's text to go with the prompt, for a session that has no event to bring it.
	Context *source.Context
	Images  []agent.Image
	// Runs makes the session a run of a pipeline, with the prompt as its task.
	Runs *pipeline.Start
}

// Claim stores a start and its queued session, with the branch, folder and conversation id already chosen,
// so that every later step can be repeated. It returns the session's id.
func (d *Dispatcher) Claim(tx *store.Tx, order Order) (string, error) {
	// These names go on to notifications, commits and the remote.
	hide := secret.Redactor(os.Environ())
	firstLine, _, _ := strings.Cut(order.Prompt, "\n")
	order.Title = cmp.Or(hide(order.Title), prompt.Line(hide(firstLine), titleWidth), "New session")
	order.BranchHint = cmp.Or(hide(order.BranchHint), order.Title)
	p, err := tx.Project(order.Start.ProjectID)
	if err != nil {
		return "", err
	}
	if order, err = d.Choose(tx.Queries, p, order); err != nil {
		return "", err
	}
	start := order.Start
	start.ID, start.Kind, start.CreatedAt = store.NewID(), session.StartsSession, tx.Now
	if order.Runs != nil {
		if start.Kind = session.StartsPipeline; order.ForkPull != 0 {
			return "", workspace.ErrFork
		}
	}
	if err := tx.SaveStart(start); err != nil {
		return "", err
	}
	w, err := d.plan(tx, p, start.Frozen.Choices.Workspace, order)
	if err != nil {
		return "", err
	}
	s := session.Session{
		ID: store.NewID(), ProjectID: p.ID, StartID: start.ID, WorkspaceID: w.ID, ConversationID: uuid.NewString(),
		Title: order.Title, State: session.Queued, Choices: start.Frozen.Choices, CreatedAt: tx.Now, ActiveAt: tx.Now,
	}
	if s.Position, err = tx.EndOfQueue(); err != nil {
		return "", err
	}
	if err := tx.SaveSession(s); err != nil {
		return "", err
	}
	if order.Runs != nil {
		return s.ID, beginRun(tx, p, s.ID, order)
	}
	return s.ID, tx.SaveMessage(&session.Message{
		SessionID: s.ID, Kind: session.MessageUser, Key: uuid.NewString(), Pending: true,
		Text: order.Prompt, Extra: session.Extra{Images: order.Images, Context: order.Context},
	})
}

func (d *Dispatcher) plan(tx *store.Tx, p project.Project, kind workspace.Kind, order Order) (w workspace.Workspace, err error) {
	w = workspace.Workspace{
		ID: store.NewID(), ProjectID: p.ID, Kind: kind, State: workspace.Planned,
		Path: p.Path, Base: cmp.Or(order.Base, p.DefaultBranch), ForkPull: order.ForkPull, CreatedAt: tx.Now,
	}
	if kind == workspace.Worktree {
		if order.Base == "" || order.AnyBase {
			ref, err := tx.RegisteredRef(p.ID)
			if err != nil {
				return w, err
			}
			w.Base = cmp.Or(ref, w.Base)
		}
		w.Branch = worktree.BranchName(order.BranchHint, w.ID, func(branch string) (taken bool) {
			taken, err = tx.BranchTaken(p.ID, branch)
			return taken
		})
		if err != nil {
			return w, err
		}
		w.Path = filepath.Join(d.Home.Worktrees(), worktree.Slug(p.Name, p.ID), worktree.Slug(order.BranchHint, "session")+"-"+w.ID[:5])
	}
	return w, tx.SaveWorkspace(w)
}

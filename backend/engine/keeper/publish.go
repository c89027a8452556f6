package keeper

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"switchboard/backend/agent"
	"switchboard/backend/approval"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// GitHub's limits on a pull request, in characters.
const (
	maxTitle = 256
	maxBody  = 65_536
)

// Suggest returns the words to publish a session's work with. They link its event, and hold nothing that an
// agent wrote or a command printed.
func Suggest(q store.Queries, s session.Session) (agent.Proposal, error) {
	p := agent.Proposal{Title: s.Title}
	if s.EventLabel != "" {
		event, err := q.Event(s.EventID)
		if err != nil {
			return p, err
		}
		switch event.Kind {
		case source.KindCard, source.KindComment:
			p.Body = "For #" + event.Found.Fields["number"] + "."
		case source.KindSchedule, source.KindMCP, source.KindHand, source.KindRef:
		case source.KindCI:
			p.Body = fmt.Sprintf("Fixes the failure in %s.", event.URL)
		case source.KindIssues:
			number := "#" + event.Found.Fields["number"]
			p.Title, p.Body = strings.TrimPrefix(s.Title, number+" "), "Closes "+number+"."
		}
	}
	p.Title = prompt.Line(p.Title, maxTitle)
	p.Message = p.Title
	return p, nil
}

// CleanProposal refuses what GitHub would. The commit's message is the title unless it is given.
func CleanProposal(p agent.Proposal) (agent.Proposal, error) {
	p.Title = prompt.Line(p.Title, maxTitle+1)
	p.Message = cmp.Or(strings.TrimSpace(p.Message), p.Title)
	switch {
	case p.Title == "" || utf8.RuneCountInString(p.Title) > maxTitle:
		return p, fault.Field("title", "A pull request needs a title of 1 to %d characters.", maxTitle)
	case utf8.RuneCountInString(p.Body) > maxBody:
		return p, fault.Field("body", "GitHub takes at most 65,536 characters in a pull request's description.")
	}
	return p, prompt.Check("message", p.Message)
}

// Publisher commits and sends a place's work, with git's hooks as they were approved a moment ago.
type Publisher struct {
	*Place
	keeper *Keeper
	hooks  bool
	// Note is a sentence for the user if some hooks are left out. It begins with a space.
	Note string
}

// Publisher checks git's hooks, and is for use at once.
func (k *Keeper) Publisher(ctx context.Context, place *Place) (*Publisher, error) {
	p := &Publisher{Place: place, keeper: k}
	if place.ForkPull != 0 {
		return p, nil
	}
	group, err := approval.ScanHooks(ctx, place.Path, place.Project.Path)
	if err != nil || group.Empty() {
		return p, err
	}
	if p.hooks, err = k.Store.Approved(place.ProjectID, string(group.Name), group.Digest); !p.hooks {
		p.Note = " The repository's git hooks did not run, because you have not approved them as they are now."
	}
	return p, err
}

func (p *Publisher) changed() {
	p.keeper.Store.Feed.Publish(feed.Change{Topic: feed.Changes, ID: p.SessionID})
}

// Commit commits everything, and returns the commit.
func (p *Publisher) Commit(ctx context.Context, message string) (string, error) {
	defer p.changed()
	return worktree.Commit(ctx, p.Path, message, p.hooks)
}

func (p *Publisher) pushable() error {
	switch {
	case p.ForkPull != 0:
		return workspace.ErrFork
	case p.Kind != workspace.Worktree:
		return fault.New(fault.Conflict, "This session works in the project folder, on your own branch. Push that yourself.")
	case p.Project.Repo == "":
		return fault.New(fault.NeedsUser, "%s", p.Project.Problem)
	}
	return nil
}

// Push pushes the worktree's own branch.
func (p *Publisher) Push(ctx context.Context) (Destination, error) {
	to, err := p.Destination(ctx)
	if err = cmp.Or(p.pushable(), err); err != nil {
		return to, err
	}
	defer p.changed()
	return to, worktree.Push(ctx, p.Repo, p.ID, to.Remote, p.hooks)
}

// Propose commits what is uncommitted, pushes, and opens a pull request. Repeated, it finds the one that it opened.
func (p *Publisher) Propose(ctx context.Context, words agent.Proposal) (*github.PullRequest, error) {
	changes, err := worktree.Changes(ctx, p.Path, p.BaseSHA)
	switch err = cmp.Or(p.pushable(), err); {
	case err != nil:
	case changes.FileCount == 0:
		err = fault.New(fault.Conflict, "Nothing differs from %s, so there is nothing to propose.", p.Base)
	case changes.Branch != p.Branch:
		err = fault.New(fault.Conflict, "The worktree is no longer on %s. Check that branch out in it again, or push from a terminal.", p.Branch)
	case changes.Uncommitted:
		_, err = p.Commit(ctx, words.Message)
	}
	if err != nil {
		return nil, err
	}
	to, err := p.Push(ctx)
	if err != nil {
		return nil, err
	}
	pull, err := p.keeper.GitHub.Client(p.Project.Host).CreatePullRequest(github.Urgent(ctx), p.Project.Repo,
		github.NewPullRequest{Title: words.Title, Body: words.Body, Head: to.Head, Base: p.Base})
	if err != nil {
		return nil, err
	}
	return pull, p.keeper.NotePull(p.ID, *pull)
}

// Scratch is where a worktree's tests are run for a receipt.
func (p *Place) Scratch() string { return p.Path + ".tests" }

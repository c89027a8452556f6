package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/issues"
)

// CardRef names an issue or a pull request of a project's repository.
type CardRef struct {
	// Card is its number, OWNER/REPO#NUMBER or its address on GitHub.
	Card string `json:"card"`
	// Project is needed only with a bare number, and only if the projects have several repositories.
	Project string `json:"project,omitzero"`
}

// ReadCard asks for a card.
type ReadCard struct {
	CardRef
	// Anyone includes what people who are not collaborators wrote. Only the user may ask for that.
	Anyone bool `json:"anyone,omitzero"`
}

// Card is an issue or a pull request as it stands.
type Card struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// State is open or closed.
	State       string `json:"state"`
	PullRequest bool   `json:"pullRequest"`
	// Branch is the one that work on the card starts from. For a pull request from a fork it is the base.
	Branch    string   `json:"branch"`
	Labels    []string `json:"labels"`
	Assignees []string `json:"assignees"`
	// Places are its statuses on boards, and BoardProblem is why they could not be read.
	Places       []CardPlace `json:"places"`
	BoardProblem string      `json:"boardProblem,omitzero"`
	// Text holds the title, the description and the comments, inside a fence that they cannot close.
	Text string `json:"text"`
}

// CardPlace is a card's status on one board.
type CardPlace struct {
	Board  string `json:"board"`
	Status string `json:"status"`
}

// openCard is a card that has just been read, with the means to act on it.
type openCard struct {
	github.Issue
	client *github.Client
	repo   source.Repo
	cards  issues.Cards
	// openedAt is Issue.ReadAt on this computer's clock.
	openedAt time.Time
}

func (e *Engine) openCard(ctx context.Context, ref CardRef) (c openCard, err error) {
	const form = `^(?:#?|([^/\s]+/[^/\s]+)#|https?://([^/]+)/([^/]+/[^/]+)/(?:issues|pull)/)([1-9]\d{0,8})(?:[/?#].*)?$`
	match := regexp.MustCompile(form).FindStringSubmatch(strings.TrimSpace(ref.Card))
	if match == nil {
		return c, fault.Field("card", "%q does not name a card. Use its number, OWNER/REPO#NUMBER or its address.", prompt.Line(ref.Card, 80))
	}
	p, err := e.projectOfCard(ctx, ref.Project, source.Repo{Host: match[2], Name: match[1] + match[3]})
	if err != nil {
		return c, err
	}
	c.client = e.github.Client(p.Host)
	repo, err := c.client.Repository(ctx, p.Repo)
	if err != nil {
		return c, err
	}
	c.repo, c.cards = source.Repo{Host: p.Host, Name: repo.Name}, issues.NewCards(c.client, p.Host, repo)
	number, _ := strconv.Atoi(match[4])
	var gone string
	if c.Issue, gone, err = c.client.Issue(ctx, repo.Name, number); gone != "" {
		err = errNoCard(repo.Name, number)
	}
	c.openedAt = e.clock.Now()
	return c, err
}

func errNoCard(repo string, number int) error {
	return fault.New(fault.NotFound, "%s has no issue or pull request #%d. Check the number; it may have been deleted or transferred.", repo, number)
}

// projectOfCard keeps the tools to the repositories of the user's projects. The parts of named may be empty.
func (e *Engine) projectOfCard(ctx context.Context, ref string, named source.Repo) (p project.Project, err error) {
	projects, err := e.store.AllProjects()
	if ref != "" {
		p, err = e.gitHubProject(ctx, ref)
		projects = []project.Project{p}
	}
	projects = slices.DeleteFunc(projects, func(p project.Project) bool {
		return p.Repo == "" || named.Name != "" && !strings.EqualFold(p.Repo, named.Name) || named.Host != "" && !strings.EqualFold(p.Host, named.Host)
	})
	switch {
	case err != nil:
		return p, err
	case len(projects) == 0 && ref != "":
		return p, fault.Field("card", "That card is not in %s, which is %s's repository. Leave the project out, or name another.", p.Repo, p.Name)
	case len(projects) == 0:
		return p, fault.Field("card", "No project has that card's repository. Add its checkout with `switchboard project add`.")
	case slices.ContainsFunc(projects, func(p project.Project) bool { return p.Source() != projects[0].Source() }):
		return p, fault.Field("project", "Several repositories could have that card. Name the project, or give the card's address.")
	}
	return projects[0], nil
}

// ReadCard returns a card. Other people's words are left out and fenced as in an event's context.
func (e *Engine) ReadCard(ctx context.Context, in ReadCard) (out Card, err error) {
	if in.Anyone {
		if err := op.Need(ctx, op.Manage, "reading what strangers wrote"); err != nil {
			return out, err
		}
	}
	ctx = github.Urgent(ctx)
	c, err := e.openCard(ctx, in.CardRef)
	if err != nil {
		return out, err
	}
	whole, err := c.cards.Get(ctx, c.Number)
	if err != nil {
		return out, err
	} else if whole == nil {
		return out, errNoCard(c.Repo, c.Number)
	}
	event, err := c.cards.Event(ctx, whole, in.Anyone)
	if err != nil {
		return out, err
	}
	text, err := issues.Read(ctx, c.client, source.About{Repo: c.repo, Event: event}, in.Anyone)
	if err != nil {
		return out, err
	}
	out = Card{
		Number: c.Number, URL: c.URL, State: c.State, PullRequest: whole.PullRequest != nil, Branch: event.Base, Assignees: event.Assignees,
		Text: prompt.WithContext(fmt.Sprintf("%s of %s.", event.Label, c.Repo), &text),
	}
	for _, label := range c.Labels {
		out.Labels = append(out.Labels, label.Name)
	}
	items, err := c.client.Items(ctx, c.Repo, c.Number)
	if err != nil {
		out.BoardProblem = err.Error()
	}
	for _, item := range items {
		out.Places = append(out.Places, CardPlace{item.Board(), item.Status.Name})
	}
	return out, nil
}

// ListBoards asks for the boards that a project's cards may be on.
type ListBoards struct {
	Project string `json:"project"`
	// Board asks for that one alone, whoever owns it. It is OWNER/NUMBER or the board's address.
	Board string `json:"board,omitzero"`
}

// Boards lists boards with their statuses.
func (e *Engine) Boards(ctx context.Context, in ListBoards) ([]github.Board, error) {
	p, err := e.gitHubProject(ctx, in.Project)
	if err != nil {
		return nil, err
	}
	ctx, client := github.Urgent(ctx), e.github.Client(p.Host)
	if in.Board == "" {
		return client.Boards(ctx, p.Repo)
	}
	name, err := card.BoardName("board", in.Board)
	if err != nil {
		return nil, err
	}
	board, err := client.Board(ctx, name)
	return []github.Board{board}, err
}

// RepoLabels lists the labels of a project's repository.
func (e *Engine) RepoLabels(ctx context.Context, in Ref) ([]string, error) {
	p, err := e.gitHubProject(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return e.github.Client(p.Host).Labels(github.Urgent(ctx), p.Repo)
}

package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/fault"
)

// Board is a board of GitHub Projects.
type Board struct {
	// Name is OWNER/NUMBER.
	Name     string        `json:"name"`
	Title    string        `json:"title"`
	URL      string        `json:"url"`
	Statuses []BoardStatus `json:"statuses"`

	ID      string `json:"-"`
	FieldID string `json:"-"`
	// Address is the board's in the REST API, which can be asked conditionally.
	Address   string    `json:"-"`
	UpdatedAt time.Time `json:"-"`
}

// BoardStatus is an option of a board's Status field. Its ID outlasts a change of its name.
type BoardStatus struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// StatusByID finds one of the board's statuses.
func (b Board) StatusByID(id string) (BoardStatus, bool) {
	at := slices.IndexFunc(b.Statuses, func(s BoardStatus) bool { return s.ID == id })
	if at < 0 {
		return BoardStatus{}, false
	}
	return b.Statuses[at], true
}

// StatusByName finds a status in any letter case, or gives a fault that lists the statuses.
func (b Board) StatusByName(name string) (BoardStatus, error) {
	var names []string
	for _, s := range b.Statuses {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, strconv.Quote(s.Name))
	}
	if names == nil {
		return BoardStatus{}, fault.New(fault.Invalid, "The board %s has no statuses. Add one to its Status field on GitHub.", b.Name)
	}
	return BoardStatus{}, fault.New(fault.Invalid, "The board %s has no status %q. Use one of %s.", b.Name, name, strings.Join(names, ", "))
}

const boardFragment = `
fragment board on ProjectV2 {
  id number title url closed updatedAt
  owner { __typename ... on Organization { login } ... on User { login } }
  field(name: "Status") { ... on ProjectV2SingleSelectField { id options { id name } } }
}`

type boardNode struct {
	ID, Title, URL string
	Number         int
	Closed         bool
	UpdatedAt      time.Time
	Owner          actorNode
	Field          struct {
		ID      string
		Options []BoardStatus
	}
}

type actorNode struct {
	Type  string `json:"__typename"`
	Login string
}

func (n boardNode) board() Board {
	owners := "users"
	if n.Owner.Type == "Organization" {
		owners = "orgs"
	}
	return Board{
		Name: fmt.Sprintf("%s/%d", n.Owner.Login, n.Number), Title: n.Title, URL: n.URL, Statuses: n.Field.Options,
		ID: n.ID, FieldID: n.Field.ID, UpdatedAt: n.UpdatedAt,
		Address: fmt.Sprintf("%s/%s/projectsV2/%d", owners, url.PathEscape(n.Owner.Login), n.Number),
	}
}

// Board reads the board named OWNER/NUMBER. The fault is NotFound if gh's account can see none.
func (c *Client) Board(ctx context.Context, name string) (Board, error) {
	const query = `query($owner: String!, $number: Int!) {
  repositoryOwner(login: $owner) { ... on ProjectV2Owner { projectV2(number: $number) { ...board } } }
}` + boardFragment
	owner, digits, _ := strings.Cut(name, "/")
	number, _ := strconv.ParseInt(digits, 10, 32) // No board has the number that a bad name gives.
	var data struct {
		RepositoryOwner struct{ ProjectV2 *boardNode }
	}
	err := c.onBoards(ctx, query, map[string]any{"owner": owner, "number": number}, &data)
	switch found := data.RepositoryOwner.ProjectV2; {
	case err != nil && !fault.Is(err, fault.NotFound):
		return Board{}, err
	case found != nil:
		return found.board(), nil
	}
	return Board{}, fault.New(fault.NotFound, "There is no board %s, or gh’s account has no access to it.", name)
}

// Boards lists the open boards that are linked to a repository, then its owner's and those of gh's account:
// of each, the 100 that were changed last.
func (c *Client) Boards(ctx context.Context, repo string) ([]Board, error) {
	const (
		list  = `projectsV2(first: 100, orderBy: {field: UPDATED_AT, direction: DESC}) { nodes { ...board } }`
		query = `query($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { ` + list + ` owner { ... on ProjectV2Owner { ` + list + ` } } }
  viewer { ` + list + ` }
}` + boardFragment
	)
	type holder struct{ ProjectsV2 struct{ Nodes []boardNode } }
	var data struct {
		Repository struct {
			holder
			Owner holder
		}
		Viewer holder
	}
	owner, name, _ := strings.Cut(repo, "/")
	err := c.onBoards(ctx, query, map[string]any{"owner": owner, "name": name}, &data)
	var boards []Board
	for _, n := range slices.Concat(data.Repository.ProjectsV2.Nodes, data.Repository.Owner.ProjectsV2.Nodes, data.Viewer.ProjectsV2.Nodes) {
		if n.ID != "" && !n.Closed && !slices.ContainsFunc(boards, func(b Board) bool { return b.ID == n.ID }) {
			boards = append(boards, n.board())
		}
	}
	// One board that is out of reach does not hide the rest.
	if boards != nil {
		return boards, nil
	}
	return nil, err
}

// onBoards is graphQL with the faults that boards can give.
func (c *Client) onBoards(ctx context.Context, document string, variables map[string]any, data any) error {
	for retried := false; ; retried = true {
		err := c.graphQL(ctx, document, variables, data)
		no, ok := errors.AsType[*objection](err)
		switch {
		case !ok:
			return err
		case no.Type == "NOT_FOUND":
			return refusal{http.StatusNotFound, fault.New(fault.NotFound, "%s did not find what was asked for (%s). Check that it is still there.", c.host, no)}
		case no.Type != "INSUFFICIENT_SCOPES":
			return refusal{http.StatusForbidden, fault.New(fault.NeedsUser, "%s refused a request about a board (%s). Ask for access to the board, or check `%s`.", c.host, no, c.gh("status"))}
		case retried:
			return refusal{http.StatusForbidden, c.lacksScope(strings.HasPrefix(document, "mutation"))}
		}
		// gh may have got a token with the scope since this one was read.
		c.account.Store(nil)
	}
}

func (c *Client) lacksScope(writing bool) error {
	scope, verb := "read:project", "read"
	if writing {
		scope, verb = "project", "change"
	}
	command := c.gh("refresh") + " -s " + scope
	if account := c.account.Load(); account != nil && account.variable != "" {
		return fault.New(fault.NeedsUser, "The token in %s may not %s boards. Give it the %s scope, or unset it and run `%s`.", account.variable, verb, scope, command)
	}
	return fault.New(fault.NeedsUser, "gh’s token may not %s boards. Run `%s`.", verb, command)
}

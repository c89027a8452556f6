package github

import (
	"context"
	"fmt"
	"strings"
	"time"

	"switchboard/backend/fault"
)

// Item is a card's place on a board.
type Item struct {
	ID      string
	Project struct {
		ID     string
		Number int
		Owner  User
	}
	// Status is zero for a card that has none. Its UpdatedAt is when the card was moved there.
	Status struct {
		OptionID, Name string
		UpdatedAt      time.Time
	}
	// Content has no number for a draft, or for a card that gh's account may not see.
	Content Content
}

// Board is the board's name, as OWNER/NUMBER.
func (i Item) Board() string { return fmt.Sprintf("%s/%d", i.Project.Owner.Login, i.Project.Number) }

// Content is an issue or a pull request, as a board gives it.
type Content struct {
	Type                                string `json:"__typename"`
	Number                              int
	Title, URL, Body, AuthorAssociation string
	Closed                              bool
	CreatedAt                           time.Time
	Author                              actorNode
	Assignees                           struct{ Nodes []User }
	Repository                          struct{ NameWithOwner string }

	HeadRefName, BaseRefName  string
	IsCrossRepository, Merged bool
}

// AuthorLogin is the login as REST spells it. Without its suffix, an app's could be some person's.
func (c Content) AuthorLogin() string {
	if c.Author.Type == "Bot" {
		return c.Author.Login + "[bot]"
	}
	return c.Author.Login
}

const (
	statusValue   = `status: fieldValueByName(name: "Status") { ... on ProjectV2ItemFieldSingleSelectValue { optionId name updatedAt } }`
	contentFields = `number title url body closed createdAt authorAssociation author { __typename login }
      assignees(first: 10) { nodes { login } } repository { nameWithOwner }`
	itemFragment = `
fragment item on ProjectV2Item {
  id
  project { id number owner { ... on Organization { login } ... on User { login } } }
  ` + statusValue + `
  content {
    __typename
    ... on Issue { ` + contentFields + ` }
    ... on PullRequest { ` + contentFields + ` headRefName baseRefName isCrossRepository merged }
  }
}`
)

// Items lists a card's places on boards, without the archived ones. A card that has gone has none.
func (c *Client) Items(ctx context.Context, repo string, number int) ([]Item, error) {
	const (
		list  = `{ projectItems(first: 50, includeArchived: false) { nodes { ...item } } }`
		query = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issueOrPullRequest(number: $number) { ... on Issue ` + list + ` ... on PullRequest ` + list + ` } }
}` + itemFragment
	)
	var data struct {
		Repository struct {
			IssueOrPullRequest struct{ ProjectItems struct{ Nodes []Item } }
		}
	}
	owner, name, _ := strings.Cut(repo, "/")
	err := c.onBoards(ctx, query, map[string]any{"owner": owner, "name": name, "number": number}, &data)
	var items []Item
	for _, item := range data.Repository.IssueOrPullRequest.ProjectItems.Nodes {
		if item.ID != "" {
			items = append(items, item)
		}
	}
	// One board that is out of reach does not hide the rest.
	if items != nil || fault.Is(err, fault.NotFound) {
		return items, nil
	}
	return nil, err
}

// Column gives visit each of a repository's cards that has a status, and returns how many requests that took.
func (c *Client) Column(ctx context.Context, board Board, status BoardStatus, repo string, visit func(Item) error) (requests int, err error) {
	const query = `query($board: ID!, $filter: String!, $after: String) {
  node(id: $board) { ... on ProjectV2 { items(first: 100, after: $after, query: $filter) { nodes { ...item } pageInfo { hasNextPage endCursor } } } }
}` + itemFragment
	variables := map[string]any{"board": board.ID, "filter": "repo:" + repo}
	// These mean something in a filter, and no way to escape them is documented.
	if !strings.ContainsAny(status.Name, `"\*,`) {
		variables["filter"] = `repo:` + repo + ` status:"` + status.Name + `"`
	}
	for {
		var data struct {
			Node struct {
				Items struct {
					Nodes    []Item
					PageInfo struct {
						HasNextPage bool
						EndCursor   string
					}
				}
			}
		}
		requests++
		if err := c.onBoards(ctx, query, variables, &data); err != nil {
			return requests, err
		}
		page := data.Node.Items
		for _, item := range page.Nodes {
			if item.Status.OptionID != status.ID || !strings.EqualFold(item.Content.Repository.NameWithOwner, repo) {
				continue
			}
			if err := visit(item); err != nil {
				return requests, err
			}
		}
		if !page.PageInfo.HasNextPage {
			return requests, nil
		}
		variables["after"] = page.PageInfo.EndCursor
	}
}

// Move gives an item a status, and returns the time that the board has for the move.
func (c *Client) Move(ctx context.Context, board Board, item Item, to BoardStatus) (time.Time, error) {
	const mutation = `mutation($board: ID!, $item: ID!, $field: ID!, $status: String!) {
  move: updateProjectV2ItemFieldValue(input: {projectId: $board, itemId: $item, fieldId: $field, value: {singleSelectOptionId: $status}}) {
    projectV2Item { ` + statusValue + ` }
  }
}`
	var data struct{ Move struct{ ProjectV2Item Item } }
	err := c.onBoards(ctx, mutation, map[string]any{"board": board.ID, "item": item.ID, "field": board.FieldID, "status": to.ID}, &data)
	return data.Move.ProjectV2Item.Status.UpdatedAt, err
}

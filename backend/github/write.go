package github

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"switchboard/backend/fault"
)

// writeGap is the least pause that GitHub asks for between two writes.
const writeGap = time.Second

// AwaitWrite returns once a write would be sent at once. What is read after it is fresh when the write lands.
func (c *Client) AwaitWrite(ctx context.Context) error {
	wait := min(time.UnixMicro(c.wrote.Load()).Add(writeGap).Sub(c.wallTime()), writeGap)
	if wait <= 0 {
		return nil
	}
	select {
	case <-c.clock.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// write sends one write at a time. Reads go on while it waits for its turn.
func (c *Client) write(ctx context.Context, method, address string, body, into any) (err error) {
	r := request{method: method, address: address}
	if body != nil {
		if r.body, err = json.Marshal(body); err != nil {
			return err
		}
	}
	if err := c.writing.enter(ctx); err != nil {
		return err
	}
	defer c.writing.leave()
	if err := c.AwaitWrite(ctx); err != nil {
		return err
	}
	_, err = c.call(ctx, r, into)
	c.wrote.Store(c.wallTime().UnixMicro() + 1)
	return err
}

// NewLabel is a label to create. Its colour is six hexadecimal digits.
type NewLabel struct {
	Name        string `json:"name"`
	Color       string `json:"color"`
	Description string `json:"description"`
}

// EnsureLabel returns a repository's label, and says whether it had to be created.
func (c *Client) EnsureLabel(ctx context.Context, repo string, want NewLabel) (label Label, created bool, err error) {
	if label, err = c.Label(ctx, repo, want.Name); !Refused(err, http.StatusNotFound) {
		return label, false, err
	}
	err = c.write(ctx, http.MethodPost, RepoPath(repo)+"/labels", want, &label)
	if Refused(err, http.StatusUnprocessableEntity) {
		// Someone may have created it in between.
		if found, again := c.Label(ctx, repo, want.Name); !Refused(again, http.StatusNotFound) {
			label, err = found, again
		}
	}
	return label, true, err
}

// RemoveLabel takes a label off an issue. Unlike SwapLabels, it is refused with 404 if the label is not on it.
func (c *Client) RemoveLabel(ctx context.Context, issue Issue, name string) error {
	return c.write(ctx, http.MethodDelete, IssuePath(issue.Repo, issue.Number)+"/labels/"+url.PathEscape(name), nil, &[]Label{})
}

// Assign adds an assignee. GitHub ignores one that it will not have, which is reported as a refusal.
func (c *Client) Assign(ctx context.Context, issue Issue, login string) error {
	var after Issue
	err := c.write(ctx, http.MethodPost, IssuePath(issue.Repo, issue.Number)+"/assignees", map[string][]string{"assignees": {login}}, &after)
	if err == nil && !after.AssignedTo(login) {
		return refusal{http.StatusForbidden, fault.New(fault.NeedsUser, "%s did not assign the issue to @%s. Ask for push access to %s.", c.host, login, issue.Repo)}
	}
	return err
}

// swapLabels adds first, so that the issue is never without a label in between.
const swapLabels = `mutation($issue: ID!, $add: [ID!]!, $remove: [ID!]!, $adding: Boolean!, $removing: Boolean!) {
  addLabelsToLabelable(input: {labelableId: $issue, labelIds: $add}) @include(if: $adding) { clientMutationId }
  removeLabelsFromLabelable(input: {labelableId: $issue, labelIds: $remove}) @include(if: $removing) { clientMutationId }
}`

// SwapLabels adds and removes labels in one request, and leaves the issue's other labels alone.
func (c *Client) SwapLabels(ctx context.Context, issue Issue, add, remove []Label) error {
	ids := func(labels []Label) []string {
		ids := []string{}
		for _, label := range labels {
			ids = append(ids, label.NodeID)
		}
		return ids
	}
	err := c.graphQL(ctx, swapLabels, map[string]any{
		"issue": issue.NodeID, "add": ids(add), "remove": ids(remove), "adding": len(add) > 0, "removing": len(remove) > 0,
	}, &struct{}{})
	if no, ok := errors.AsType[*objection](err); ok {
		return refusal{http.StatusForbidden, fault.New(fault.NeedsUser, "%s refused to change the labels (%s). Ask for push access to %s.", c.host, no, issue.Repo)}
	}
	return err
}

// Comment adds a comment to an issue or a pull request, and returns its ID and its address on the web.
func (c *Client) Comment(ctx context.Context, issue Issue, text string) (id int64, link string, err error) {
	var made struct {
		ID  int64  `json:"id"`
		URL string `json:"html_url"`
	}
	err = c.write(ctx, http.MethodPost, IssuePath(issue.Repo, issue.Number)+"/comments", map[string]string{"body": text}, &made)
	return made.ID, made.URL, err
}

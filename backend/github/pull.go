package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"switchboard/backend/fault"
)

// PullStatus is how a pull request stands.
type PullStatus struct {
	Number int    `json:"number"`
	State  string `json:"state"`
	Merged bool   `json:"merged"`
	Head   Side   `json:"head"`
	Base   Side   `json:"base"`
}

// PullPath is the address of a pull request.
func PullPath(repo string, number int) string {
	return fmt.Sprintf("%s/pulls/%d", RepoPath(repo), number)
}

// Proposal is a pull request as a reviewer needs it.
type Proposal struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	State  string `json:"state"`
	Head   Side   `json:"head"`
	Base   Side   `json:"base"`
}

// Side is one end of a pull request. Its repository has no ID once a fork has been deleted.
type Side struct {
	Branch string     `json:"ref"`
	Commit string     `json:"sha"`
	Repo   Repository `json:"repo"`
}

// Proposal reads a pull request.
func (c *Client) Proposal(ctx context.Context, repo string, number int) (p Proposal, err error) {
	if _, err = c.Get(ctx, PullPath(repo, number), "", &p); Gone(err) {
		err = fault.Field("prompt", "%s has no pull request #%d. Check the number; it may be an issue's.", repo, number)
	}
	return p, err
}

// PullRequest is an open pull request.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"html_url"`
}

// NewPullRequest is a pull request to open.
type NewPullRequest struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Head is a branch of the repository, or owner:branch for one in a fork.
	Head string `json:"head"`
	Base string `json:"base"`
}

// FindPullRequest returns the open pull request from head, which is a branch or owner:branch, or nil.
func (c *Client) FindPullRequest(ctx context.Context, repo, head string) (*PullRequest, error) {
	// The filter needs the owner's present name.
	current, err := c.Repository(ctx, repo)
	if err != nil {
		return nil, err
	}
	return c.openPullRequest(ctx, current.Name, head)
}

func (c *Client) openPullRequest(ctx context.Context, repo, head string) (*PullRequest, error) {
	// GitHub ignores a head that has no owner, and lists every pull request.
	if !strings.Contains(head, ":") {
		owner, _, _ := strings.Cut(repo, "/")
		head = owner + ":" + head
	}
	var open []PullRequest
	_, err := c.Get(ctx, RepoPath(repo)+"/pulls?state=open&head="+url.QueryEscape(head), "", &open)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	return &open[0], nil
}

// CreatePullRequest opens a pull request, or returns the one that is already open from the same head.
func (c *Client) CreatePullRequest(ctx context.Context, repo string, draft NewPullRequest) (*PullRequest, error) {
	// A write to a former name may be redirected in a way that cannot be followed.
	current, err := c.Repository(ctx, repo)
	if err != nil {
		return nil, err
	}
	if open, err := c.openPullRequest(ctx, current.Name, draft.Head); open != nil || err != nil {
		return open, err
	}
	var created PullRequest
	err = c.write(ctx, http.MethodPost, RepoPath(current.Name)+"/pulls", draft, &created)
	if err == nil {
		return &created, nil
	}
	// Someone may have opened it in between, or only the answer was lost.
	if open, _ := c.openPullRequest(ctx, current.Name, draft.Head); open != nil {
		return open, nil
	}
	return nil, err
}

package github

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// Repository is what Switchboard needs to know of one.
type Repository struct {
	// ID stays the same across a rename.
	ID            int64  `json:"id"`
	Name          string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

// Workflow is a GitHub Actions workflow.
type Workflow struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Path string `json:"path"`
}

// File is the workflow's file name, such as "test.yml".
func (w Workflow) File() string {
	// A run's path may end in the ref that it ran from.
	file, _, _ := strings.Cut(w.Path, "@")
	return path.Base(file)
}

// WorkflowPage is one page of a repository's workflows.
type WorkflowPage struct {
	Workflows []Workflow `json:"workflows"`
}

// WorkflowList is the address of the workflows, below a repository's.
const WorkflowList = "/actions/workflows?per_page=100"

// RepoPath is the address of the repository named owner/name.
func RepoPath(repo string) string {
	owner, name, _ := strings.Cut(repo, "/")
	return "repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name)
}

// tagged is a repository as GitHub last gave it.
type tagged struct {
	Repository
	etag string
}

// Reread is Repository for a caller who keeps a copy and its ETag, and returns both as they now are. The
// ETag changes with every issue and push, so callers share the newest, and one of them pays for a change.
func (c *Client) Reread(ctx context.Context, repo string, kept Repository, etag string) (Repository, string, error) {
	if last, ok := c.repositories.Load(repo); ok {
		newest := last.(tagged) //nolint:forcetypeassert // nothing else is stored
		kept, etag = newest.Repository, newest.etag
	}
	answer, err := c.Get(ctx, RepoPath(repo), etag, &kept)
	if err == nil {
		c.repositories.Store(repo, tagged{kept, answer.ETag})
	}
	return kept, answer.ETag, err
}

// Repository reads the repository named owner/name, under its present name if it was renamed.
func (c *Client) Repository(ctx context.Context, repo string) (Repository, error) {
	var found Repository
	_, err := c.Get(ctx, RepoPath(repo), "", &found)
	return found, err
}

// Workflows lists a repository's workflows.
func (c *Client) Workflows(ctx context.Context, repo string) ([]Workflow, error) {
	var all []Workflow
	err := Walk(ctx, c, RepoPath(repo)+WorkflowList, func(page WorkflowPage) bool {
		all = append(all, page.Workflows...)
		return true
	})
	return all, err
}

// CollaboratorCount counts a repository's collaborators. GitHub tells only accounts that can push.
func (c *Client) CollaboratorCount(ctx context.Context, repo string) (count int, known bool, err error) {
	err = Walk(ctx, c, RepoPath(repo)+"/collaborators?per_page=100", func(page []struct{}) bool {
		count += len(page)
		return true
	})
	if Refused(err, http.StatusForbidden) {
		return 0, false, nil
	}
	return count, err == nil, err
}

// CanPush reports whether a login has write access. It is false when GitHub refuses to say.
func (c *Client) CanPush(ctx context.Context, repo, login string) (bool, error) {
	var access struct{ Permission string }
	_, err := c.Get(ctx, RepoPath(repo)+"/collaborators/"+url.PathEscape(login)+"/permission", "", &access)
	if Refused(err, http.StatusForbidden, http.StatusNotFound) {
		return false, nil
	}
	// On a public repository everyone has "read".
	return access.Permission == "write" || access.Permission == "admin", err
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

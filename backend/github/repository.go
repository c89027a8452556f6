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

// Label finds one of a repository's labels, in any letter case.
func (c *Client) Label(ctx context.Context, repo, name string) (label Label, err error) {
	_, err = c.Get(ctx, RepoPath(repo)+"/labels/"+url.PathEscape(name), "", &label)
	return label, err
}

// Labels lists the names of a repository's labels.
func (c *Client) Labels(ctx context.Context, repo string) (names []string, err error) {
	err = Walk(ctx, c, RepoPath(repo)+"/labels?per_page=100", func(page []Label) bool {
		for _, label := range page {
			names = append(names, label.Name)
		}
		return true
	})
	return names, err
}

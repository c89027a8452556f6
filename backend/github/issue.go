package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// User is an account. One that was deleted has no login.
type User struct {
	Login string `json:"login"`
}

// Label is one of a repository's labels.
type Label struct {
	NodeID string `json:"node_id"`
	Name   string `json:"name"`
}

// Issue is an issue as it stands.
type Issue struct {
	NodeID    string  `json:"node_id"`
	Number    int     `json:"number"`
	State     string  `json:"state"`
	URL       string  `json:"html_url"`
	Labels    []Label `json:"labels"`
	Assignees []User  `json:"assignees"`
	// Repo is its repository's present name, and ReadAt the time of the answer on GitHub's clock.
	Repo   string    `json:"-"`
	ReadAt time.Time `json:"-"`
}

// Label finds one of the issue's labels, in any letter case.
func (i Issue) Label(name string) (Label, bool) {
	at := slices.IndexFunc(i.Labels, func(l Label) bool { return strings.EqualFold(l.Name, name) })
	if at < 0 {
		return Label{}, false
	}
	return i.Labels[at], true
}

// AssignedTo reports whether login is one of the assignees.
func (i Issue) AssignedTo(login string) bool {
	return slices.ContainsFunc(i.Assignees, func(u User) bool { return strings.EqualFold(u.Login, login) })
}

func issuePath(repo string, number int) string {
	return fmt.Sprintf("%s/issues/%d", RepoPath(repo), number)
}

// Issue reads an issue, or says in a few words why it is no longer in the repository.
func (c *Client) Issue(ctx context.Context, repo string, number int) (issue Issue, gone string, err error) {
	answer, err := c.Get(ctx, issuePath(repo, number), "", &issue)
	issue.Repo, issue.ReadAt = repo, answer.Answered
	switch {
	case Refused(err, http.StatusGone):
		return issue, "the issue was deleted", nil
	case Refused(err, http.StatusNotFound):
		// Losing access to the whole repository looks the same, and says nothing of the issue.
		if _, err := c.Repository(ctx, repo); err != nil {
			return issue, "", err
		}
		return issue, "the issue was deleted or transferred", nil
	case err != nil || !answer.Moved:
		return issue, "", err
	}
	// A rename redirects too, but takes the issue's address along with the repository's.
	current, err := c.Repository(ctx, repo)
	if issue.Repo = current.Name; err == nil && !strings.HasSuffix(issue.URL, fmt.Sprintf("/%s/issues/%d", current.Name, number)) {
		gone = "the issue was transferred to another repository"
	}
	return issue, gone, err
}

// The changes that Switchboard can make to an issue.
const (
	Labeled   = "labeled"
	Unlabeled = "unlabeled"
	Assigned  = "assigned"
)

// Change is one entry in an issue's history.
type Change struct {
	ID       int64     `json:"id"`
	Event    string    `json:"event"`
	At       time.Time `json:"created_at"`
	Actor    User      `json:"actor"`
	Label    Label     `json:"label"`
	Assignee User      `json:"assignee"`
	// Own is true once MarkOwn has found that this computer made the change.
	Own bool `json:"-"`
}

// History is an issue's changes, oldest first.
type History []Change

// History reads all of an issue's changes.
func (c *Client) History(ctx context.Context, repo string, number int) (history History, err error) {
	err = Walk(ctx, c, issuePath(repo, number)+"/events?per_page=100", func(page History) bool {
		history = append(history, page...)
		return true
	})
	slices.SortFunc(history, func(a, b Change) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return history, err
}

// End is the highest ID so far.
func (h History) End() (id int64) {
	for _, change := range h {
		id = max(id, change.ID)
	}
	return id
}

// Edit is a change that this computer asked for. GitHub does not answer with the change's ID, and the
// actor is also the user in a browser, so an edit is known by where the history ended just before it.
type Edit struct {
	After int64  `json:"after"`
	Event string `json:"event"`
	// Name is the label's, or the assignee's login.
	Name string `json:"name"`
}

// Find returns the first change that could be the edit's and is not marked as another edit's, or nil.
func (h History) Find(e Edit) *Change {
	for i, c := range h {
		if !c.Own && c.ID > e.After && c.Event == e.Event && strings.EqualFold(cmp.Or(c.Label.Name, c.Assignee.Login), e.Name) {
			return &h[i]
		}
	}
	return nil
}

// MarkOwn marks the change that each edit made.
func (h History) MarkOwn(edits []Edit) {
	for _, edit := range edits {
		if change := h.Find(edit); change != nil {
			change.Own = true
		}
	}
}

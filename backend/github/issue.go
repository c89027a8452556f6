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
	// ClosedAt is zero while it is open.
	ClosedAt time.Time `json:"closed_at"`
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

// IssuePath is the address of an issue, or of a pull request as an issue.
func IssuePath(repo string, number int) string {
	return fmt.Sprintf("%s/issues/%d", RepoPath(repo), number)
}

// Issue reads an issue, or says in a few words why it is no longer in the repository.
func (c *Client) Issue(ctx context.Context, repo string, number int) (issue Issue, gone string, err error) {
	answer, err := c.Get(ctx, IssuePath(repo, number), "", &issue)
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
	here := func(kind string) bool {
		return strings.HasSuffix(issue.URL, fmt.Sprintf("/%s/%s/%d", current.Name, kind, number))
	}
	if issue.Repo = current.Name; err == nil && !here("issues") && !here("pull") {
		gone = "the issue was transferred to another repository"
	}
	return issue, gone, err
}

// The changes that Switchboard can make to an issue.
const (
	Labeled   = "labeled"
	Unlabeled = "unlabeled"
	Assigned  = "assigned"
	Commented = "commented"
	// Moved is missing from GitHub's list of events. Its entry names neither the board nor the status.
	Moved = "project_v2_item_status_changed"
)

// Change is one entry in an issue's history.
type Change struct {
	ID       int64     `json:"id"`
	Event    string    `json:"event"`
	At       time.Time `json:"created_at"`
	Actor    User      `json:"actor"`
	Label    Label     `json:"label"`
	Assignee User      `json:"assignee"`
	Assigner User      `json:"assigner"`
	// Own is true once MarkOwn has found that this computer made the change.
	Own bool `json:"-"`
}

// By is the login of whoever made the change. For an assignment GitHub may name the assignee as the actor.
func (c Change) By() string { return cmp.Or(c.Assigner.Login, c.Actor.Login) }

// History is an issue's changes, oldest first.
type History []Change

// History reads all of an issue's changes.
func (c *Client) History(ctx context.Context, repo string, number int) (history History, err error) {
	err = Walk(ctx, c, IssuePath(repo, number)+"/events?per_page=100", func(page History) bool {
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
	// Name is the label's, the assignee's login, or what stands for the comment or the status.
	Name string `json:"name"`
	// From and Until, where set, bound the change's time on GitHub's clock. An edit that was never made then
	// cannot pass for a person's later one.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Covers reports whether a change of this kind, name and time could be the edit's.
func (e Edit) Covers(event, name string, at time.Time) bool {
	return e.Event == event && strings.EqualFold(e.Name, name) && !at.Before(e.From) && (e.Until.IsZero() || !at.After(e.Until))
}

// Find returns the first change that could be the edit's and is not marked as another edit's, or nil.
func (h History) Find(e Edit) *Change {
	for i, c := range h {
		if !c.Own && c.ID > e.After && e.Covers(c.Event, cmp.Or(c.Label.Name, c.Assignee.Login), c.At) {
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

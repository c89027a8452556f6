package issues

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

type (
	user  = github.User
	label = github.Label
)

// writing is what an issue and a comment have in common.
type writing struct {
	// Author has no login if the account was deleted.
	Author      user      `json:"user"`
	Association string    `json:"author_association"`
	Body        string    `json:"body"`
	CreatedAt   time.Time `json:"created_at"`
}

// author is "ghost" for a deleted account, as on GitHub.
func (w writing) author() string { return cmp.Or(repolist.Line(w.Author.Login), "ghost") }

type issue struct {
	writing
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	State       string    `json:"state"`
	URL         string    `json:"html_url"`
	Labels      []label   `json:"labels"`
	Assignees   []user    `json:"assignees"`
	UpdatedAt   time.Time `json:"updated_at"`
	PullRequest *struct{} `json:"pull_request"`
}

func (i issue) open() bool { return i.State == "open" }

func (i issue) assignees() (logins []string) {
	for _, u := range i.Assignees {
		logins = append(logins, repolist.Line(u.Login))
	}
	return logins
}

// version changes whenever the issue may have come to match anew. The time alone is too coarse.
func (i issue) version() string { return repolist.Digest([]any{i.UpdatedAt, i.Labels, i.Assignees}) }

// detail is an event's Detail.
type detail struct {
	Number int     `json:"number"`
	Text   writing `json:"text"`
	// Pull is true for a pull request, and Closed for a card that was closed already.
	Pull   bool `json:"pull,omitzero"`
	Closed bool `json:"closed,omitzero"`
}

func (d detail) noun() string {
	if d.Pull {
		return "pull request"
	}
	return "issue"
}

func (i issue) event(identity string, repo github.Repository) source.Event {
	title, text := repolist.Line(i.Title), i.writing
	// One character over the limit lets Context see that there was more.
	text.Body, _ = repolist.Cut(repolist.Visible(text.Body), maxCharacters+1)
	heading := fmt.Sprintf("#%d %s", i.Number, title)
	noun, hint := "Issue", "issue"
	if i.PullRequest != nil {
		noun, hint = "Pull request", "pr"
	}
	return source.Event{
		Subject:      subject(identity, i.Number),
		Title:        heading,
		Label:        fmt.Sprintf("%s #%d", noun, i.Number),
		URL:          i.URL,
		SessionTitle: heading,
		Announcement: fmt.Sprintf("%s #%d picked up", noun, i.Number),
		BranchHint:   fmt.Sprintf("%s %d %s", hint, i.Number, title),
		Base:         repo.DefaultBranch,
		Assignees:    i.assignees(),
		Fields: map[string]string{
			"title": title, "url": i.URL, "number": strconv.Itoa(i.Number),
			"author": i.author(), "branch": repo.DefaultBranch, "repo": repo.Name,
		},
		Detail: repolist.Encode(detail{Number: i.Number, Text: text, Pull: i.PullRequest != nil, Closed: !i.open()}),
	}
}

func subject(identity string, number int) string {
	return fmt.Sprintf("%s/issues/%d", identity, number)
}

// rule is a filter with "me" spelled out. An empty part asks for nothing.
type rule struct {
	label, assignee string
	// states are the state labels of a rule that has no label to add again. Taking the last one off matches anew.
	states []string
}

func resolve(ctx context.Context, client *github.Client, filter *source.IssuesFilter) (r rule, err error) {
	r = rule{label: filter.Label, assignee: filter.Assignee}
	if r.assignee == source.Me {
		r.assignee, err = client.Viewer(ctx)
	}
	return r, err
}

func (r rule) isLabel(l label) bool { return r.label != "" && strings.EqualFold(l.Name, r.label) }

func (r rule) isState(l label) bool {
	return slices.ContainsFunc(r.states, func(name string) bool { return strings.EqualFold(l.Name, name) })
}

func (r rule) isAssignee(u user) bool {
	return r.assignee != "" && strings.EqualFold(u.Login, r.assignee)
}

// mismatch says why the rule does not pick the issue, or nothing if it does.
func (r rule) mismatch(i issue) string {
	switch {
	case !i.open():
		return "the issue was closed"
	case r.label != "" && !slices.ContainsFunc(i.Labels, r.isLabel):
		return fmt.Sprintf("the %s label was removed", r.label)
	case r.assignee != "" && !slices.ContainsFunc(i.Assignees, r.isAssignee):
		return fmt.Sprintf("the issue is no longer assigned to @%s", r.assignee)
	}
	return ""
}

// list is the address of a list that holds at least the issues which the rule picks.
func (r rule) list() string {
	query := url.Values{"state": {"open"}, "sort": {"updated"}, "direction": {"desc"}, "per_page": {"100"}}
	// GitHub reads a comma as "and", and has no way to escape one.
	if r.label != "" && !strings.Contains(r.label, ",") {
		query.Set("labels", r.label)
	}
	if r.assignee != "" {
		query.Set("assignee", r.assignee)
	}
	return "/issues?" + query.Encode()
}

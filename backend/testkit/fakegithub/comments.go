package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// Comment adds a comment to an issue and returns its id.
func (r *Repo) Comment(number int, author, body string) int64 {
	defer r.change()()
	return r.comment(r.mustIssue(number), author, body).id
}

func (r *Repo) comment(i *issue, author, body string) comment {
	i.updated = r.server.now()
	m := comment{id: r.server.nextID(), at: i.updated, updated: i.updated, author: author, body: body}
	i.comments = append(i.comments, m)
	return m
}

// EditComment replaces a comment's text.
func (r *Repo) EditComment(id int64, body string) {
	defer r.change()()
	i, at := r.findComment(id)
	i.comments[at].body, i.comments[at].updated = body, r.server.now()
}

// DeleteComment deletes a comment.
func (r *Repo) DeleteComment(id int64) {
	defer r.change()()
	i, at := r.findComment(id)
	i.comments = slices.Delete(i.comments, at, at+1)
}

// Comments returns the texts of an issue's comments, oldest first.
func (r *Repo) Comments(number int) (texts []string) {
	defer r.server.lock()()
	for _, m := range r.mustIssue(number).comments {
		texts = append(texts, m.body)
	}
	return texts
}

func (r *Repo) findComment(id int64) (*issue, int) {
	for _, i := range r.issues {
		if at := slices.IndexFunc(i.comments, func(m comment) bool { return m.id == id }); at >= 0 && i.listed() {
			return i, at
		}
	}
	return nil, 0
}

func listComments(c *call, i *issue) answer {
	since, ok := c.since()
	if !ok {
		return invalidField("IssueComment", "since")
	}
	comments := slices.DeleteFunc(slices.Clone(i.comments), func(m comment) bool { return m.updated.Before(since) })
	return page(c, "", comments, func(m comment) object { return c.repo.commentJSON(i, m) })
}

func listRepoComments(c *call) answer {
	order, knownOrder := c.choice("sort", "created", "updated")
	direction, knownDirection := c.choice("direction", "asc", "desc")
	if !knownOrder || !knownDirection {
		return invalidField("IssueComment", "sort")
	}
	type entry struct {
		comment
		on *issue
	}
	var entries []entry
	for _, i := range c.repo.issues {
		for _, m := range i.comments {
			if i.listed() {
				entries = append(entries, entry{m, i})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order == "updated" && !a.updated.Equal(b.updated) {
			return a.updated.Compare(b.updated)
		}
		return cmp.Compare(a.id, b.id)
	})
	// GitHub ignores a direction that comes without a sort.
	if direction == "desc" && c.query.Has("sort") {
		slices.Reverse(entries)
	}
	return page(c, "", entries, func(e entry) object { return c.repo.commentJSON(e.on, e.comment) })
}

func getComment(c *call) answer {
	i, at := c.repo.findComment(c.number("comment_id"))
	if i == nil {
		return notFound()
	}
	return jsonAnswer(http.StatusOK, c.repo.commentJSON(i, i.comments[at]))
}

func createComment(c *call, i *issue) answer {
	var in struct{ Body string }
	switch {
	case json.NewDecoder(c.req.Body).Decode(&in) != nil:
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	case strings.TrimSpace(in.Body) == "" || utf8.RuneCountInString(in.Body) > 65536:
		return invalidField("IssueComment", "body")
	}
	clear(c.repo.tags)
	return jsonAnswer(http.StatusCreated, c.repo.commentJSON(i, c.repo.comment(i, Maintainer, in.Body)))
}

func (r *Repo) commentJSON(i *issue, m comment) object {
	return object{
		"id": m.id, "node_id": nodeID("IC", m.id), "body": m.body, "created_at": m.at, "updated_at": m.updated,
		"user": userJSON(m.author), "author_association": r.association(m.author), "performed_via_github_app": nil,
		"url": r.api("issues/comments", m.id), "issue_url": r.api("issues", i.number),
		"html_url":  fmt.Sprint(r.web("issues", i.number), "#issuecomment-", m.id),
		"reactions": reactionsJSON(r.api("issues/comments", m.id)),
	}
}

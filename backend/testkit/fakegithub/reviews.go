package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Review describes a review to submit.
type Review struct {
	// Author is Teammate unless set.
	Author string
	// State is "CHANGES_REQUESTED" unless set, or else "APPROVED" or "COMMENTED".
	State string
	Body  string
	// Association is as for an Issue.
	Association string
	Lines       []LineComment
}

// LineComment is a review's comment on a line of the diff.
type LineComment struct{ Path, Line, Body string }

type review struct {
	Review
	id     int64
	at     time.Time
	commit string
}

// Review submits a review of a pull request's head, and returns its id. It leaves the pull request's own
// updated_at alone, as GitHub may.
func (r *Repo) Review(number int, spec Review) int64 {
	heads := r.heads()
	defer r.change()()
	p := r.mustPull(number).pull
	spec.Author, spec.State = cmp.Or(spec.Author, Teammate), cmp.Or(spec.State, "CHANGES_REQUESTED")
	_, head := p.tips(heads)
	v := &review{Review: spec, id: r.server.nextID(), at: r.server.now(), commit: head}
	p.reviews = append(p.reviews, v)
	return v.id
}

// DismissReview dismisses a review, which keeps its place in the list.
func (r *Repo) DismissReview(number int, id int64) {
	defer r.change()()
	v := r.mustPull(number).pull.review(id)
	if v == nil {
		panic(misuse("pull request %d has no review %d", number, id))
	}
	v.State = "DISMISSED"
}

// OpenPull opens a pull request from a branch that exists, as anyone who can read the repository may.
func (r *Repo) OpenPull(author, head, base string) int {
	p := &pull{head: head, base: base, sha: r.Head(head)}
	defer r.change()()
	return r.open(Issue{Title: "From " + head, Author: author}, p).number
}

// Merge marks a pull request as merged. Its base branch stays where it is.
func (r *Repo) Merge(number int) {
	defer r.change()()
	i := r.mustPull(number)
	r.record(i, event{kind: "closed", actor: Maintainer})
	i.closed, i.pull.merged = i.updated, i.updated
}

func (r *Repo) mustPull(number int) *issue {
	i := r.mustIssue(number)
	if i.pull == nil {
		panic(misuse("%s has no pull request %d", r.name, number))
	}
	return i
}

func (p *pull) review(id int64) *review {
	if at := slices.IndexFunc(p.reviews, func(v *review) bool { return v.id == id }); at >= 0 {
		return p.reviews[at]
	}
	return nil
}

func onPull(serve func(*call, *issue) answer) func(*call) answer {
	return func(c *call) answer {
		i := c.repo.issue(c.number("pull_number"))
		if i == nil || i.pull == nil || !i.listed() {
			return notFound()
		}
		return serve(c, i)
	}
}

func listReviews(c *call, i *issue) answer {
	return page(c, "", i.pull.reviews, func(v *review) object {
		return c.repo.reviewJSON(i, v).with(object{"state": v.State, "submitted_at": v.at})
	})
}

func listReviewComments(c *call, i *issue) answer {
	r, v := c.repo, i.pull.review(c.number("review_id"))
	if v == nil {
		return notFound()
	}
	return page(c, "", v.Lines, func(line LineComment) object {
		id := v.id*1000 + int64(slices.Index(v.Lines, line))
		o := r.reviewJSON(i, v)
		o["_links"].(object)["self"] = object{"href": r.api("pulls/comments", id)}
		return o.with(object{
			"id": id, "node_id": nodeID("PRRC", id), "url": r.api("pulls/comments", id), "pull_request_review_id": v.id,
			"body": line.Body, "path": line.Path, "diff_hunk": "@@ -0,0 +1 @@\n+" + line.Line, "position": 1, "original_position": 1,
			"original_commit_id": v.commit, "created_at": v.at, "updated_at": v.at,
		})
	})
}

// reviewJSON is what a review and its comments have in common.
func (r *Repo) reviewJSON(i *issue, v *review) object {
	web, self := fmt.Sprint(r.web("pull", i.number), "#pullrequestreview-", v.id), r.api("pulls", i.number)
	return object{
		"id": v.id, "node_id": nodeID("PRR", v.id), "body": v.Body, "commit_id": v.commit,
		"user": userJSON(v.Author), "author_association": cmp.Or(v.Association, r.association(v.Author)),
		"html_url": web, "pull_request_url": self, "_links": object{"html": object{"href": web}, "pull_request": object{"href": self}},
	}
}

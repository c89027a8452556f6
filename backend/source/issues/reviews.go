package issues

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	reviewsPerPage = 100
	maxReviewPages = 10
	// maxReviewsRead bounds the requests for line comments that come before a round.
	maxReviewsRead = 20
	// hunkLines is how much of the diff is quoted with a line comment, which is on its last line.
	hunkLines = 4
)

type review struct {
	writing
	ID          int64     `json:"id"`
	State       string    `json:"state"`
	SubmittedAt time.Time `json:"submitted_at"`
}

type lineComment struct {
	writing
	Path string `json:"path"`
	Hunk string `json:"diff_hunk"`
}

// ChangeRequest is a collaborator's review that asks for changes, and that still stands.
type ChangeRequest struct {
	ID    int64
	Login string
	// parts are the review and the comments that its author made on the way to it, oldest first.
	parts []review
}

// Reviews follows the reviews of one pull request, and judges their authors as it does an issue's.
type Reviews struct {
	address string
	trust   trust
	pages   []github.Kept[[]review]
}

// NewReviews makes a Reviews. It sends nothing.
func NewReviews(client *github.Client, repo string, number int) *Reviews {
	return &Reviews{address: github.PullPath(repo, number) + "/reviews", trust: newTrust(client, repo)}
}

// Pages is how many requests a look takes while nothing changes.
func (r *Reviews) Pages() int { return max(len(r.pages), 1) }

// Trusted reports whether a login is gh's own or has write access.
func (r *Reviews) Trusted(ctx context.Context, login string) (bool, error) {
	me, err := r.trust.client.Viewer(ctx)
	if err != nil || strings.EqualFold(login, me) {
		return err == nil, err
	}
	return r.trust.check(ctx, writing{Author: user{Login: login}})
}

// Look returns the requests for changes that stand, oldest first.
func (r *Reviews) Look(ctx context.Context) ([]ChangeRequest, error) {
	all, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	var requests []ChangeRequest
	asked := len(r.trust.asked)
	for _, request := range standing(all) {
		by := request.parts[len(request.parts)-1].writing
		trusted := r.trust.evident(by)
		// Whoever is not asked about now has their turn at the next look.
		if len(r.trust.asked) < asked+maxQuestions {
			if trusted, err = r.trust.check(ctx, by); err != nil {
				return nil, err
			}
		}
		if trusted {
			requests = append(requests, request)
		}
	}
	return requests, nil
}

// read returns every review, or none if there are too many: the rest may hold an approval. The list is oldest
// first and a full page does not change when another follows it, so pages are asked for by number.
func (r *Reviews) read(ctx context.Context) (all []review, err error) {
	for i := range maxReviewPages {
		if i == len(r.pages) {
			r.pages = append(r.pages, github.Kept[[]review]{})
		}
		page := &r.pages[i]
		if err := page.Refresh(ctx, r.trust.client, fmt.Sprintf("%s?per_page=%d&page=%d", r.address, reviewsPerPage, i+1)); err != nil {
			return nil, err
		}
		if all = append(all, page.Value...); len(page.Value) < reviewsPerPage {
			return all, nil
		}
	}
	return nil, nil
}

// standing leaves out each request whose author has since approved, or had a review dismissed.
func standing(reviews []review) (requests []ChangeRequest) {
	// A review's place in the list is from when it was begun, which can be long before it was sent.
	slices.SortStableFunc(reviews, func(a, b review) int { return a.SubmittedAt.Compare(b.SubmittedAt) })
	remarks := map[string][]review{}
	for _, r := range reviews {
		login := r.Author.Login
		switch r.CreatedAt = r.SubmittedAt; r.State {
		case "COMMENTED":
			remarks[login] = append(remarks[login], r)
		case "CHANGES_REQUESTED":
			requests = append(requests, ChangeRequest{ID: r.ID, Login: r.author(), parts: append(remarks[login], r)})
			delete(remarks, login)
		case "APPROVED", "DISMISSED":
			requests = slices.DeleteFunc(requests, func(request ChangeRequest) bool { return request.Login == r.author() })
			delete(remarks, login)
		}
	}
	return requests
}

// Context returns the requests' text and line comments. Comments are read review by review, so nobody else's
// are ever fetched, and no number of them can crowd these out.
func (r *Reviews) Context(ctx context.Context, requests []ChangeRequest) (source.Context, error) {
	var parts []review
	// Newest first, so that a cut takes the oldest remarks and not the request itself.
	for _, request := range requests {
		parts = append(parts, request.parts...)
	}
	slices.Reverse(parts)
	t := thread{trust: r.trust}
	t.write("[Only the reviews of the collaborators who ask for changes are here, newest first.]")
	for i, part := range parts {
		if t.full() {
			break
		}
		if i == maxReviewsRead {
			t.write(fmt.Sprintf("\n\n[Cut: %s left out.]", english.Plural(len(parts)-i, "earlier review", "")))
			break
		}
		if err := r.quote(ctx, &t, part); err != nil {
			return source.Context{}, err
		}
	}
	return source.Context{Summary: english.Plural(len(requests), "review that asks", "reviews that ask") + " for changes", Text: t.context().Text}, nil
}

func (r *Reviews) quote(ctx context.Context, t *thread, part review) error {
	var comments []lineComment
	if _, err := r.trust.client.Get(ctx, fmt.Sprintf("%s/%d/comments?per_page=100", r.address, part.ID), "", &comments); err != nil && !github.Gone(err) {
		return err
	}
	var writings []writing
	if part.Body != "" {
		writings = append(writings, part.writing)
	}
	for _, comment := range comments {
		lines := strings.Split(comment.Hunk, "\n")
		lines = lines[max(0, len(lines)-hunkLines):]
		for i, line := range lines {
			lines[i] = "> " + repolist.Line(line)
		}
		comment.Body = fmt.Sprintf("In %s:\n%s\n%s", repolist.Line(comment.Path), strings.Join(lines, "\n"), comment.Body)
		writings = append(writings, comment.writing)
	}
	t.admitted = part.Author.Login
	return t.add(ctx, writings)
}

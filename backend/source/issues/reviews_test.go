package issues_test

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

type reviewed struct {
	*looks.Poll
	t       *testing.T
	number  int
	reviews *issues.Reviews
}

func pullRequest(t *testing.T) reviewed {
	p := poll(t)
	number := p.Repo.OpenIssue(fakegithub.Issue{Title: "Work", PullRequest: true})
	return reviewed{p, t, number, issues.NewReviews(p.Hub.Client(fakegithub.Host), p.Repo.Name(), number)}
}

func (p reviewed) review(review fakegithub.Review) int64 { return p.Repo.Review(p.number, review) }

func (p reviewed) stand(want ...int64) []issues.ChangeRequest {
	p.t.Helper()
	requests, err := p.reviews.Look(p.t.Context())
	require.NoError(p.t, err)
	var ids []int64
	for _, request := range requests {
		ids = append(ids, request.ID)
	}
	require.Equal(p.t, want, ids)
	return requests
}

func TestARequestForChangesStandsUntilItsAuthorApprovesOrItIsDismissed(t *testing.T) {
	p := pullRequest(t)
	p.review(fakegithub.Review{Author: fakegithub.Stranger})
	p.review(fakegithub.Review{State: "COMMENTED"})
	p.stand()
	first := p.review(fakegithub.Review{})
	p.review(fakegithub.Review{Author: fakegithub.Stranger, State: "APPROVED"})
	p.review(fakegithub.Review{State: "COMMENTED"})
	p.stand(first)
	p.review(fakegithub.Review{State: "APPROVED"})
	p.stand()
	second := p.review(fakegithub.Review{})
	p.stand(second)
	p.Repo.DismissReview(p.number, second)
	p.stand()
}

func TestAPrivateMembersReviewCountsEvenIfAskingAboutThemFailsOnce(t *testing.T) {
	p := pullRequest(t)
	id := p.review(fakegithub.Review{Association: "CONTRIBUTOR"})
	p.Server.FailNext(1, http.StatusBadGateway, fakegithub.PathEnds("/permission"))
	_, err := p.reviews.Look(t.Context())
	require.Error(t, err)
	p.stand(id)
	p.Server.ResetRequests()
	p.stand(id)
	require.Len(t, p.Server.Requests(), 1)
	require.False(t, p.Server.Requests()[0].Counted)
}

func TestAReviewBehindAFullPageIsFound(t *testing.T) {
	p := pullRequest(t)
	for range 100 {
		p.review(fakegithub.Review{Author: fakegithub.Stranger, State: "COMMENTED"})
	}
	p.stand()
	p.stand(p.review(fakegithub.Review{}))
}

func TestAReviewsContextHasItsAuthorsWordsAloneAndIsBounded(t *testing.T) {
	p := pullRequest(t)
	on := func(body string) []fakegithub.LineComment {
		return []fakegithub.LineComment{{Path: "sum.go", Line: "return a - b", Body: body}}
	}
	p.review(fakegithub.Review{State: "COMMENTED", Body: strings.Repeat("é", 40_000), Lines: on("past the cut")})
	p.review(fakegithub.Review{State: "COMMENTED", Lines: on("An earlier remark")})
	p.review(fakegithub.Review{Author: fakegithub.Stranger, State: "COMMENTED", Body: "unwanted", Lines: on("unwanted")})
	found, err := p.reviews.Context(t.Context(), p.stand(p.review(fakegithub.Review{Body: "See my comments", Lines: on("This subtracts")})))
	require.NoError(t, err)
	require.Regexp(t, `(?s)@teammate.*See my comments.*In sum.go:.*> \+return a - b\nThis subtracts.*An earlier remark.*Cut at 32,000`, found.Text)
	require.NotContains(t, found.Text, "unwanted")
	require.LessOrEqual(t, utf8.RuneCountInString(found.Text), 32_000)
}

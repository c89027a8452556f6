package github_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

func world(t *testing.T) (*looks.World, *github.Client) {
	t.Helper()
	w := looks.NewWorld(t)
	return w, w.Hub.Client(fakegithub.Host)
}

func read(ctx context.Context, c *github.Client) error {
	_, err := c.Repository(ctx, "acme/api")
	return err
}

func requireFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind)
}

func TestTheBudgetCountsAllBut304s(t *testing.T) {
	w, c := world(t)
	require.Same(t, c, w.Hub.Client("GitHub.localhost"))
	ctx, counted := github.Tally(t.Context())
	var repo github.Repository
	first, err := c.Get(ctx, "repos/acme/api", "", &repo)
	require.NoError(t, err)
	second, err := c.Get(ctx, "repos/acme/api", first.ETag, &repo)
	require.NoError(t, err)
	require.True(t, second.NotModified)
	require.Equal(t, first.ETag, second.ETag)
	require.EqualValues(t, 1, counted.Load())
	require.Equal(t, github.Budget{Counted: 1, Requests: 2, Remaining: 4999, Limit: 5000, ResetIn: time.Hour}, c.Budget())
	w.Clock.Advance(time.Minute)
	require.Equal(t, github.Budget{Counted: 1, Remaining: 4999, Limit: 5000, ResetIn: 59 * time.Minute}, c.Budget())
	w.Clock.Advance(time.Hour)
	require.Zero(t, c.Budget())
}

func TestFailuresHaveKinds(t *testing.T) {
	w, c := world(t)
	w.Server.FailNext(1, http.StatusBadGateway, fakegithub.Any)
	requireFault(t, read(t.Context(), c), fault.Unavailable, "502")
	w.Server.FailNext(1, http.StatusForbidden, fakegithub.Any)
	requireFault(t, read(t.Context(), c), fault.NeedsUser, "no access to acme/api")
	require.Zero(t, c.PausedUntil())
	w.Repo.RevokeAccess()
	requireFault(t, read(t.Context(), c), fault.NeedsUser, "acme/api was not found")
	require.NoError(t, c.Ping(t.Context()))
	w.Server.SetOffline(true)
	requireFault(t, read(t.Context(), c), fault.Offline, "cannot be reached")
	requireFault(t, c.Ping(t.Context()), fault.Offline, "cannot be reached")
}

func TestARateLimitPausesTheWholeHost(t *testing.T) {
	w, c := world(t)
	for wait, limit := range map[time.Duration]fakegithub.Limit{
		7 * time.Minute:  {For: 7 * time.Minute},
		30 * time.Second: {For: 30 * time.Second, Secondary: true, RetryAfter: true, Status: http.StatusTooManyRequests},
		time.Hour:        {Secondary: true},
	} {
		w.Server.RateLimit(limit)
		err := read(t.Context(), c)
		requireFault(t, err, fault.RateLimited, "slow down")
		require.False(t, github.Refused(err, http.StatusForbidden))
		require.Equal(t, w.Clock.Now().Add(wait), c.PausedUntil())
		w.Sent()
		requireFault(t, read(github.Urgent(t.Context()), c), fault.RateLimited, "slow down")
		require.Empty(t, w.Sent())
		w.Clock.Advance(wait)
		require.NoError(t, read(t.Context(), c))
	}
}

func TestAStartNeverQueuesBehindAPollOrADownload(t *testing.T) {
	w, c := world(t)
	held := make(chan error)
	poll := w.Server.Hold(fakegithub.Any)
	go func() { held <- read(t.Context(), c) }()
	<-poll.Arrived()
	download := w.Server.Hold(fakegithub.Any)
	go func() { held <- c.Download(github.Urgent(t.Context()), "repos/acme/api", io.Discard) }()
	<-download.Arrived()

	impatient, cancel := context.WithCancel(t.Context())
	go func() { held <- read(impatient, c) }()
	require.NoError(t, read(github.Urgent(t.Context()), c))
	cancel()
	require.ErrorIs(t, <-held, context.Canceled)
	require.Len(t, w.Sent(), 1, "the second poll waited for the first")
	poll.Release()
	download.Release()
	require.NoError(t, <-held)
	require.NoError(t, <-held)
}

// scripted answers in memory, for what the stand-in never says.
type scripted func(*http.Request) (status int, header http.Header, body string)

func (s scripted) RoundTrip(req *http.Request) (*http.Response, error) {
	status, header, body := s(req)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: req}, nil
}

func (s scripted) client(host string) *github.Client {
	return github.NewHub(github.Options{Transport: s}).Client(host)
}

func TestTheTokenStaysWithTheAPI(t *testing.T) {
	for _, elsewhere := range []string{"http://pages.github.localhost/x", "http://api.github.localhost:81/x", "http://other.localhost/x"} {
		header, status, downloads := http.Header{}, 0, 0
		c := scripted(func(req *http.Request) (int, http.Header, string) {
			if req.URL.String() != elsewhere {
				return status, header, "{}"
			}
			require.Empty(t, req.Header.Get("Authorization"))
			downloads++
			return http.StatusOK, nil, ""
		}).client(fakegithub.Host)

		status, header = http.StatusOK, http.Header{"Link": {"<" + elsewhere + `>; rel="next"`}}
		_, err := c.Workflows(t.Context(), "acme/api")
		requireFault(t, err, fault.Unavailable, "outside its API")
		status, header = http.StatusMovedPermanently, http.Header{"Location": {elsewhere}}
		requireFault(t, read(t.Context(), c), fault.NeedsUser, "not safe to follow")
		status = http.StatusFound
		require.NoError(t, c.Download(t.Context(), "log", io.Discard))
		require.Equal(t, 1, downloads)
	}
}

func TestARedirectCannotTurnAWriteIntoARead(t *testing.T) {
	c := scripted(func(req *http.Request) (int, http.Header, string) {
		switch {
		case req.Method == http.MethodPost:
			return http.StatusMovedPermanently, http.Header{"Location": {"/repositories/1"}}, ""
		case strings.HasSuffix(req.URL.Path, "/pulls"):
			return http.StatusOK, nil, "[]"
		}
		return http.StatusOK, nil, `{"full_name": "acme/api"}`
	}).client(fakegithub.Host)
	_, err := c.CreatePullRequest(t.Context(), "acme/api", github.NewPullRequest{Head: "fix"})
	requireFault(t, err, fault.NeedsUser, "not safe to follow")
}

func TestEachKindOfHostHasItsAddress(t *testing.T) {
	t.Setenv("GH_ENTERPRISE_TOKEN", "made-up-enterprise")
	for host, want := range map[string]string{
		"github.com":    "https://api.github.com/repos/acme/api token " + fakegithub.Token,
		"acme.ghe.com":  "https://api.acme.ghe.com/repos/acme/api token " + fakegithub.Token,
		"git.acme.test": "https://git.acme.test/api/v3/repos/acme/api token made-up-enterprise",
	} {
		var got string
		c := scripted(func(req *http.Request) (int, http.Header, string) {
			got = req.URL.String() + " " + req.Header.Get("Authorization")
			return http.StatusOK, nil, "<html>Sign in to this network</html>"
		}).client(host)
		requireFault(t, read(t.Context(), c), fault.Unavailable, "cannot read")
		require.Equal(t, want, got)
	}
}

func TestRepositoryDetails(t *testing.T) {
	w, c := world(t)
	for i := range 101 {
		w.Repo.AddWorkflow("check" + strings.Repeat("s", i))
	}
	workflows, err := c.Workflows(t.Context(), "acme/api")
	require.NoError(t, err)
	require.Len(t, workflows, 101)
	require.Equal(t, "check.yml", workflows[0].File())

	count, known, err := c.CollaboratorCount(t.Context(), "acme/api")
	require.Equal(t, []any{2, true, nil}, []any{count, known, err})
	w.Repo.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	count, known, err = c.CollaboratorCount(t.Context(), "acme/api")
	require.Equal(t, []any{0, false, nil}, []any{count, known, err})
}

func TestAPullRequestIsOpenedOnce(t *testing.T) {
	w, c := world(t)
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Unrelated", PullRequest: true})
	w.Repo.Commit("fix/order+1", map[string]string{"file": "fixed"})
	w.Repo.Rename("other/core")
	draft := github.NewPullRequest{Title: "Keep the order", Head: "fix/order+1", Base: "main"}
	none, err := c.FindPullRequest(t.Context(), "acme/api", draft.Head)
	require.NoError(t, err)
	require.Nil(t, none)

	gate := w.Server.Hold(func(r fakegithub.Request) bool { return r.Method == http.MethodPost })
	overtaken := make(chan *github.PullRequest)
	go func() {
		pull, _ := c.CreatePullRequest(t.Context(), "acme/api", draft)
		overtaken <- pull
	}()
	<-gate.Arrived()
	w.Restart()
	for range 2 {
		pull, err := w.Hub.Client(fakegithub.Host).CreatePullRequest(t.Context(), "acme/api", draft)
		require.NoError(t, err)
		require.Equal(t, &github.PullRequest{Number: 2, URL: w.Repo.Pulls()[1].URL}, pull)
	}
	gate.Release()
	require.Equal(t, &github.PullRequest{Number: 2, URL: w.Repo.Pulls()[1].URL}, <-overtaken)
	require.Len(t, w.Repo.Pulls(), 2)

	w.Clock.Advance(2 * time.Second)
	draft.Head = "never-pushed"
	_, err = c.CreatePullRequest(t.Context(), "acme/api", draft)
	requireFault(t, err, fault.Invalid, "head")
}

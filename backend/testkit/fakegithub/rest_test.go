package fakegithub

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestConditionalRequests(t *testing.T) {
	s := newScene(t)
	const issues = acme + "/issues"
	first := s.get(200, issues)
	tag := first.header.Get("ETag")
	require.Regexp(t, `^W/"\w+"$`, tag)
	require.Contains(t, first.header.Get("Cache-Control"), "private, max-age=60")
	require.Equal(t, "Mon, 04 Mar 2030 12:00:00 GMT", first.header.Get("Date"))

	idle := s.get(304, issues, "If-None-Match", tag)
	require.Equal(t, tag, "W/"+idle.header.Get("ETag"))
	require.Equal(t, "4999", idle.header.Get("X-Ratelimit-Remaining"))
	log := s.Requests()
	require.Equal(t, []bool{true, false}, []bool{log[0].Counted, log[1].Counted})
	require.Equal(t, Request{Time: s.clock.Now(), Kind: REST, Method: "GET", Path: issues, Query: map[string][]string{}, Status: 304}, log[1])
	s.ResetRequests()
	require.Empty(t, s.Requests())

	s.AcceptToken("second")
	s.get(200, issues, "If-None-Match", tag, "Authorization", "Bearer second")
	s.get(200, issues+"?per_page=30", "If-None-Match", tag)
	s.repo.StartRun(Run{})
	s.get(304, issues, "If-None-Match", tag)
	s.repo.OpenIssue(Issue{Title: "New"})
	s.get(200, issues, "If-None-Match", tag)

	tag = s.get(200, acme+"/branches/main").header.Get("ETag")
	sha := s.repo.Commit("main", nil)
	require.Contains(t, s.get(200, acme+"/branches/main", "If-None-Match", tag).body, sha)
}

func TestPaging(t *testing.T) {
	s := newScene(t)
	for i := range 101 {
		s.repo.AddLabel(fmt.Sprintf("%03d", i))
	}
	require.Len(t, strings.Fields(s.pick(acme+"/labels", "name")), 30)
	require.Len(t, strings.Fields(s.pick(acme+"/labels?per_page=500", "name")), 100)
	next := regexp.MustCompile(`<([^>]+)>; rel="next"`).FindStringSubmatch(s.get(200, acme+"/labels?per_page=100").header.Get("Link"))[1]
	require.Equal(t, fmt.Sprint(APIURL, "/repositories/", s.repo.ID(), "/labels?page=2&per_page=100"), next)
	require.Equal(t, "100", s.pick(next, "name"))
	require.NotContains(t, s.get(200, next).header.Get("Link"), "next")
	require.JSONEq(t, "[]", s.get(200, acme+"/labels?page=9").body)
}

func TestRenameAndDefaultBranch(t *testing.T) {
	s := newScene(t)
	s.repo.Rename("acme/service")
	s.repo.SetDefaultBranch("trunk")
	stable := fmt.Sprint(APIURL, "/repositories/", s.repo.ID())
	require.Equal(t, stable+"/issues?state=all", s.get(301, acme+"/issues?state=all").header.Get("Location"))
	require.Equal(t, stable+"/pulls", s.do(307, "POST", acme+"/pulls", "{}").header.Get("Location"))
	require.Equal(t, "acme/service", s.pick(stable, "full_name"))
	require.Equal(t, "trunk", s.pick("/repos/ACME/Service", "default_branch"))
	require.Contains(t, succeed(t, s.Server, t.TempDir(), "git", "ls-remote", "--symref", webURL+"/acme/api"), "ref: refs/heads/trunk\tHEAD")
}

func TestIssueFilters(t *testing.T) {
	s := newScene(t)
	r := s.repo
	for _, issue := range []Issue{
		{Labels: []string{"Bug", "p1"}, Assignees: []string{Maintainer}},
		{Labels: []string{"bug"}, Author: Stranger},
		{PullRequest: true, Author: Teammate},
		{Association: "CONTRIBUTOR"},
	} {
		r.OpenIssue(issue)
		s.clock.Advance(time.Second)
	}
	r.CloseIssue(4)
	s.clock.Advance(time.Second)
	r.Comment(2, Teammate, "Seen")
	for query, want := range map[string]string{
		"": "3 2 1", "state=closed": "4", "state=all&sort=updated": "2 4 3 1", "direction=asc": "1 2 3", "sort=comments": "2 3 1",
		"labels=BUG": "2 1", "labels=bug,p1": "1", "assignee=none": "3 2", "assignee=*": "1", "assignee=teammate": "",
		"creator=stranger": "2", "since=2030-03-04T12:00:02Z": "3 2",
	} {
		require.Equal(t, want, s.pick(acme+"/issues?"+query, "number"), query)
	}
	require.Equal(t, "CONTRIBUTOR COLLABORATOR NONE MEMBER", s.pick(acme+"/issues?state=all", "author_association"))
	require.Equal(t, r.Pulls()[0].URL, s.pick(acme+"/issues", "pull_request.html_url"))
	require.Equal(t, "2030-03-04T12:00:05Z", s.pick(acme+"/issues/2", "updated_at"))
	require.Equal(t, "Seen", s.pick(acme+"/issues/2/comments", "body"))
	require.Empty(t, s.pick(acme+"/issues/2/comments?since=2030-03-04T12:00:06Z", "body"))
}

func TestIssueHistory(t *testing.T) {
	s := newScene(t)
	r := s.repo
	n := r.OpenIssue(Issue{Title: "Broken", Author: Stranger, Labels: []string{"bug"}})
	r.Label(n, "BUG")
	r.Unlabel(n, "bug")
	r.LabelAs(Teammate, n, "bug")
	require.Equal(t, "labeled unlabeled labeled", s.pick(acme+"/issues/1/events", "event"))
	require.Equal(t, "stranger maintainer teammate", s.pick(acme+"/issues/1/events", "actor.login"))
	r.AssignAs(Teammate, n, Maintainer)
	require.Equal(t, Teammate, s.pick(acme+"/issues/1/events", "assigner.login"))
	require.Equal(t, "stranger maintainer teammate maintainer", s.pick(acme+"/issues/1/events", "actor.login"))

	r.TransferIssue(n, s.AddRepo("acme/web"))
	require.Equal(t, "Broken", s.pick(s.get(301, acme+"/issues/1").header.Get("Location"), "title"))
	require.Empty(t, s.pick(acme+"/issues?state=all", "number"))
	s.get(404, acme+"/issues/2")
	require.Panics(t, func() { r.Label(n, "bug") })
}

func TestPermissions(t *testing.T) {
	s := newScene(t)
	for login, want := range map[string]string{Maintainer: "admin", Teammate: "write", Stranger: "read"} {
		require.Equal(t, want, s.pick(acme+"/collaborators/"+login+"/permission", "permission"))
	}
	require.Equal(t, "maintainer teammate", s.pick(acme+"/collaborators", "login"))
	require.Equal(t, "maintainer", s.pick(acme+"/collaborators?permission=admin", "login"))
	s.repo.SetPermission(Maintainer, Read)
	s.get(403, acme+"/collaborators")
	s.get(403, acme+"/collaborators/teammate/permission")
}

func TestCreatingPulls(t *testing.T) {
	s := newScene(t)
	s.repo.Commit("fix", map[string]string{"fix.txt": "one\ntwo\n"})
	s.repo.Commit("other", nil)
	require.Contains(t, s.do(422, "POST", acme+"/pulls", pullBody("missing")).body, `"field":"head"`)
	require.Contains(t, s.do(422, "POST", acme+"/pulls", pullBody("main")).body, "No commits between main and main")
	tag := s.get(200, acme+"/pulls").header.Get("ETag")
	s.do(201, "POST", acme+"/pulls", pullBody("acme:fix"))
	s.get(200, acme+"/pulls", "If-None-Match", tag)
	require.Contains(t, s.do(422, "POST", acme+"/pulls", pullBody("fix")).body, "A pull request already exists for acme:fix.")
	require.Equal(t, "2", s.pick(acme+"/pulls/1", "additions"))

	s.repo.CloseIssue(1)
	s.do(201, "POST", acme+"/pulls", pullBody("fix"))
	s.do(201, "POST", acme+"/pulls", pullBody("other"))
	for query, want := range map[string]string{"head=acme:fix": "2", "head=acme:fix&state=all": "2 1", "head=fix": "3 2", "base=fix": ""} {
		require.Equal(t, want, s.pick(acme+"/pulls?"+query, "number"), query)
	}
}

func TestUnexpectedRequestsAreProblems(t *testing.T) {
	s := newScene(t)
	for target, status := range map[string]int{
		"/graphql": 404, acme + "/issues/labels": 404, acme + "/actions/runs?sort=updated": 400,
		acme + "/actions/runs?status=startup_failure": 400, webURL + "/acme/api/issues": 404, "http://elsewhere.localhost/": 502,
	} {
		s.get(status, target)
		require.Len(t, s.takeProblems(), 1, target)
	}
	_, err := s.try("GET", "https://elsewhere.localhost/", "")
	require.Error(t, err)
	require.Contains(t, s.takeProblems()[0], "CONNECT elsewhere.localhost:443")
}

// watchedTest keeps the errors that would fail a test.
type watchedTest struct {
	testing.TB
	errors []string
}

func (w *watchedTest) Errorf(format string, args ...any) {
	w.errors = append(w.errors, fmt.Sprintf(format, args...))
}

func TestAProblemFailsTheTest(t *testing.T) {
	watched := &watchedTest{}
	t.Run("careless", func(t *testing.T) {
		watched.TB = t
		(&scene{Server: Start(watched), t: t}).get(404, "/notifications")
	})
	require.Len(t, watched.errors, 1)
	require.Contains(t, watched.errors[0], "/notifications")
}

func FuzzFindRoute(f *testing.F) {
	for _, path := range []string{"", "/", "/user/", acme, acme + "/branches/a%2Fb/c", "/repositories/1/issues/2", "/repos/%/x"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if rt, params := findRoute("GET", path); rt != nil {
			require.GreaterOrEqual(t, strings.Count(path, "/"), strings.Count(rt.path, "/")-1)
			for _, value := range params {
				require.NotEmpty(t, value)
			}
		}
	})
}

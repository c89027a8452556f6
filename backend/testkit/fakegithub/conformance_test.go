package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryRouteConforms(t *testing.T) {
	s := newScene(t)
	r := s.repo

	full := r.OpenIssue(Issue{Title: "Full", Body: "Text", Author: Teammate, Labels: []string{"bug", "a/b é?"}, Assignees: []string{Maintainer}})
	r.Unlabel(full, "bug")
	r.LabelAs("triage[bot]", full, "bug")
	r.Assign(full, Teammate)
	r.Unassign(full, Teammate)
	said := r.Comment(full, Stranger, "Me too")
	s.AddBoard("acme", "Roadmap", "Todo").Move(r, full, "Todo")
	s.AddBoard(Teammate, "Chores")
	r.CloseIssue(full)
	r.Reopen(full)
	r.CloseIssue(r.OpenIssue(Issue{Title: "Bare", Author: Stranger}))
	pull := r.OpenIssue(Issue{Title: "Pull", PullRequest: true, Labels: []string{"bug"}, Assignees: []string{Teammate}})
	r.CloseIssue(r.OpenIssue(Issue{Title: "Closed pull", PullRequest: true}))
	fork := r.OpenIssue(Issue{Title: "Fork", PullRequest: true, Fork: true, Author: Stranger})
	s.get(200, fmt.Sprint(acme, "/pulls/", fork))
	review := r.Review(pull, Review{Body: "Not yet", Lines: []LineComment{{Path: "a.txt", Line: "a", Body: "Why?"}}})
	r.DismissReview(pull, r.Review(pull, Review{Author: Stranger}))
	r.Merge(pull)
	deleted, moved := r.OpenIssue(Issue{Title: "Deleted"}), r.OpenIssue(Issue{Title: "Moved"})
	r.DeleteIssue(deleted)
	r.TransferIssue(moved, s.AddRepo("maintainer/notes"))

	failed := r.FailRun(Run{}, "boom")
	r.Rerun(failed)
	r.StartRun(Run{Fork: true, Workflow: "Nightly build"})
	r.StartRun(Run{Branch: r.Pulls()[0].Head, Event: "pull_request"})
	r.StartRun(Run{SHA: strings.Repeat("a", 40)})
	for _, conclusion := range conclusions {
		id := r.StartRun(Run{})
		r.FinishRun(id, conclusion, "")
		s.get(200, fmt.Sprint(acme, "/actions/runs/", id, "/jobs"))
	}
	r.Commit("fix/it", map[string]string{"fix.txt": "fixed\n"})
	job, _, _ := strings.Cut(s.pick(fmt.Sprint(acme, "/actions/runs/", failed, "/jobs"), "jobs.id"), " ")

	fill := strings.NewReplacer(
		"{owner}", "acme", "{repo}", "api", "{username}", Teammate, "{name}", "bug", "{branch}", "fix/it", "{workflow_id}", "ci.yml",
		"{run_id}", fmt.Sprint(failed), "{attempt_number}", "1", "{job_id}", job, "{org}", "acme", "{project_number}", "1", "{comment_id}", fmt.Sprint(said),
		"{issue_number}", fmt.Sprint(full), "{pull_number}", fmt.Sprint(pull), "{review_id}", fmt.Sprint(review))
	// everyRoute asks each route under prefix, and wants status from it.
	everyRoute := func(prefix string, status func(*route) int, headers ...string) {
		for _, rt := range routes {
			if strings.HasPrefix(rt.path, prefix) {
				body := cmp.Or(map[string]string{"labels": `{"name":"new"}`, "comments": `{"body":"Seen"}`, "assignees": `{"assignees":["teammate"]}`}[path.Base(rt.path)], pullBody("fix/it"))
				s.do(status(rt), rt.method, fill.Replace(rt.path), body, headers...)
			}
		}
	}
	always := func(status int) func(*route) int { return func(*route) int { return status } }
	success := func(rt *route) int {
		op, err := operation(rt)
		require.NoError(t, err)
		for _, status := range []int{200, 201} {
			if op.Responses.Status(status) != nil {
				return status
			}
		}
		return http.StatusFound
	}

	everyRoute("", success)
	for _, path := range []string{"/issues?state=all", "/pulls?state=all", "/collaborators/stranger/permission", "/branches/main", "/issues/3"} {
		s.get(200, acme+path)
	}
	s.get(200, "/repos/maintainer/notes/issues/1/events")
	s.get(200, "/repos/maintainer/notes/actions/runs")
	for _, tail := range []string{"", "/events", "/comments"} {
		s.get(410, fmt.Sprint(acme, "/issues/", deleted, tail))
		s.get(301, fmt.Sprint(acme, "/issues/", moved, tail))
	}
	s.get(422, acme+"/issues?state=ajar")
	s.get(422, acme+"/pulls?direction=up")
	s.do(422, "POST", acme+"/pulls", pullBody("fix/it"))
	s.do(422, "POST", acme+"/labels", `{"name":"NEW"}`)
	s.do(404, "DELETE", fill.Replace(repoPath+"/issues/{issue_number}/labels/bug"), "")
	s.do(400, "POST", acme+"/pulls", "{")
	r.ExpireLogs(failed)
	s.get(410, acme+"/actions/jobs/"+job+"/logs")

	everyRoute("", always(401), "Authorization", "token wrong")
	s.RateLimit(Limit{})
	everyRoute("", always(403))
	s.RateLimit(Limit{Secondary: true, Status: 429})
	everyRoute("", always(429))
	s.LiftRateLimit()
	r.Rename("acme/service")
	everyRoute(repoPath, func(rt *route) int { return map[string]int{"GET": 301, "POST": 307, "DELETE": 307}[rt.method] })
	r.RevokeAccess()
	everyRoute(repoPath, always(404))

	defer s.lock()()
	for _, rt := range routes {
		require.True(t, s.seen[rt][success(rt)], "%s %s was not covered", rt.method, rt.path)
	}
}

func TestOnlyDocumentedParametersAreServed(t *testing.T) {
	for _, rt := range routes {
		op, err := operation(rt)
		require.NoError(t, err)
		for name := range strings.FieldsSeq(rt.query) {
			require.NotNil(t, op.Parameters.GetByInAndName("query", name), "%s has no %s", rt.path, name)
		}
	}
}

func TestAnAnswerThatBreaksTheSchemaIsCaught(t *testing.T) {
	rt, _ := findRoute("GET", acme+"/labels")
	good := func() object { return (&Repo{name: "acme/api"}).labelJSON(label{id: 1, name: "bug"}) }
	require.NoError(t, conform(rt, jsonAnswer(200, []object{good()})))

	missing := good()
	delete(missing, "color")
	for _, bad := range []object{missing, good().with(object{"id": "1"}), good().with(object{"name": nil}), good().with(object{"archived_at": "today"})} {
		require.Error(t, conform(rt, jsonAnswer(200, []object{bad})))
	}
	require.Error(t, conform(rt, jsonAnswer(201, []object{good()})))
}

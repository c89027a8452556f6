package fakegithub

import (
	"net/url"
	"strings"
)

// route is one operation of GitHub's REST description.
type route struct {
	method string
	path   string // As the description spells it.
	query  string // The parameters served. Any other is unexpected, since ignoring it would give a wrong answer.
	serve  func(*call) answer
}

const (
	repoPath   = "/repos/{owner}/{repo}"
	paging     = "per_page page"
	runFilters = "actor branch event status created head_sha check_suite_id"
	runsQuery  = paging + " exclude_pull_requests " + runFilters
)

var routes = []*route{
	{method: "GET", path: "/user", serve: getUser},
	{method: "GET", path: "/orgs/{org}/projectsV2/{project_number}", serve: getBoard},
	{method: "GET", path: "/users/{username}/projectsV2/{project_number}", serve: getBoard},
	{method: "GET", path: repoPath, serve: getRepo},
	{method: "GET", path: repoPath + "/collaborators", query: paging + " affiliation permission", serve: listCollaborators},
	{method: "GET", path: repoPath + "/collaborators/{username}/permission", serve: getPermission},
	{method: "GET", path: repoPath + "/labels", query: paging, serve: listLabels},
	{method: "POST", path: repoPath + "/labels", serve: createLabel},
	{method: "GET", path: repoPath + "/labels/{name}", serve: getLabel},
	{method: "GET", path: repoPath + "/branches/{branch}", serve: getBranch},
	{method: "GET", path: repoPath + "/actions/workflows", query: paging, serve: listWorkflows},
	{method: "GET", path: repoPath + "/actions/workflows/{workflow_id}/runs", query: runsQuery, serve: listWorkflowRuns},
	{method: "GET", path: repoPath + "/actions/runs", query: runsQuery, serve: listRuns},
	{method: "GET", path: repoPath + "/actions/runs/{run_id}", query: "exclude_pull_requests", serve: getRun},
	{method: "GET", path: repoPath + "/actions/runs/{run_id}/jobs", query: paging + " filter", serve: listJobs},
	{method: "GET", path: repoPath + "/actions/runs/{run_id}/attempts/{attempt_number}/jobs", query: paging, serve: listJobs},
	{method: "GET", path: repoPath + "/actions/jobs/{job_id}/logs", serve: getJobLog},
	{method: "GET", path: repoPath + "/issues", query: paging + " state labels assignee creator sort direction since", serve: listIssues},
	{method: "GET", path: repoPath + "/issues/events", query: paging, serve: listRepoEvents},
	{method: "GET", path: repoPath + "/issues/comments", query: paging + " sort direction", serve: listRepoComments},
	{method: "GET", path: repoPath + "/issues/comments/{comment_id}", serve: getComment},
	{method: "POST", path: repoPath + "/issues/{issue_number}/comments", serve: onIssue(createComment)},
	{method: "GET", path: repoPath + "/issues/{issue_number}", serve: onIssue(getIssue)},
	{method: "GET", path: repoPath + "/issues/{issue_number}/events", query: paging, serve: onIssue(listEvents)},
	{method: "GET", path: repoPath + "/issues/{issue_number}/comments", query: paging + " since", serve: onIssue(listComments)},
	{method: "DELETE", path: repoPath + "/issues/{issue_number}/labels/{name}", serve: onIssue(removeLabel)},
	{method: "POST", path: repoPath + "/issues/{issue_number}/assignees", serve: onIssue(addAssignees)},
	{method: "GET", path: repoPath + "/pulls", query: paging + " state head base sort direction", serve: listPulls},
	{method: "POST", path: repoPath + "/pulls", serve: createPull},
	{method: "GET", path: repoPath + "/pulls/{pull_number}", serve: onPull(getPull)},
	{method: "GET", path: repoPath + "/pulls/{pull_number}/reviews", query: paging, serve: onPull(listReviews)},
	{method: "GET", path: repoPath + "/pulls/{pull_number}/reviews/{review_id}/comments", query: paging, serve: onPull(listReviewComments)},
}

// findRoute returns the route for an escaped path, and the values of its placeholders.
func findRoute(method, path string) (*route, map[string]string) {
	for _, rt := range routes {
		for _, pattern := range []string{rt.path, strings.Replace(rt.path, repoPath, "/repositories/{repository_id}", 1)} {
			if params, ok := matchPath(pattern, path); ok && rt.method == method {
				return rt, params
			}
		}
	}
	return nil, nil
}

func matchPath(pattern, path string) (map[string]string, bool) {
	params := map[string]string{}
	for want := range strings.SplitSeq(pattern[1:], "/") {
		rest, ok := strings.CutPrefix(path, "/")
		got, _, _ := strings.Cut(rest, "/")
		if want == "{branch}" { // GitHub takes a branch's slashes unescaped too.
			got = rest
		}
		value, err := url.PathUnescape(got)
		name, placeholder := strings.CutPrefix(want, "{")
		switch {
		case !ok || err != nil || got == "" || !placeholder && got != want:
			return nil, false
		// Otherwise a list below /issues that is not served would pass for an issue that does not exist.
		case strings.HasSuffix(want, "_number}") && strings.Trim(got, "0123456789") != "":
			return nil, false
		case placeholder:
			params[strings.TrimSuffix(name, "}")] = value
		}
		path = rest[len(got):]
	}
	return params, path == ""
}

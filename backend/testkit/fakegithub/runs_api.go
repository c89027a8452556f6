package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	workflowDir = ".github/workflows/"
	// filteredRunsCap is the most that a filtered list of runs holds.
	filteredRunsCap = 1000
)

// runStatuses is what the status filter takes. It lacks startup_failure, as GitHub's does.
var runStatuses = strings.Fields(`completed in_progress queued requested waiting pending
	success failure timed_out cancelled skipped neutral stale action_required`)

func listWorkflows(c *call) answer {
	r := c.repo
	return page(c, "workflows", r.workflows, func(w *workflow) object {
		return object{
			"id": w.id, "node_id": nodeID("W", w.id), "name": w.name, "path": workflowDir + w.file, "state": "active",
			"created_at": w.created, "updated_at": w.created, "url": r.api("actions/workflows", w.id),
			"html_url": r.web("blob", r.defaultBranch, workflowDir+w.file), "badge_url": r.web("actions/workflows", w.file, "badge.svg"),
		}
	})
}

func listRuns(c *call) answer { return c.pageOfRuns(nil) }

func listWorkflowRuns(c *call) answer {
	for _, w := range c.repo.workflows {
		if w.id == c.number("workflow_id") || w.file == c.params["workflow_id"] {
			return c.pageOfRuns(w)
		}
	}
	return notFound()
}

func (c *call) pageOfRuns(only *workflow) answer {
	from, before, ok := parseCreated(c.query.Get("created"))
	if !ok || !c.allows("status", runStatuses...) {
		return c.unexpected("GitHub documents no such created or status filter")
	}
	var runs []*run
	for _, n := range slices.Backward(c.repo.runs) {
		conclusion := n.latest().conclusion
		if !n.Hidden && (only == nil || only == n.workflow) && !n.created.Before(from) && n.created.Before(before) &&
			c.allows("actor", n.actor()) && c.allows("branch", n.Branch) && c.allows("event", n.Event) &&
			c.allows("status", statusOf(conclusion), conclusion) &&
			c.allows("head_sha", n.commit.sha) && c.allows("check_suite_id", fmt.Sprint(n.suiteID)) {
			runs = append(runs, n)
		}
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return b.created.Compare(a.created) })
	if slices.ContainsFunc(strings.Fields(runFilters), c.query.Has) {
		runs = runs[:min(len(runs), filteredRunsCap)]
	}
	return page(c, "workflow_runs", runs, c.runJSON)
}

// parseCreated turns GitHub's search syntax for dates into the interval [from, before).
func parseCreated(filter string) (from, before time.Time, ok bool) {
	never := time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	// A day stands for all of its seconds.
	span := func(text string) (start, end time.Time, ok bool) {
		if text == "*" {
			return time.Time{}, never, true
		}
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return day, day.AddDate(0, 0, 1), true
		}
		second, err := time.Parse(time.RFC3339, text)
		return second, second.Add(time.Second), err == nil
	}
	if first, last, isRange := strings.Cut(filter, ".."); isRange {
		from, _, firstOK := span(first)
		_, before, lastOK := span(last)
		return from, before, firstOK && lastOK
	}
	date := strings.TrimLeft(filter, "<>=")
	start, end, ok := span(cmp.Or(date, "*"))
	switch strings.TrimSuffix(filter, date) {
	case "":
		return start, end, ok
	case ">=":
		return start, never, ok
	case ">":
		return end, never, ok
	case "<=":
		return time.Time{}, end, ok
	case "<":
		return time.Time{}, start, ok
	}
	return from, before, false
}

func getRun(c *call) answer {
	n := c.repo.run(c.number("run_id"))
	if n == nil {
		return notFound()
	}
	return jsonAnswer(http.StatusOK, c.runJSON(n))
}

func (c *call) runJSON(n *run) object {
	r, a, self := c.repo, n.latest(), c.repo.api("actions/runs", n.id)
	repo := minimalRepoJSON(r.id, r.name, false)
	source := repo
	if n.Fork {
		source = minimalRepoJSON(2*r.id, Stranger+strings.TrimPrefix(r.name, r.owner()), true)
	}
	var head object
	if tip := n.commit; tip.tree != "" {
		person := object{"name": tip.name, "email": tip.email}
		head = object{"id": tip.sha, "tree_id": tip.tree, "message": tip.message, "timestamp": tip.date, "author": person, "committer": person}
	}
	title, _, _ := strings.Cut(n.commit.message, "\n")
	var previous string
	if a.number > 1 {
		previous = r.api("actions/runs", n.id, "attempts", a.number-1)
	}
	return object{
		"id": n.id, "node_id": nodeID("WFR", n.id), "name": n.workflow.name, "display_title": cmp.Or(title, n.workflow.name),
		"workflow_id": n.workflow.id, "path": workflowDir + n.workflow.file, "run_number": n.number, "run_attempt": a.number,
		"event": n.Event, "status": statusOf(a.conclusion), "conclusion": orNull(a.conclusion),
		"head_branch": n.Branch, "head_sha": n.commit.sha, "head_commit": head,
		"repository": repo, "head_repository": source, "pull_requests": c.runPullsJSON(n), "referenced_workflows": []object{},
		"actor": userJSON(n.actor()), "triggering_actor": userJSON(n.actor()),
		"created_at": n.created, "updated_at": n.updated, "run_started_at": a.started,
		"check_suite_id": n.suiteID, "check_suite_node_id": nodeID("CS", n.suiteID), "check_suite_url": r.api("check-suites", n.suiteID),
		"url": self, "html_url": r.web("actions/runs", n.id), "workflow_url": r.api("actions/workflows", n.workflow.id),
		"previous_attempt_url": orNull(previous),
	}.withLinks(self, "jobs logs artifacts cancel rerun")
}

func (c *call) runPullsJSON(n *run) []object {
	r, pulls := c.repo, []object{}
	if n.Fork || c.query.Get("exclude_pull_requests") == "true" {
		return pulls
	}
	side := func(branch, sha string) object {
		return object{"ref": branch, "sha": sha, "repo": object{"id": r.id, "url": r.api(), "name": strings.TrimPrefix(r.name, r.owner()+"/")}}
	}
	for _, i := range r.issues {
		if i.opensPullFrom(n.Branch) {
			base, head := i.pull.tips(r.heads())
			pulls = append(pulls, object{
				"id": i.id, "number": i.number, "url": r.api("pulls", i.number), "head": side(n.Branch, head), "base": side(i.pull.base, base),
			})
		}
	}
	return pulls
}

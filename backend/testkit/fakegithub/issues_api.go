package fakegithub

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

func listIssues(c *call) answer {
	since, ok := c.since()
	if !ok {
		return invalidField("Issue", "since")
	}
	issues, bad := c.selectIssues("desc", func(i *issue) bool {
		return !i.updated.Before(since) && i.hasLabels(c.query.Get("labels")) && i.assignedTo(c.query.Get("assignee")) &&
			strings.EqualFold(cmp.Or(c.query.Get("creator"), i.author), i.author)
	})
	if bad != "" {
		return invalidField("Issue", bad)
	}
	return page(c, "", issues, c.repo.issueJSON)
}

// selectIssues applies keep and the state, sort and direction parameters, or names the one that is invalid.
func (c *call) selectIssues(defaultDirection string, keep func(*issue) bool) (issues []*issue, bad string) {
	state, ok := c.choice("state", "open", "closed", "all")
	if !ok {
		return nil, "state"
	}
	order, ok := c.choice("sort", "created", "updated", "comments")
	if !ok {
		return nil, "sort"
	}
	direction, ok := c.choice("direction", defaultDirection, "asc", "desc")
	if !ok {
		return nil, "direction"
	}
	for _, i := range c.repo.issues {
		if i.listed() && (state == "all" || state == i.state()) && keep(i) {
			issues = append(issues, i)
		}
	}
	slices.SortStableFunc(issues, func(a, b *issue) int {
		switch order {
		case "updated":
			return a.updated.Compare(b.updated)
		case "comments":
			return cmp.Compare(len(a.comments), len(b.comments))
		}
		return a.created.Compare(b.created)
	})
	if direction == "desc" {
		slices.Reverse(issues)
	}
	return issues, ""
}

func (c *call) since() (time.Time, bool) {
	if !c.query.Has("since") {
		return time.Time{}, true
	}
	since, err := time.Parse(time.RFC3339, c.query.Get("since"))
	return since, err == nil
}

func invalidField(resource, field string) answer {
	return invalid(object{"resource": resource, "field": field, "code": "invalid"})
}

func (i *issue) hasLabels(list string) bool {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" && indexOfLabel(i.labels, name) < 0 {
			return false
		}
	}
	return true
}

func (i *issue) assignedTo(filter string) bool {
	switch filter {
	case "":
		return true
	case "none":
		return len(i.assignees) == 0
	case "*":
		return len(i.assignees) > 0
	}
	return indexOfLogin(i.assignees, filter) >= 0
}

// onIssue answers for an issue that is missing, deleted or transferred, and leaves the rest to serve.
func onIssue(serve func(*call, *issue) answer) func(*call) answer {
	return func(c *call) answer {
		switch i := c.repo.issue(c.number("issue_number")); {
		case i == nil:
			return notFound()
		case i.deleted:
			return refusal(http.StatusGone, "This issue was deleted")
		case i.movedTo != "":
			rest := strings.TrimPrefix(c.tail, "/issues/"+c.params["issue_number"]) + "?" + c.req.URL.RawQuery
			return redirect(http.StatusMovedPermanently, i.movedTo+strings.TrimSuffix(rest, "?"))
		default:
			return serve(c, i)
		}
	}
}

func getIssue(c *call, i *issue) answer { return jsonAnswer(http.StatusOK, c.repo.issueJSON(i)) }

func listEvents(c *call, i *issue) answer { return page(c, "", i.events, c.repo.eventJSON) }

// listRepoEvents lists newest first.
func listRepoEvents(c *call) answer {
	type entry struct {
		event
		on *issue
	}
	var entries []entry
	for _, i := range c.repo.issues {
		for _, e := range i.events {
			if i.listed() {
				entries = append(entries, entry{e, i})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(b.id, a.id) })
	return page(c, "", entries, func(e entry) object { return c.repo.eventJSON(e.event).with(object{"issue": c.repo.issueJSON(e.on)}) })
}

func (r *Repo) eventJSON(e event) object {
	o := object{
		"id": e.id, "node_id": nodeID("E", e.id), "url": r.api("issues/events", e.id), "event": e.kind,
		"actor": userJSON(e.actor), "created_at": e.at, "commit_id": nil, "commit_url": nil, "performed_via_github_app": nil,
	}
	if e.label != "" {
		o["label"] = object{"name": e.label, "color": labelColor}
	}
	if e.assignee != "" {
		// GitHub names the assignee as the actor. Only assigner says who did it.
		o["actor"], o["assignee"], o["assigner"] = userJSON(e.assignee), userJSON(e.assignee), userJSON(e.actor)
	}
	return o
}

// threadJSON is what issues and pull requests have in common.
func (r *Repo) threadJSON(i *issue) object {
	assignees := renderAll(i.assignees, userJSON)
	var first object
	if len(assignees) > 0 {
		first = assignees[0]
	}
	return object{
		"id": i.id, "node_id": nodeID("I", i.id), "number": i.number, "title": i.title, "body": orNull(i.body),
		"user": userJSON(i.author), "author_association": cmp.Or(i.association, r.association(i.author)),
		"labels": renderAll(i.labels, r.labelJSON), "assignee": first, "assignees": assignees,
		"state": i.state(), "locked": false, "active_lock_reason": nil, "milestone": nil,
		"created_at": i.created, "updated_at": i.updated, "closed_at": orNull(i.closed),
		"comments_url": r.api("issues", i.number, "comments"),
	}
}

func (r *Repo) issueJSON(i *issue) object {
	self := r.api("issues", i.number)
	o := r.threadJSON(i).with(object{
		"url": self, "html_url": r.web("issues", i.number), "repository_url": r.api(), "comments": len(i.comments),
		"reactions": reactionsJSON(self), "performed_via_github_app": nil,
	}).withLinks(self, "labels=labels{/name} events timeline")
	if i.pull != nil {
		o["html_url"], o["pull_request"] = r.web("pull", i.number), r.pullLinksJSON(i)
	}
	return o
}

const labelColor = "ededed"

func (r *Repo) labelJSON(l label) object {
	return object{
		"id": l.id, "node_id": nodeID("LA", l.id), "url": r.api("labels", url.PathEscape(l.name)), "name": l.name,
		"color": labelColor, "default": false, "description": nil, "archived_at": nil, "archived_by": nil,
	}
}

func reactionsJSON(subject string) object {
	return object{
		"url": subject + "/reactions", "total_count": 0,
		"+1": 0, "-1": 0, "laugh": 0, "hooray": 0, "confused": 0, "heart": 0, "rocket": 0, "eyes": 0,
	}
}

package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Pull is a pull request as it stands.
type Pull struct {
	Number                  int
	Title, Body, Head, Base string
	Draft, Open             bool
	URL                     string // Its page.
}

type pull struct {
	head, base  string
	sha         string // The head when it was opened, which stands in once the branch is gone.
	draft, fork bool
	merged      time.Time
	reviews     []*review
}

// Pulls returns every pull request, oldest first.
func (r *Repo) Pulls() []Pull {
	defer r.server.lock()()
	var pulls []Pull
	for _, i := range r.issues {
		if p := i.pull; p != nil && i.listed() {
			pulls = append(pulls, Pull{
				Number: i.number, Title: i.title, Body: i.body, Head: p.head, Base: p.base,
				Draft: p.draft, Open: i.closed.IsZero(), URL: r.web("pull", i.number),
			})
		}
	}
	return pulls
}

func listPulls(c *call) answer {
	direction := "asc"
	if c.allows("sort", "created") {
		direction = "desc"
	}
	// GitHub ignores a head that lacks its "owner:".
	owner, head, byHead := strings.Cut(c.query.Get("head"), ":")
	pulls, bad := c.selectIssues(direction, func(i *issue) bool {
		return i.pull != nil && c.allows("base", i.pull.base) &&
			(!byHead || strings.EqualFold(owner, c.repo.owner()) && head == i.pull.head)
	})
	if bad != "" {
		return invalidField("PullRequest", bad)
	}
	heads := c.repo.heads()
	return page(c, "", pulls, func(i *issue) object { return c.repo.pullJSON(i, heads) })
}

func getPull(c *call, i *issue) answer {
	return jsonAnswer(http.StatusOK, c.repo.fullPullJSON(i, c.repo.heads()))
}

func createPull(c *call) answer {
	var in struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	if err := json.NewDecoder(c.req.Body).Decode(&in); err != nil {
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	}
	r, heads := c.repo, c.repo.heads()
	owner, head, qualified := strings.Cut(in.Head, ":")
	if !qualified {
		owner, head = r.owner(), in.Head
	}
	custom := func(format string, args ...any) answer {
		return invalid(object{"resource": "PullRequest", "code": "custom", "message": fmt.Sprintf(format, args...)})
	}
	switch {
	case strings.TrimSpace(in.Title) == "":
		return invalid(object{"resource": "PullRequest", "field": "title", "code": "missing_field"})
	case utf8.RuneCountInString(in.Title) > 256:
		return custom("title is too long (maximum is 256 characters)")
	case utf8.RuneCountInString(in.Body) > 65536:
		return custom("body is too long (maximum is 65536 characters)")
	case heads[in.Base] == "":
		return invalidField("PullRequest", "base")
	case heads[head] == "" || !strings.EqualFold(owner, r.owner()):
		return invalidField("PullRequest", "head")
	case r.hasOpenPull(head, in.Base):
		return custom("A pull request already exists for %s:%s.", r.owner(), head)
	case r.commitsBetween(heads[in.Base], heads[head]) == 0:
		return custom("No commits between %s and %s", in.Base, head)
	}
	clear(r.tags)
	i := r.open(Issue{Title: in.Title, Body: in.Body}, &pull{head: head, base: in.Base, sha: heads[head], draft: in.Draft})
	a := jsonAnswer(http.StatusCreated, r.fullPullJSON(i, heads))
	a.header.Set("Location", r.api("pulls", i.number))
	return a
}

func (r *Repo) hasOpenPull(head, base string) bool {
	for _, i := range r.issues {
		if i.opensPullFrom(head) && i.pull.base == base {
			return true
		}
	}
	return false
}

func (i *issue) opensPullFrom(head string) bool {
	return i.pull != nil && i.listed() && i.closed.IsZero() && i.pull.head == head
}

func (r *Repo) commitsBetween(base, head string) int {
	return len(strings.Fields(r.mustGit("", "rev-list", base+".."+head)))
}

func (p *pull) tips(heads map[string]string) (base, head string) {
	return cmp.Or(heads[p.base], p.sha), cmp.Or(heads[p.head], p.sha)
}

func (r *Repo) pullLinksJSON(i *issue) object {
	web := r.web("pull", i.number)
	return object{
		"url": r.api("pulls", i.number), "html_url": web, "diff_url": web + ".diff", "patch_url": web + ".patch", "merged_at": orNull(i.pull.merged),
	}
}

func (r *Repo) pullJSON(i *issue, heads map[string]string) object {
	repo := r.json()
	side := func(branch, sha string) object {
		return object{"label": r.owner() + ":" + branch, "ref": branch, "sha": sha, "user": repo["owner"], "repo": repo}
	}
	base, head := i.pull.tips(heads)
	o := r.threadJSON(i).with(r.pullLinksJSON(i)).with(object{
		"head": side(i.pull.head, head), "base": side(i.pull.base, base), "draft": i.pull.draft,
		// Here the schema allows no null description.
		"labels":           renderAll(i.labels, func(l label) object { return r.labelJSON(l).with(object{"description": ""}) }),
		"merge_commit_sha": nil, "auto_merge": nil, "issue_url": r.api("issues", i.number),
		"statuses_url": r.api("statuses", head), "review_comment_url": r.api("pulls/comments{/number}"),
	}).withLinks(r.api("pulls", i.number), "commits review_comments=comments")
	if i.pull.fork {
		_, name, _ := strings.Cut(r.name, "/")
		fork := r.json().with(minimalRepoJSON(i.id, i.author+"/"+name, true))
		o["head"] = side(i.pull.head, head).with(object{"label": i.author + ":" + i.pull.head, "user": fork["owner"], "repo": fork})
	}
	links := object{"self": object{"href": o["url"]}}
	for name := range strings.FieldsSeq("html issue comments review_comments review_comment commits statuses") {
		links[name] = object{"href": o[name+"_url"]}
	}
	return o.with(object{"_links": links})
}

func (r *Repo) fullPullJSON(i *issue, heads map[string]string) object {
	base, head := i.pull.tips(heads)
	var files, additions, deletions int
	for line := range strings.Lines(r.mustGit("", "diff", "--numstat", base+"..."+head)) {
		counts := strings.Fields(line)
		added, _ := strconv.Atoi(counts[0]) // A binary file has "-", and counts no lines.
		deleted, _ := strconv.Atoi(counts[1])
		files, additions, deletions = files+1, additions+added, deletions+deleted
	}
	return r.pullJSON(i, heads).with(object{
		"commits": r.commitsBetween(base, head), "changed_files": files, "additions": additions, "deletions": deletions,
		"comments": len(i.comments), "review_comments": 0, "maintainer_can_modify": false,
		"merged": !i.pull.merged.IsZero(), "merged_by": nil, "mergeable": nil, "mergeable_state": "unknown",
	})
}

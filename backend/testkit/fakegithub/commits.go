package fakegithub

import (
	"cmp"
	"strings"
)

func init() {
	routes = append(routes, &route{method: "GET", path: repoPath + "/commits", query: paging + " sha", serve: listCommits})
}

// listCommits serves the newest hundred, which is as far as anything reads.
func listCommits(c *call) answer {
	r := c.repo
	out := r.mustGit("", "log", "-100", "--ignore-missing", "--date-order", "--date=format-local:%Y-%m-%dT%H:%M:%SZ",
		"--format=%H%x00%T%x00%cd%x00%an%x00%ae%x00%P%x00%B%x01", "--end-of-options", cmp.Or(c.query.Get("sha"), "HEAD"), "--")
	if out == "" {
		return notFound()
	}
	link := func(sha string) object {
		return object{"sha": sha, "url": r.api("commits", sha), "html_url": r.web("commit", sha)}
	}
	return page(c, "", strings.Split(strings.TrimSuffix(out, "\x01"), "\x01\n"), func(record string) object {
		f := strings.Split(record, "\x00")
		person := object{"name": f[3], "email": f[4], "date": f[2]}
		return link(f[0]).with(object{
			"node_id": nodeID("C", f[0]), "comments_url": r.api("commits", f[0], "comments"),
			"author": userJSON(Maintainer), "committer": userJSON(Maintainer), "parents": renderAll(strings.Fields(f[5]), link),
			"commit": object{
				"author": person, "committer": person, "message": strings.TrimSpace(f[6]), "comment_count": 0,
				"url": r.api("git/commits", f[0]), "tree": object{"sha": f[1], "url": r.api("git/trees", f[1])},
			},
		})
	})
}

package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func getUser(*call) answer {
	// Without the user scope, which gh does not ask for, GitHub gives the public view.
	return jsonAnswer(http.StatusOK, userJSON(Maintainer).with(object{
		"name": nil, "company": nil, "blog": "", "location": nil, "email": nil, "hireable": nil, "bio": nil,
		"public_repos": 0, "public_gists": 0, "followers": 0, "following": 0,
		"created_at": accountCreated, "updated_at": accountCreated,
	}))
}

func getRepo(c *call) answer { return jsonAnswer(http.StatusOK, c.repo.json()) }

func (r *Repo) collaboratorJSON(login string) object {
	return userJSON(login).with(object{
		"permissions": r.permissionsJSON(login), "role_name": cmp.Or(r.permissions[strings.ToLower(login)], Read),
	})
}

func listCollaborators(c *call) answer {
	if !c.repo.canPush(Maintainer) {
		return refusal(http.StatusForbidden, "Must have push access to view repository collaborators.")
	}
	affiliation, knownAffiliation := c.choice("affiliation", "all", "direct", "outside")
	permission, knownPermission := c.choice("permission", "pull", "triage", "push", "maintain", "admin")
	if !knownAffiliation || !knownPermission {
		return c.unexpected("GitHub has no such affiliation or permission")
	}
	logins := slices.DeleteFunc(slices.Sorted(maps.Keys(c.repo.permissions)), func(login string) bool {
		return c.repo.permissionsJSON(login)[permission] == false || affiliation == "outside" && login == Maintainer
	})
	return page(c, "", logins, c.repo.collaboratorJSON)
}

func getPermission(c *call) answer {
	if !c.repo.canPush(Maintainer) {
		return refusal(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	user := c.repo.collaboratorJSON(c.params["username"])
	return jsonAnswer(http.StatusOK, object{"permission": user["role_name"], "role_name": user["role_name"], "user": user})
}

func listLabels(c *call) answer {
	labels := slices.SortedFunc(slices.Values(c.repo.labels), func(a, b label) int {
		return cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
	})
	return page(c, "", labels, c.repo.labelJSON)
}

func getBranch(c *call) answer {
	r, branch := c.repo, c.params["branch"]
	sha := r.Head(branch)
	if sha == "" {
		return refusal(http.StatusNotFound, "Branch not found")
	}
	tip, _ := r.readCommit(sha)
	person := object{"name": tip.name, "email": tip.email, "date": tip.date}
	link := func(sha string) object {
		return object{"sha": sha, "url": r.api("commits", sha), "html_url": r.web("commit", sha)}
	}
	path := url.PathEscape(branch)
	return jsonAnswer(http.StatusOK, object{
		"name": branch, "protected": false, "protection": object{"enabled": false},
		"protection_url": r.api("branches", path, "protection"),
		"_links":         object{"self": r.api("branches", path), "html": r.web("tree", path)},
		"commit": link(sha).with(object{
			"node_id": nodeID("C", sha), "comments_url": r.api("commits", sha, "comments"),
			"author": userJSON(Maintainer), "committer": userJSON(Maintainer), "parents": renderAll(tip.parents, link),
			"commit": object{
				"author": person, "committer": person, "message": tip.message, "comment_count": 0,
				"url": r.api("git/commits", sha), "tree": object{"sha": tip.tree, "url": r.api("git/trees", tip.tree)},
			},
		}),
	})
}

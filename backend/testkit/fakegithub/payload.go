package fakegithub

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"strings"
	"time"
)

// object is a JSON object. Its type is GitHub's published schema, to which the conformance test holds it.
type object map[string]any

func (o object) with(more object) object {
	maps.Copy(o, more)
	return o
}

// withLinks adds a NAME_url for each "NAME=path" in links. They make up most of the size of GitHub's answers.
func (o object) withLinks(base, links string) object {
	for link := range strings.FieldsSeq(links) {
		name, path, ok := strings.Cut(link, "=")
		if !ok {
			path = name
		}
		o[name+"_url"] = base + "/" + path
	}
	return o
}

func renderAll[T any](items []T, render func(T) object) []object {
	rendered := make([]object, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func nodeID(kind string, id any) string {
	return kind + "_" + base64.RawURLEncoding.EncodeToString(fmt.Append(nil, id))
}

func userID(login string) int64 { return int64(crc32.ChecksumIEEE([]byte(strings.ToLower(login)))) }

func email(login string) string { return login + "@example.com" }

func userJSON(login string) object {
	id, path := userID(login), url.PathEscape(login)
	kind := "User"
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return object{
		"login": login, "id": id, "node_id": nodeID("U", id), "type": kind, "site_admin": false, "user_view_type": "public",
		"url": APIURL + "/users/" + path, "html_url": webURL + "/" + path,
		"avatar_url": fmt.Sprint("http://avatars.", Host, "/u/", id, "?v=4"), "gravatar_id": "",
	}.withLinks(APIURL+"/users/"+path, `followers following=following{/other_user} gists=gists{/gist_id}
		starred=starred{/owner}{/repo} subscriptions organizations=orgs repos events=events{/privacy} received_events`)
}

const repoLinks = `forks keys=keys{/key_id} collaborators=collaborators{/collaborator} teams hooks
	issue_events=issues/events{/number} events assignees=assignees{/user} branches=branches{/branch} tags
	blobs=git/blobs{/sha} git_tags=git/tags{/sha} git_refs=git/refs{/sha} trees=git/trees{/sha} statuses=statuses/{sha}
	languages stargazers contributors subscribers subscription commits=commits{/sha} git_commits=git/commits{/sha}
	comments=comments{/number} issue_comment=issues/comments{/number} contents=contents/{+path}
	compare=compare/{base}...{head} merges archive={archive_format}{/ref} downloads issues=issues{/number}
	pulls=pulls{/number} milestones=milestones{/number} notifications=notifications{?since,all,participating}
	labels=labels{/name} releases=releases{/id} deployments`

func minimalRepoJSON(id int64, fullName string, fork bool) object {
	owner, name, _ := strings.Cut(fullName, "/")
	account := userJSON(owner)
	if !fork && owner != Maintainer {
		account["type"] = "Organization"
	}
	return object{
		"id": id, "node_id": nodeID("R", id), "name": name, "full_name": fullName, "owner": account,
		"private": false, "fork": fork, "description": nil,
		"url": APIURL + "/repos/" + fullName, "html_url": webURL + "/" + fullName,
	}.withLinks(APIURL+"/repos/"+fullName, repoLinks)
}

func (r *Repo) json() object {
	open := 0
	for _, i := range r.issues {
		if i.listed() && i.closed.IsZero() {
			open++
		}
	}
	return minimalRepoJSON(r.id, r.name, false).with(object{
		"default_branch": r.defaultBranch, "visibility": "public", "permissions": r.permissionsJSON(Maintainer),
		"clone_url": r.web() + ".git", "svn_url": r.web(), "mirror_url": nil,
		"git_url": "git://" + Host + "/" + r.name + ".git", "ssh_url": "git@" + Host + ":" + r.name + ".git",
		"created_at": r.created, "updated_at": r.created, "pushed_at": r.created,
		"homepage": nil, "language": nil, "license": nil, "archived": false, "disabled": false, "size": 1,
		"has_issues": true, "has_projects": true, "has_downloads": true, "has_wiki": false, "has_pages": false, "has_discussions": false,
		"open_issues": open, "open_issues_count": open, "forks": 0, "forks_count": 0, "network_count": 0,
		"watchers": 0, "watchers_count": 0, "stargazers_count": 0, "subscribers_count": 0,
	})
}

func (r *Repo) permissionsJSON(login string) object {
	push := r.canPush(login)
	admin := r.permissions[strings.ToLower(login)] == Admin
	return object{"admin": admin, "maintain": admin, "push": push, "triage": push, "pull": true}
}

var accountCreated = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

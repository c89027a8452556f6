package fakegithub

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Repo is one public repository.
type Repo struct {
	server *Server
	id     int64
	dir    string
	// committing keeps two commits from being built on the same parent.
	committing sync.Mutex

	// server.mu guards the rest.
	name          string
	defaultBranch string
	created       time.Time
	revoked       bool
	permissions   map[string]Permission
	labels        []label
	issues        []*issue // Issue n is at n-1.
	workflows     []*workflow
	runs          []*run // Oldest first.
	tags          map[string]string
}

// Permission is what a person may do in a repository.
type Permission string

// The permissions. Everyone has Read.
const (
	Read  Permission = "read"
	Write Permission = "write"
	Admin Permission = "admin"
)

// AddRepo creates a repository such as "acme/api", with a README.md on main.
func (s *Server) AddRepo(name string) *Repo {
	s.mu.Lock()
	r := &Repo{
		server: s, id: s.nextID(), defaultBranch: "main", created: s.now(), tags: map[string]string{},
		permissions: map[string]Permission{Maintainer: Admin, Teammate: Write},
	}
	s.mu.Unlock()
	if s.dir != "" {
		r.dir = filepath.Join(s.dir, fmt.Sprint(r.id, ".git"))
		r.mustGit("", "init", "--quiet", "--bare", "--template=", "--initial-branch=main")
		r.commit("refs/heads/main", "", map[string]string{"README.md": "# " + name + "\n"})
	}
	r.Rename(name)
	return r
}

// change locks the server and forgets the ETags that the change may outdate.
func (r *Repo) change() (unlock func()) {
	unlock = r.server.lock()
	clear(r.tags)
	return unlock
}

// forgetTags follows a change made through git, which runs outside the lock.
func (r *Repo) forgetTags() { r.change()() }

// ID returns the id, which outlasts a rename.
func (r *Repo) ID() int64 { return r.id }

// Name returns the present name, such as "acme/api".
func (r *Repo) Name() string {
	defer r.server.lock()()
	return r.name
}

// URL returns the address for git.
func (r *Repo) URL() string { return webURL + "/" + r.Name() + ".git" }

// Rename gives the repository a new "owner/name". The API redirects from its former names, and git still serves them.
func (r *Repo) Rename(name string) {
	defer r.change()()
	key := strings.ToLower(name)
	if strings.Count(name, "/") != 1 {
		panic(misuse("%q is not owner/name", name))
	}
	if other := r.server.names[key]; other != nil && other != r && strings.EqualFold(other.name, name) {
		panic(misuse("%s exists already", name))
	}
	r.name, r.server.names[key], r.server.repos[r.id] = name, r, r
}

// SetDefaultBranch changes the default branch. A branch that does not exist starts from the former default.
func (r *Repo) SetDefaultBranch(branch string) {
	if r.Head(branch) == "" {
		r.mustGit("", "update-ref", "refs/heads/"+branch, "HEAD")
	}
	r.mustGit("", "symbolic-ref", "HEAD", "refs/heads/"+branch)
	defer r.change()()
	r.defaultBranch = branch
}

// RevokeAccess makes the repository answer 404, to git too, as one that went private does.
func (r *Repo) RevokeAccess() {
	defer r.change()()
	r.revoked = true
}

// RestoreAccess undoes RevokeAccess.
func (r *Repo) RestoreAccess() {
	defer r.change()()
	r.revoked = false
}

// SetPermission changes what a person may do. With Read, Maintainer can neither push nor ask about collaborators.
func (r *Repo) SetPermission(login string, permission Permission) {
	defer r.change()()
	if permission == Read {
		delete(r.permissions, strings.ToLower(login))
	} else {
		r.permissions[strings.ToLower(login)] = permission
	}
}

func (r *Repo) canPush(login string) bool { return r.permissions[strings.ToLower(login)] != "" }

func (r *Repo) association(login string) string {
	switch {
	case strings.EqualFold(login, r.owner()):
		return "OWNER"
	case !r.canPush(login):
		return "NONE"
	case login == Maintainer:
		return "MEMBER"
	}
	return "COLLABORATOR"
}

func (r *Repo) owner() string {
	owner, _, _ := strings.Cut(r.name, "/")
	return owner
}

func (r *Repo) api(path ...any) string { return join(APIURL+"/repos/"+r.name, path) }
func (r *Repo) web(path ...any) string { return join(webURL+"/"+r.name, path) }

func join(base string, path []any) string {
	for _, segment := range path {
		base += "/" + fmt.Sprint(segment)
	}
	return base
}

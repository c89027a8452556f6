package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Issue describes an issue to open.
type Issue struct {
	Title, Body string
	// Author is Maintainer unless set. Labels and Assignees are recorded as the author's doing, as a template's are.
	Author            string
	Labels, Assignees []string
	// Association replaces the author_association that the author's permission implies.
	// A member whose membership is private can show as "CONTRIBUTOR".
	Association string
	// PullRequest opens a pull request from a new branch, which the list of issues includes.
	PullRequest bool
	// Files are what the pull request changes. With Fork its branch is in a fork, so that only its pull ref is here.
	Files map[string]string
	Fork  bool
}

type issue struct {
	id                               int64
	number                           int
	title, body, author, association string
	labels                           []label
	assignees                        []string
	created, updated, closed         time.Time
	events                           []event
	comments                         []comment
	pull                             *pull
	deleted                          bool
	movedTo                          string // Its URL in the repository it was transferred to.
}

type label struct {
	id   int64
	name string
}

type event struct {
	id                           int64
	at                           time.Time
	kind, actor, label, assignee string
}

type comment struct {
	id           int64
	at, updated  time.Time
	author, body string
}

// OpenIssue opens an issue and returns its number.
func (r *Repo) OpenIssue(spec Issue) int {
	var p *pull
	if spec.PullRequest {
		r.server.mu.Lock()
		p = &pull{head: fmt.Sprint("patch-", r.server.nextID()), base: r.defaultBranch, fork: spec.Fork}
		r.server.mu.Unlock()
		if spec.Files == nil {
			spec.Files = map[string]string{p.head + ".txt": spec.Title + "\n"}
		}
		p.sha = r.Commit(p.head, spec.Files)
	}
	defer r.change()()
	number := r.open(spec, p).number
	if p != nil {
		r.mustGit("", "update-ref", fmt.Sprintf("refs/pull/%d/head", number), p.sha)
	}
	if p != nil && p.fork {
		r.mustGit("", "update-ref", "-d", "refs/heads/"+p.head)
	}
	return number
}

func (r *Repo) open(spec Issue, p *pull) *issue {
	now := r.server.now()
	i := &issue{
		id: r.server.nextID(), number: len(r.issues) + 1, title: spec.Title, body: spec.Body,
		author: cmp.Or(spec.Author, Maintainer), association: spec.Association, created: now, updated: now, pull: p,
	}
	r.issues = append(r.issues, i)
	for _, name := range spec.Labels {
		r.label(i, name, i.author)
	}
	for _, login := range spec.Assignees {
		r.assign(i, login, i.author)
	}
	return i
}

// AddLabel creates a label without putting it on an issue.
func (r *Repo) AddLabel(name string) {
	defer r.change()()
	r.labelNamed(name)
}

// Label has Maintainer put a label on an issue, creating the label if it is new.
func (r *Repo) Label(number int, name string) { r.LabelAs(Maintainer, number, name) }

// LabelAs is Label done by someone else.
func (r *Repo) LabelAs(actor string, number int, name string) {
	defer r.change()()
	r.label(r.mustIssue(number), name, actor)
}

// Unlabel has Maintainer take a label off an issue.
func (r *Repo) Unlabel(number int, name string) {
	defer r.change()()
	r.unlabel(r.mustIssue(number), name)
}

func (r *Repo) unlabel(i *issue, name string) (wasOn bool) {
	at := indexOfLabel(i.labels, name)
	if at >= 0 {
		r.record(i, event{kind: "unlabeled", actor: Maintainer, label: i.labels[at].name})
		i.labels = slices.Delete(i.labels, at, at+1)
	}
	return at >= 0
}

// Assign has Maintainer assign an issue to login.
func (r *Repo) Assign(number int, login string) { r.AssignAs(Maintainer, number, login) }

// AssignAs is Assign done by someone else.
func (r *Repo) AssignAs(actor string, number int, login string) {
	defer r.change()()
	r.assign(r.mustIssue(number), login, actor)
}

// Unassign has Maintainer take an issue from login.
func (r *Repo) Unassign(number int, login string) {
	defer r.change()()
	i := r.mustIssue(number)
	if at := indexOfLogin(i.assignees, login); at >= 0 {
		r.record(i, event{kind: "unassigned", actor: Maintainer, assignee: i.assignees[at]})
		i.assignees = slices.Delete(i.assignees, at, at+1)
	}
}

// CloseIssue closes an issue or a pull request.
func (r *Repo) CloseIssue(number int) {
	defer r.change()()
	if i := r.mustIssue(number); i.closed.IsZero() {
		r.record(i, event{kind: "closed", actor: Maintainer})
		i.closed = i.updated
	}
}

// Reopen undoes CloseIssue.
func (r *Repo) Reopen(number int) {
	defer r.change()()
	if i := r.mustIssue(number); !i.closed.IsZero() {
		r.record(i, event{kind: "reopened", actor: Maintainer})
		i.closed = time.Time{}
	}
}

// DeleteIssue makes an issue leave the list and answer 410.
func (r *Repo) DeleteIssue(number int) {
	defer r.change()()
	r.mustIssue(number).deleted = true
}

// TransferIssue moves an issue's text and comments to another repository and returns its number there.
// Here it leaves the list and answers 301.
func (r *Repo) TransferIssue(number int, to *Repo) int {
	defer r.change()()
	clear(to.tags)
	i := r.mustIssue(number)
	moved := to.open(Issue{Title: i.title, Body: i.body, Author: i.author}, nil)
	moved.created, moved.comments = i.created, i.comments
	to.record(moved, event{kind: "transferred", actor: Maintainer})
	i.movedTo = to.api("issues", moved.number)
	return moved.number
}

func (r *Repo) label(i *issue, name, actor string) {
	if indexOfLabel(i.labels, name) < 0 {
		l := r.labelNamed(name)
		i.labels = append(i.labels, l)
		r.record(i, event{kind: "labeled", actor: actor, label: l.name})
	}
}

func (r *Repo) assign(i *issue, login, actor string) {
	if indexOfLogin(i.assignees, login) < 0 {
		i.assignees = append(i.assignees, login)
		r.record(i, event{kind: "assigned", actor: actor, assignee: login})
	}
}

func (r *Repo) record(i *issue, e event) {
	e.id, e.at = r.server.nextID(), r.server.now()
	i.events, i.updated = append(i.events, e), e.at
}

func (r *Repo) labelNamed(name string) label {
	if at := indexOfLabel(r.labels, name); at >= 0 {
		return r.labels[at]
	}
	l := label{id: r.server.nextID(), name: name}
	r.labels = append(r.labels, l)
	return l
}

func indexOfLabel(labels []label, name string) int {
	return slices.IndexFunc(labels, func(l label) bool { return strings.EqualFold(l.name, name) })
}

func indexOfLogin(logins []string, login string) int {
	return slices.IndexFunc(logins, func(l string) bool { return strings.EqualFold(l, login) })
}

func (r *Repo) issue(number int64) *issue {
	if number < 1 || number > int64(len(r.issues)) {
		return nil
	}
	return r.issues[number-1]
}

func (r *Repo) mustIssue(number int) *issue {
	i := r.issue(int64(number))
	if i == nil || !i.listed() {
		panic(misuse("%s has no issue %d", r.name, number))
	}
	return i
}

func (i *issue) listed() bool { return !i.deleted && i.movedTo == "" }

func (i *issue) state() string {
	if i.closed.IsZero() {
		return "open"
	}
	return "closed"
}

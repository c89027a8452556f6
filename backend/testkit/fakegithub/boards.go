package fakegithub

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Board is a board of GitHub Projects, with a Status field.
type Board struct {
	server       *Server
	id           int64
	owner, title string
	number       int

	// server.mu guards the rest.
	created, updated time.Time
	statuses         []status
	items            []*item
	deleted          bool
	// unlogged and lag are those of Unlogged and SetFilterLag.
	unlogged bool
	lag      time.Duration
}

type status struct{ id, name string }

type item struct {
	id    int64
	board *Board
	repo  *Repo
	issue *issue
	// status is an id, and before the one that it replaced.
	status, before string
	moved          time.Time
}

// AddBoard creates an owner's next board, numbered from 1. Maintainer, Teammate and Stranger are users, and any other owner is an organisation.
func (s *Server) AddBoard(owner, title string, statuses ...string) *Board {
	defer s.lock()()
	b := &Board{server: s, id: s.nextID(), owner: owner, title: title, number: 1, created: s.now(), updated: s.now()}
	for _, other := range s.boards {
		if other.owner == owner {
			b.number++
		}
	}
	// As with GitHub's templates, boards that begin alike have the same ids for their statuses.
	for _, name := range statuses {
		b.statuses = append(b.statuses, status{fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name))), name})
	}
	s.boards = append(s.boards, b)
	return b
}

// Board finds a board by its Name.
func (s *Server) Board(name string) *Board {
	defer s.lock()()
	b := s.board(name)
	if b == nil {
		panic(misuse("there is no board %s", name))
	}
	return b
}

func (s *Server) board(name string) *Board {
	if at := slices.IndexFunc(s.boards, func(b *Board) bool { return !b.deleted && strings.EqualFold(b.Name(), name) }); at >= 0 {
		return s.boards[at]
	}
	return nil
}

// SetScopes leaves a token with only these scopes. Until then it has all. Only those for boards are checked.
func (s *Server) SetScopes(token string, scopes ...string) {
	defer s.lock()()
	s.scopes[token] = scopes
}

func (s *Server) hasScope(token, scope string) bool {
	scopes, limited := s.scopes[token]
	return !limited || slices.Contains(scopes, scope) || slices.Contains(scopes, strings.TrimPrefix(scope, "read:"))
}

// Name is OWNER/NUMBER.
func (b *Board) Name() string { return fmt.Sprintf("%s/%d", b.owner, b.number) }

// Move has Maintainer give a card a status, putting it on the board if it is not.
func (b *Board) Move(r *Repo, number int, to string) { b.MoveAs(Maintainer, r, number, to) }

// MoveAs is Move done by someone else.
func (b *Board) MoveAs(actor string, r *Repo, number int, to string) {
	defer b.server.lock()()
	i := r.mustIssue(number)
	it := b.itemOf(i)
	if it == nil {
		it = &item{id: b.server.nextID(), board: b, repo: r, issue: i}
		b.items = append(b.items, it)
	}
	it.move(actor, b.statuses[b.mustStatus(to)].id)
}

// move leaves the card's own time of change as it is.
func (it *item) move(actor, to string) {
	if it.status == to {
		return
	}
	s := it.board.server
	it.status, it.before, it.moved, it.board.updated = to, it.status, s.now(), s.now()
	if !it.board.unlogged {
		clear(it.repo.tags)
		it.issue.events = append(it.issue.events, event{id: s.nextID(), at: it.moved, kind: "project_v2_item_status_changed", actor: actor})
	}
}

// StatusOf returns the name of a card's status, or nothing.
func (b *Board) StatusOf(r *Repo, number int) string {
	defer b.server.lock()()
	if it := b.itemOf(r.mustIssue(number)); it != nil {
		return b.statusName(it.status)
	}
	return ""
}

// RenameStatus gives a status another name.
func (b *Board) RenameStatus(name, to string) {
	defer b.server.lock()()
	b.statuses[b.mustStatus(name)].name, b.updated = to, b.server.now()
}

// DeleteStatus deletes a status, and leaves its cards with none.
func (b *Board) DeleteStatus(name string) {
	defer b.server.lock()()
	at := b.mustStatus(name)
	b.statuses, b.updated = slices.Delete(b.statuses, at, at+1), b.server.now()
}

// Delete deletes the board.
func (b *Board) Delete() {
	defer b.server.lock()()
	b.deleted = true
}

// Unlogged keeps moves out of the issue events from now on. GitHub does not document that they are there.
func (b *Board) Unlogged() {
	defer b.server.lock()()
	b.unlogged = true
}

// SetFilterLag makes a filter on the status go by the former one for some time after a move, as a search index does.
func (b *Board) SetFilterLag(lag time.Duration) {
	defer b.server.lock()()
	b.lag = lag
}

func (b *Board) itemOf(i *issue) *item {
	if at := slices.IndexFunc(b.items, func(it *item) bool { return it.issue == i }); at >= 0 {
		return b.items[at]
	}
	return nil
}

func (b *Board) mustStatus(name string) int {
	at := slices.IndexFunc(b.statuses, func(s status) bool { return s.name == name })
	if at < 0 {
		panic(misuse("%s has no status %q", b.Name(), name))
	}
	return at
}

func (b *Board) statusName(id string) string {
	if at := slices.IndexFunc(b.statuses, func(s status) bool { return s.id == id }); at >= 0 {
		return b.statuses[at].name
	}
	return ""
}

func isPerson(login string) bool {
	return indexOfLogin([]string{Maintainer, Teammate, Stranger}, login) >= 0
}

func getBoard(c *call) answer {
	b := c.server.board(c.params["org"] + c.params["username"] + "/" + c.params["project_number"])
	switch {
	case !c.server.hasScope(tokenOf(c.req), "read:project"):
		return refusal(http.StatusForbidden, "Resource not accessible by personal access token")
	case b == nil || isPerson(b.owner) != (c.params["username"] != ""):
		return notFound()
	}
	return jsonAnswer(http.StatusOK, object{
		"id": b.id, "node_id": nodeID("PVT", b.id), "number": b.number, "title": b.title, "public": false, "state": "open",
		"owner": userJSON(b.owner), "creator": userJSON(Maintainer), "created_at": b.created, "updated_at": b.updated,
		"description": nil, "short_description": nil, "closed_at": nil, "deleted_at": nil, "deleted_by": nil,
	})
}

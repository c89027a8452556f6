// Package card is the source for issues and pull requests that get a label, or move to a status on a board of
// GitHub Projects. While nothing changes it sends only conditional requests: one for the repository's list of
// issue events, and one for each board. GraphQL, which always costs, is asked only when those show a change.
package card

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/source/repolist"
)

const (
	eventList = "/issues/events?per_page=30"
	// closingMove is how long after a move a board's own workflow may close the card, as it does for Done.
	closingMove = 30 * time.Second
)

// Source finds cards that were labelled or moved.
type Source struct {
	hub    *github.Hub
	list   *repolist.List
	boards boards
}

var (
	_ source.Source   = (*Source)(nil)
	_ source.Preparer = (*Source)(nil)
)

// New makes the source.
func New(hub *github.Hub) *Source { return &Source{hub: hub, list: repolist.New(hub, eventList)} }

type state struct {
	repolist.Position
	Cursor repolist.Cursor `json:"cursor"`
	// Columns are by board and status.
	Columns map[string]*column `json:"columns,omitempty"`
}

// reading is one look.
type reading struct {
	*repolist.Reading
	boards *boards
	cards  issues.Cards
	// movers has, by number, the newest entry of each card that has moved on some board since the last look.
	movers map[int]github.Change
	// items and asked hold the cards and the boards that GraphQL has been asked about.
	items map[int][]github.Item
	asked map[string]bool

	events          map[string][]source.Event
	unfit, troubles map[string]string
}

// Look reports the cards that the watches newly pick.
func (s *Source) Look(ctx context.Context, look source.Look) (source.Found, error) {
	st := repolist.Decode[state](look)
	before := st.Repo.ID
	var first []issues.Entry
	opened, err := s.list.Open(ctx, look, &st.Position, false, &first)
	if err != nil {
		return source.Found{}, err
	}
	if st.Repo.ID != before {
		st = state{Position: st.Position}
	}
	r := &reading{
		Reading: opened, boards: &s.boards, cards: issues.NewCards(opened.Client, look.Repo.Host, st.Repo),
		movers: map[int]github.Change{}, items: map[int][]github.Item{}, asked: map[string]bool{},
		events: map[string][]source.Event{}, unfit: map[string]string{}, troubles: map[string]string{},
	}
	if err := repolist.Follow(ctx, opened, &st.Cursor, first, func(e issues.Entry, fresh bool) error { return r.judge(ctx, e, fresh) }); err != nil {
		return source.Found{}, err
	}
	if st.Columns, err = r.readColumns(ctx, st.Columns); err != nil {
		return source.Found{}, err
	}
	found, err := r.Close(&st, r.events)
	found.Unfit, found.Troubles = r.unfit, r.troubles
	return found, err
}

func (r *reading) judge(ctx context.Context, e issues.Entry, fresh bool) error {
	if e.Card == nil {
		return nil
	}
	if e.Event == github.Moved && fresh {
		r.movers[e.Card.Number] = e.Change
	}
	if e.Event != github.Labeled || !e.Card.HasLabel(e.Label.Name) {
		return nil
	}
	watches := slices.DeleteFunc(repolist.Concerned(r.Watches, fresh, e.At), func(w source.Watch) bool {
		return !strings.EqualFold(w.Filter.Card.Label, e.Label.Name)
	})
	if len(watches) == 0 {
		return nil
	}
	if own, err := r.ownLabel(ctx, e); own || err != nil {
		return err
	}
	me, err := r.Client.Viewer(ctx)
	if err != nil {
		return err
	}
	return r.report(ctx, watches, e.Card, issues.Happening{
		Key: "label/" + strconv.FormatInt(e.ID, 10), At: e.At, Mine: strings.EqualFold(e.Actor.Login, me),
		Fields: map[string]string{"label": repolist.Line(e.Label.Name), "status": ""},
	})
}

// ownLabel reads the card's history only if this computer has ever put that label on it.
func (r *reading) ownLabel(ctx context.Context, e issues.Entry) (bool, error) {
	edits, err := r.Edits(r.cards.Subject(e.Card.Number))
	if err != nil || !slices.ContainsFunc(edits, func(edit github.Edit) bool { return e.ID > edit.After && edit.Covers(e.Event, e.Label.Name, e.At) }) {
		return false, err
	}
	history, err := r.Client.History(ctx, r.Repository().Name, e.Card.Number)
	if err != nil && !github.Gone(err) {
		return false, err
	}
	at := slices.IndexFunc(history, func(c github.Change) bool { return c.ID == e.ID })
	if at < 0 {
		history, at = append(history, e.Change), len(history)
	}
	history.MarkOwn(edits)
	return history[at].Own, nil
}

func (r *reading) report(ctx context.Context, watches []source.Watch, card *issues.Card, h issues.Happening) error {
	for _, watch := range watches {
		if err := r.cards.Report(ctx, r.Reading, r.events, watch, scope(watch.Filter), card, h); err != nil {
			return err
		}
	}
	return nil
}

func scope(f source.Filter) issues.Scope {
	return issues.Scope{Mine: f.Card.Mine, Anyone: f.Card.Anyone}
}

// Recheck gives a reason when the card has lost its label, left its status, been closed or gone.
func (s *Source) Recheck(ctx context.Context, about source.About) (string, error) {
	client, f := s.hub.Client(about.Repo.Host), about.Filter.Card
	if f.Label != "" {
		card, reason, err := issues.Standing(ctx, client, about, scope(about.Filter), 0)
		if _, has := card.Label(f.Label); err == nil && reason == "" && !has {
			reason = fmt.Sprintf("the %s label was removed", f.Label)
		}
		return reason, err
	}
	card, reason, err := issues.Standing(ctx, client, about, scope(about.Filter), closingMove)
	if err != nil || reason != "" {
		return reason, err
	}
	items, err := client.Items(ctx, card.Repo, card.Number)
	if err != nil || slices.ContainsFunc(items, func(i github.Item) bool { return inColumn(i, f) }) {
		return "", err
	}
	return "the card has left " + about.Event.Fields["status"], nil
}

// inColumn goes by the board too, since the statuses that boards begin with have the same IDs on all of them.
func inColumn(item github.Item, f *source.CardFilter) bool {
	return item.Status.OptionID == f.StatusID && strings.EqualFold(item.Board(), f.Board)
}

// Context returns the card's title and text as they were when it matched, and its comments as they are now.
func (s *Source) Context(ctx context.Context, about source.About) (source.Context, error) {
	return issues.Read(ctx, s.hub.Client(about.Repo.Host), about, about.Filter.Card.Anyone)
}

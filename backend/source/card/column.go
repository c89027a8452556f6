package card

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/source/repolist"
)

const (
	// singly is the most cards that are asked about one by one, unless their column takes more requests than that.
	singly = 10
	// seenCards is how many of a column's cards a baseline lists: those that came last.
	seenCards = 100
	// settle is how long a board's filter usually trails a move, and indexLag how long it may.
	settle   = 30 * time.Second
	indexLag = 10 * time.Minute
	// pageRest is the pause between two readings of a column, for each page after its first.
	pageRest = time.Minute
	// overdue is the longest that a changed board waits for the allowance, and stale the longest that any column goes unread.
	overdue = 30 * time.Minute
	stale   = 6 * time.Hour
)

// column is how far one status of one board has been read, for all the triggers that watch it.
type column struct {
	repolist.Cursor
	// Version is the board's time of change as of ReadAt, or zero if a move may have been missed since.
	Version time.Time `json:"version,omitzero"`
	ReadAt  time.Time `json:"readAt,omitzero"`
	Pages   int       `json:"pages,omitzero"`
}

// ColumnName stands for a status of a board, in keys and in the edits of the card tools.
func ColumnName(board, statusID string) string { return strings.ToLower(board) + "/" + statusID }

// readColumns returns the columns that are still watched. One's trouble is its own triggers' alone.
func (r *reading) readColumns(ctx context.Context, before map[string]*column) (map[string]*column, error) {
	watchers := map[string][]source.Watch{}
	for _, watch := range r.Watches {
		if f := watch.Filter.Card; f.Label == "" {
			name := ColumnName(f.Board, f.StatusID)
			watchers[name] = append(watchers[name], watch)
		}
	}
	columns := map[string]*column{}
	for _, name := range slices.Sorted(maps.Keys(watchers)) {
		c := &columnReading{reading: r, name: name, watches: watchers[name], filter: watchers[name][0].Filter.Card}
		if before[name] != nil {
			c.column = *before[name]
		}
		columns[name] = &c.column
		err := c.read(ctx)
		if err == nil {
			continue
		}
		if fault.Is(err, fault.Offline, fault.RateLimited, fault.Internal) {
			return nil, err
		}
		c.Version = time.Time{}
		for _, watch := range c.watches {
			r.troubles[watch.TriggerID] = err.Error()
		}
	}
	return columns, nil
}

// columnReading is one look at a column.
type columnReading struct {
	*reading
	column
	name    string
	watches []source.Watch
	filter  *source.CardFilter
}

func (c *columnReading) read(ctx context.Context) error {
	seen, err := c.boards.see(ctx, c.reading, c.filter.Board, false)
	// A sighting from before the status was made lacks it too.
	_, exists := seen.board.StatusByID(c.filter.StatusID)
	whole := err == nil && (!exists || c.due(ctx, seen.updatedAt))
	if whole {
		seen, err = c.boards.see(ctx, c.reading, c.filter.Board, true)
	}
	status, exists := seen.board.StatusByID(c.filter.StatusID)
	switch {
	case fault.Is(err, fault.NotFound):
		c.giveUp("The board %s was deleted, or gh’s account no longer has access to it. Edit the trigger to pick another.", c.filter.Board)
		return nil
	case err != nil:
		return err
	case !exists:
		c.giveUp("The status %q was deleted from the board %s. Edit the trigger to pick another.", c.filter.Status, c.filter.Board)
		return nil
	case whole:
		if err := c.readWhole(ctx, seen.board, status); err != nil {
			return err
		}
	}
	return c.readMovers(ctx)
}

func (c *columnReading) giveUp(format string, args ...any) {
	for _, watch := range c.watches {
		c.unfit[watch.TriggerID] = fmt.Sprintf(format, args...)
	}
}

// due decides whether to read the whole column. That is the net under readMovers, whose entries GitHub does not promise.
func (c *columnReading) due(ctx context.Context, version time.Time) bool {
	now, settled := c.First.Asked, version.Add(settle)
	age := now.Sub(c.ReadAt)
	switch {
	case github.IsUrgent(ctx), slices.ContainsFunc(c.watches, repolist.IsBaseline), c.tooManyMovers(), age >= stale:
		return true
	case version.Equal(c.Version) && (!c.ReadAt.Before(settled) || now.Before(settled)):
		return false
	}
	return age >= time.Duration(c.Pages-1)*pageRest && (age >= overdue || c.boards.affordable(c.Repo.Host, c.Now))
}

func (c *columnReading) tooManyMovers() bool { return len(c.movers) > max(singly, c.Pages) }

func (c *columnReading) readWhole(ctx context.Context, board github.Board, status github.BoardStatus) error {
	var latest []github.Item
	trim := func() {
		slices.SortStableFunc(latest, func(a, b github.Item) int { return b.Status.UpdatedAt.Compare(a.Status.UpdatedAt) })
		latest = latest[:min(len(latest), seenCards)]
	}
	listening := slices.DeleteFunc(slices.Clone(c.watches), repolist.IsBaseline)
	pages, err := c.Client.Column(ctx, board, status, c.Repository().Name, func(item github.Item) error {
		if latest = append(latest, item); len(latest) == 2*seenCards {
			trim()
		}
		return c.take(ctx, item, listening)
	})
	c.boards.pay(c.Repo.Host, c.Now, pages+1)
	if err != nil {
		return err
	}
	trim()
	baselines := slices.DeleteFunc(slices.Clone(c.watches), func(w source.Watch) bool { return !repolist.IsBaseline(w) })
	for _, item := range latest {
		if err := c.reportMove(ctx, item, baselines); err != nil {
			return err
		}
	}
	c.Version, c.ReadAt, c.Pages = board.UpdatedAt, c.First.Asked, pages
	c.Raise(c.ReadAt.Add(-indexLag))
	return nil
}

// readMovers asks about each card that the repository's events name, which costs the same on a board of any size.
func (c *columnReading) readMovers(ctx context.Context) error {
	if c.tooManyMovers() {
		return nil
	}
	for _, number := range slices.Sorted(maps.Keys(c.movers)) {
		if c.movers[number].At.Before(c.Floor) {
			continue
		}
		items, read := c.items[number]
		if !read {
			var err error
			if items, err = c.Client.Items(ctx, c.Repository().Name, number); err != nil {
				return err
			}
			c.items[number] = items
		}
		if at := slices.IndexFunc(items, func(i github.Item) bool { return inColumn(i, c.filter) }); at >= 0 {
			if err := c.take(ctx, items[at], c.watches); err != nil {
				return err
			}
		}
	}
	return nil
}

// take judges a card's arrival once. One that could not be judged stays new.
func (c *columnReading) take(ctx context.Context, item github.Item, watches []source.Watch) error {
	at := item.Status.UpdatedAt
	id := fmt.Sprintf("%d/%d", item.Content.Number, at.Unix())
	if !c.Take(id, at) {
		return nil
	}
	err := c.reportMove(ctx, item, repolist.Concerned(watches, true, at))
	if err != nil {
		delete(c.Judged, id)
	}
	return err
}

func (c *columnReading) reportMove(ctx context.Context, item github.Item, watches []source.Watch) error {
	if len(watches) == 0 {
		return nil
	}
	number, at := item.Content.Number, item.Status.UpdatedAt
	edits, err := c.Edits(c.cards.Subject(number))
	if err != nil || slices.ContainsFunc(edits, func(e github.Edit) bool { return e.Covers(github.Moved, c.name, at) }) {
		return err
	}
	h := issues.Happening{
		Key: fmt.Sprintf("status/%s/%d", c.name, at.Unix()), At: at,
		Fields: map[string]string{"status": repolist.Line(item.Status.Name), "label": ""},
	}
	if slices.ContainsFunc(watches, func(w source.Watch) bool { return !repolist.IsBaseline(w) }) {
		if h.Mine, err = c.movedByMe(ctx, number, at); err != nil {
			return err
		}
	}
	return c.report(ctx, watches, issues.CardOf(item.Content), h)
}

// movedByMe errs towards yes where GitHub names nobody, so that a loop is still broken.
func (c *columnReading) movedByMe(ctx context.Context, number int, at time.Time) (bool, error) {
	made := func(change github.Change) bool {
		return change.Event == github.Moved && change.At.Sub(at).Abs() <= settle
	}
	history := github.History{c.movers[number]}
	if !made(history[0]) {
		var err error
		if history, err = c.Client.History(ctx, c.Repository().Name, number); err != nil && !github.Gone(err) {
			return false, err
		}
	}
	for _, change := range slices.Backward(history) {
		if made(change) {
			me, err := c.Client.Viewer(ctx)
			return strings.EqualFold(change.Actor.Login, me), err
		}
	}
	return true, nil
}

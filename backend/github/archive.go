package github

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	// lookUpAllowance is how many requests one visit may spend on single things, as opposed to lists.
	lookUpAllowance = 36
	// archiveLife is how long history is kept after it was first read.
	archiveLife = 10 * time.Minute
)

// ErrAllowance is the error of a look-up past a visit's allowance.
var ErrAllowance = errors.New("the allowance for look-ups is used up")

// archive keeps what has been read of one repository's history, so that going through it again costs no quota.
type archive struct {
	inUse lane
	kept  map[string]any
}

// Visit is one reading of a repository's history, which is kept for a few minutes.
type Visit struct {
	Client *Client
	// Before is asked before GitHub is. Its error ends the visit, and a later one goes on from there.
	Before func() error
	// Resumed is true when the visit goes on from another, and so need not ask what is new.
	Resumed bool
	// Read counts the entries of the lists, and Reached is the time of the oldest.
	Read    int
	Reached time.Time

	archive  *archive
	lookedUp int
}

// Visit waits for its turn at a repository's history. Unless it fails, call Leave afterwards.
func (c *Client) Visit(ctx context.Context, repo string, before func() error) (*Visit, error) {
	found, there := c.archives.LoadOrStore(repo, &archive{inUse: make(lane, 1), kept: map[string]any{}})
	if !there {
		c.clock.AfterFunc(archiveLife, func() { c.archives.Delete(repo) })
	}
	a := found.(*archive) //nolint:forcetypeassert // nothing else is stored
	return &Visit{Client: c, Before: before, archive: a}, a.inUse.enter(ctx)
}

// Leave ends the visit.
func (v *Visit) Leave() { v.archive.inUse.leave() }

type lookUp[T any] struct {
	value T
	cost  int
}

// LookUp returns what read gives, which is asked once for each key. What is kept counts against the allowance
// as it did when it was read, so that a repeated visit comes to the same result.
func LookUp[T any](ctx context.Context, v *Visit, key string, read func(context.Context) (T, error)) (value T, err error) {
	if v.lookedUp >= lookUpAllowance {
		return value, ErrAllowance
	}
	found, kept := v.archive.kept[key].(lookUp[T])
	if !kept {
		if err := v.Before(); err != nil {
			return value, err
		}
		ctx, counted := Tally(ctx)
		if found.value, err = read(ctx); err != nil {
			return value, err
		}
		found.cost = int(counted.Load())
		v.archive.kept[key] = found
	}
	v.lookedUp += found.cost
	return found.value, nil
}

// Chronicle is a list that grows at its front.
type Chronicle[Page, Entry any] struct {
	Address string
	// Most bounds how many entries are read.
	Most    int
	Entries func(Page) []Entry
	Stamp   func(Entry) (id int64, at time.Time)
}

type chronicled[Entry any] struct {
	entries    []Entry
	etag, next string
}

// Since returns the entries back to a time or a little further, newest first, and whether Most stopped it short
// of that. The caller must not change them.
func (c Chronicle[Page, Entry]) Since(ctx context.Context, v *Visit, from time.Time) (entries []Entry, short bool, err error) {
	list, kept := v.archive.kept[c.Address].(chronicled[Entry])
	if !kept || !v.Resumed {
		if list, err = c.front(ctx, v, list); err != nil {
			return nil, false, err
		}
	}
	read := v.Read
	for {
		v.archive.kept[c.Address] = list
		if len(list.entries) == 0 {
			return nil, false, nil
		}
		_, v.Reached = c.Stamp(list.entries[len(list.entries)-1])
		v.Read = read + len(list.entries)
		if whole := list.next == "" || v.Reached.Before(from); whole || len(list.entries) >= c.Most {
			return list.entries, !whole, nil
		}
		page, answer, err := c.page(ctx, v, list.next, "")
		if err != nil {
			return nil, false, err
		}
		if list.entries, list.next = c.join(list.entries, page), answer.Next; len(page) == 0 {
			list.next = ""
		}
	}
}

// front reads the first page. What was kept stays if that page reaches back to it.
func (c Chronicle[Page, Entry]) front(ctx context.Context, v *Visit, old chronicled[Entry]) (chronicled[Entry], error) {
	page, answer, err := c.page(ctx, v, c.Address, old.etag)
	if err != nil || answer.NotModified {
		return old, err
	}
	if joined := c.join(page, old.entries); answer.Next != "" && len(joined) < len(page)+len(old.entries) {
		return chronicled[Entry]{joined, answer.ETag, old.next}, nil
	}
	return chronicled[Entry]{page, answer.ETag, answer.Next}, nil
}

func (c Chronicle[Page, Entry]) page(ctx context.Context, v *Visit, address, etag string) ([]Entry, Answer, error) {
	if err := v.Before(); err != nil {
		return nil, Answer{}, err
	}
	var page Page
	answer, err := v.Client.Get(ctx, address, etag, &page)
	return c.Entries(page), answer, err
}

// join drops the repeats that come of entries moving to the next page while the list is read.
func (c Chronicle[Page, Entry]) join(newer, older []Entry) []Entry {
	have := make(map[int64]bool, len(newer))
	for _, entry := range newer {
		id, _ := c.Stamp(entry)
		have[id] = true
	}
	return append(newer, slices.DeleteFunc(slices.Clone(older), func(entry Entry) bool {
		id, _ := c.Stamp(entry)
		return have[id]
	})...)
}

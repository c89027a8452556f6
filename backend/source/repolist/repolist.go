// Package repolist is what the GitHub sources share: reading one fixed, newest-first list of a repository
// conditionally, following the repository through renames, and timing the sweep, a slow second reading
// through filtered lists that catches what the first page cannot show.
package repolist

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
)

// Position is the part of a source's state that says how far its lists have been read.
type Position struct {
	// Asked is the name that the engine knows Repo by, which may be a former one.
	Asked string            `json:"asked"`
	Repo  github.Repository `json:"repo"`
	ETag  string            `json:"etag"`
	// Digest is of the first page. An ETag also changes with the token, and a proxy may drop it.
	Digest string `json:"digest"`
	// Swept holds the ETags of the last sweep, by address below the repository's.
	Swept map[string]string `json:"swept,omitempty"`
}

// List is one source's list, for any number of repositories. It is safe for concurrent use.
type List struct {
	hub     *github.Hub
	address string
	sweeps  schedule
}

// New makes the list at an address below a repository's.
func New(hub *github.Hub, address string) *List {
	return &List{hub: hub, address: address}
}

// Reading is one look in progress.
type Reading struct {
	source.Look
	Client *github.Client
	// First is the answer for the first page.
	First github.Answer
	// Answered is the time of the latest answer for the first page of any list.
	Answered time.Time
	// Sweep is true when the source is to read its filtered lists too. The source may set it.
	Sweep bool

	list     *List
	position *Position
	changed  bool
	swept    map[string]string
}

// Decode reads a source's state. One that is empty or damaged gives a fresh start, which repeats
// nothing because events have keys.
func Decode[State any](look source.Look) State {
	var state, fresh State
	if json.Unmarshal(look.State, &state) != nil {
		return fresh
	}
	return state
}

// Open reads the first page into page unless it is unchanged, and moves position on. With again, or
// for a baseline, it reads the page in any case.
func (l *List) Open(ctx context.Context, look source.Look, position *Position, again bool, page any) (*Reading, error) {
	r := &Reading{Look: look, Client: l.hub.Client(look.Repo.Host), list: l, position: position, swept: map[string]string{}}
	afresh := position.Asked != look.Repo.Name || slices.ContainsFunc(look.Watches, IsBaseline)
	if afresh {
		if err := r.identify(ctx, look.Repo.Name); err != nil {
			return nil, err
		}
	}
	etag := position.ETag
	if afresh || again {
		etag = ""
	}
	var err error
	if r.First, err = r.Client.Get(ctx, r.Path(l.address), etag, page); err != nil {
		return nil, err
	}
	r.Answered = r.First.Answered
	if !r.First.NotModified {
		digest := Digest(page)
		r.changed = position.Digest != "" && position.Digest != digest
		position.ETag, position.Digest = r.First.ETag, digest
	}
	r.Sweep = afresh || r.First.Moved || l.sweeps.due(l.address, look, r.changed)
	if r.Sweep && !afresh {
		if err := r.identify(ctx, position.Repo.Name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// IsBaseline reports whether this is a trigger's first look.
func IsBaseline(watch source.Watch) bool { return watch.Baseline.IsZero() }

func (r *Reading) identify(ctx context.Context, name string) error {
	etag := r.position.Swept[""]
	if r.position.Asked != r.Repo.Name {
		etag = ""
	}
	var err error
	r.position.Repo, r.swept[""], err = r.Client.Reread(ctx, name, r.position.Repo, etag)
	r.position.Asked = r.Repo.Name
	return err
}

// CatchingUp reports whether the pages after the first matter. They do not to a baseline, and a first
// look has no place to stop.
func (r *Reading) CatchingUp() bool {
	return len(r.State) > 0 && slices.ContainsFunc(r.Watches, func(watch source.Watch) bool { return !IsBaseline(watch) })
}

// Path is the full form of an address below the repository's.
func (r *Reading) Path(address string) string { return github.RepoPath(r.position.Repo.Name) + address }

// Identity names the repository in keys and subjects. A rename does not change it.
func (r *Reading) Identity() string { return Identity(r.Repo.Host, r.position.Repo) }

// Identity names a host's repository in keys and subjects.
func Identity(host string, repo github.Repository) string { return fmt.Sprintf("%s/%d", host, repo.ID) }

// Repository is the repository as it was last read.
func (r *Reading) Repository() github.Repository { return r.position.Repo }

// Has reports whether the trigger already has the event.
func (r *Reading) Has(watch source.Watch, key string) bool {
	return r.Known != nil && r.Known(watch.TriggerID, key)
}

// Edits lists what this computer has done to a subject. An edit is stored before it is sent, so asking after
// a change has been read misses none.
func (r *Reading) Edits(subject string) ([]github.Edit, error) {
	if r.Own == nil {
		return nil, nil
	}
	return r.Own(subject)
}

// Filtered gives visit the pages of a list below the repository, until it returns false. It gives none
// if this look has read the list, or if it is as the last sweep found it and whole is false.
func Filtered[Page any](ctx context.Context, r *Reading, address string, whole bool, visit func(Page) bool) error {
	if _, read := r.swept[address]; read {
		return nil
	}
	etag := r.position.Swept[address]
	if whole {
		etag = ""
	}
	var page Page
	answer, err := r.Client.Get(ctx, r.Path(address), etag, &page)
	if err != nil {
		return err
	}
	r.swept[address], r.Answered = answer.ETag, answer.Answered
	if answer.NotModified || !visit(page) {
		return nil
	}
	return github.Walk(ctx, r.Client, answer.Next, visit)
}

// BaselinesFirst orders the watches for Filtered, so that a list which two share is read whole if either needs that.
func (r *Reading) BaselinesFirst() []source.Watch {
	watches := slices.Clone(r.Watches)
	slices.SortStableFunc(watches, func(a, b source.Watch) int { return a.Baseline.Compare(b.Baseline) })
	return watches
}

// Close ends a look that succeeded. state points to the struct that holds the Position.
func (r *Reading) Close(state any, events map[string][]source.Event) (source.Found, error) {
	if r.Sweep {
		if _, read := r.swept[""]; !read {
			r.swept[""] = r.position.Swept[""]
		}
		r.position.Swept = r.swept
	}
	encoded, err := json.Marshal(state)
	if err != nil {
		return source.Found{}, err
	}
	if r.Sweep {
		r.list.sweeps.done(r.list.address, r.Look, encoded)
	}
	for _, list := range events {
		slices.SortStableFunc(list, func(a, b source.Event) int { return a.At.Compare(b.At) })
	}
	return source.Found{
		Events:        events,
		State:         encoded,
		At:            r.First.Asked,
		Changed:       r.changed,
		MinInterval:   min(r.First.PollInterval, time.Hour),
		DefaultBranch: r.position.Repo.DefaultBranch,
	}, nil
}

// Digest is a short fingerprint of plain data.
func Digest(value any) string {
	sum := sha256.Sum256(Encode(value))
	return hex.EncodeToString(sum[:8])
}

// Encode is the JSON of plain data, for which encoding cannot fail.
func Encode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Package feed tells every client what has changed, so that none has to poll. It says only which records
// changed: readers fetch them again. A slow reader holds nobody up, because what it has not read is merged.
package feed

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
)

// Topic is a kind of record.
type Topic string

// The topics. A change's ID is the record's own, except for Events (the trigger's), Messages and Changes
// (the session's), and Checks (the project's).
const (
	Projects  Topic = "projects"
	Triggers  Topic = "triggers"
	Pipelines Topic = "pipelines"
	Checks    Topic = "checks"
	Events    Topic = "events"
	Sessions  Topic = "sessions"
	Messages  Topic = "messages"
	Changes   Topic = "changes"
	Worktrees Topic = "worktrees"
	Approvals Topic = "approvals"
	Holds     Topic = "holds"
	Settings  Topic = "settings"
	Effects   Topic = "effects"
	Servers   Topic = "servers"
	Macros    Topic = "macros"
	Jobs      Topic = "jobs"
	Tokens    Topic = "tokens"
	Config    Topic = "config"
	Residents Topic = "residents"
	Slack     Topic = "slack"
	Coverage  Topic = "coverage"
)

// Values lists every topic.
func (Topic) Values() []Topic {
	return []Topic{
		Projects, Triggers, Pipelines, Checks, Events, Sessions, Messages, Changes, Worktrees, Approvals, Holds, Settings, Effects,
		Servers, Macros, Jobs, Tokens, Config, Residents, Slack, Coverage,
	}
}

// Change names a record that changed. An empty ID stands for any of the topic's.
type Change struct {
	Topic Topic  `json:"topic"`
	ID    string `json:"id"`
}

// Batch is everything that changed since a reader's last batch.
type Batch struct {
	// Seq numbers the newest publication that the batch covers.
	Seq uint64 `json:"seq"`
	// Reset tells the reader to fetch everything again. A reader's first batch has it, which makes its
	// snapshot atomic with subscribing, and so has the batch of a reader that fell too far behind.
	Reset   bool     `json:"reset"`
	Changes []Change `json:"changes"`
}

const backlog = 512

// Feed fans changes out to readers. The zero value is ready.
type Feed struct {
	mu      sync.Mutex // guards the fields here and every reader's unread batch
	seq     uint64
	readers map[*Reader]struct{}
}

// Reader is one subscription.
type Reader struct {
	feed   *Feed
	topics []Topic
	ready  chan struct{}
	unread Batch
}

// Subscribe follows the topics, or all of them if none is named, until Close.
func (f *Feed) Subscribe(topics ...Topic) *Reader {
	f.mu.Lock()
	defer f.mu.Unlock()
	r := &Reader{feed: f, topics: topics, ready: make(chan struct{}, 1), unread: Batch{Seq: f.seq, Reset: true}}
	r.ready <- struct{}{}
	if f.readers == nil {
		f.readers = map[*Reader]struct{}{}
	}
	f.readers[r] = struct{}{}
	return r
}

// Publish announces changes that are already visible to readers of the store. It never blocks.
func (f *Feed) Publish(changes ...Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seq++
	for r := range f.readers {
		for _, change := range changes {
			if len(r.topics) == 0 || slices.Contains(r.topics, change.Topic) {
				r.add(f.seq, change)
			}
		}
	}
}

func (r *Reader) add(seq uint64, change Change) {
	r.unread.Seq = seq
	switch {
	case r.unread.Reset || slices.Contains(r.unread.Changes, change):
	case len(r.unread.Changes) == backlog:
		r.unread.Reset, r.unread.Changes = true, nil
	default:
		r.unread.Changes = append(r.unread.Changes, change)
	}
	r.Nudge()
}

// Ready receives when there may be something to Take.
func (r *Reader) Ready() <-chan struct{} { return r.ready }

// Take returns what is unread.
func (r *Reader) Take() Batch {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	batch := r.unread
	r.unread = Batch{Seq: batch.Seq}
	select {
	case <-r.ready:
	default:
	}
	return batch
}

// Next waits for a batch.
func (r *Reader) Next(ctx context.Context) (Batch, error) {
	select {
	case <-r.ready:
		return r.Take(), nil
	case <-ctx.Done():
		return Batch{}, ctx.Err()
	}
}

// Close ends the subscription.
func (r *Reader) Close() {
	r.feed.mu.Lock()
	defer r.feed.mu.Unlock()
	delete(r.feed.readers, r)
}

// Wait returns when there is something to Take, when the time has passed or when ctx ends.
func (r *Reader) Wait(ctx context.Context, clock clockwork.Clock, atMost time.Duration) {
	timer := clock.NewTimer(atMost)
	defer timer.Stop()
	select {
	case <-r.ready:
	case <-timer.Chan():
	case <-ctx.Done():
	}
}

// Nudge wakes the reader although nothing was published.
func (r *Reader) Nudge() {
	select {
	case r.ready <- struct{}{}:
	default:
	}
}

package repolist

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"sync"
	"time"

	"switchboard/backend/source"
)

const (
	sweepEvery = 15 * time.Minute
	// sweepGrace is how long a sweep gives way to looks that may hold an event, and the least time between two.
	sweepGrace = 2 * time.Minute
)

// schedule times the sweeps. It lives in memory so that an idle look has nothing to store.
type schedule struct {
	mu    sync.Mutex
	turns map[source.Repo]turn
}

type turn struct {
	at time.Time
	// replaced is the state that the last sweep changed. Meeting it again means that the result was not stored.
	replaced []byte
}

func (s *schedule) due(list string, look source.Look, changed bool) bool {
	s.mu.Lock()
	next, scheduled := s.turns[look.Repo]
	s.mu.Unlock()
	switch {
	case !scheduled && changed:
		// The engine was not running, and more than the first page may have changed meanwhile.
		return true
	case !scheduled:
		s.done(list, look, look.State)
		return false
	case bytes.Equal(next.replaced, fingerprint(look.State)):
		return true
	case next.at.Sub(look.Now) > sweepEvery+sweepGrace:
		// The clock has been set back.
		return true
	case changed:
		return !look.Now.Before(next.at.Add(sweepGrace))
	}
	return !look.Now.Before(next.at)
}

// done books the next sweep. Each list has its own moment in the quarter hour, so that lists which
// start or wake together do not sweep together.
func (s *schedule) done(list string, look source.Look, state []byte) {
	seconds := binary.BigEndian.Uint32(fingerprint([]byte(look.Repo.Name + list)))
	offset := time.Duration(seconds) * time.Second % sweepEvery
	next := turn{at: look.Now.Add(sweepGrace - offset).Truncate(sweepEvery).Add(sweepEvery + offset)}
	if !bytes.Equal(state, look.State) {
		next.replaced = fingerprint(look.State)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turns == nil {
		s.turns = map[source.Repo]turn{}
	}
	s.turns[look.Repo] = next
}

func fingerprint(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

package card

import (
	"context"
	"sync"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
)

const (
	// probeEvery is how long one conditional request answers for a board, and crowdedProbeEvery how long once
	// the account makes crowded requests a minute.
	probeEvery        = 4 * time.Second
	crowdedProbeEvery = 45 * time.Second
	crowded           = 100
	// askEvery is how often GraphQL is asked instead, on a host whose REST API has no boards.
	askEvery = time.Minute
	// troubleLasts is how long a refusal that only the user can mend is believed.
	troubleLasts = 5 * time.Minute

	// Reading columns may take one request every columnPace in the long run, and run ahead by columnBurst.
	columnPace  = 10 * time.Second
	columnBurst = 20 * time.Minute
)

// boards is what is known of boards, for all the repositories that have cards on them. The zero value is ready.
type boards struct {
	mu    sync.Mutex
	known map[boardKey]sighting
	// paidUntil is, by host, the time up to which the allowance for columns is spent.
	paidUntil map[string]time.Time
}

type boardKey struct{ host, name string }

// sighting is a board as last seen.
type sighting struct {
	// board is as GraphQL last gave it. updatedAt may be later than its own.
	board     github.Board
	updatedAt time.Time
	etag      string
	trouble   error
	// at is when it was seen, and lasts for how long that holds.
	at    time.Time
	lasts time.Duration
}

// see says when a board last changed. With whole, or for a person who waits, its statuses are up to date too.
func (b *boards) see(ctx context.Context, r *reading, name string, whole bool) (sighting, error) {
	key := boardKey{r.Repo.Host, name}
	b.mu.Lock()
	s := b.known[key]
	b.mu.Unlock()
	age := r.Now.Sub(s.at)
	ask := whole || github.IsUrgent(ctx)
	if !ask && (age < 0 || age >= s.lasts) {
		if ask = s.board.ID == "" || s.trouble != nil; !ask {
			var err error
			if ask, err = s.probe(ctx, r); err != nil {
				return s, err
			}
		}
	}
	if ask && !r.asked[name] {
		r.asked[name] = true
		s.board, s.trouble = r.Client.Board(ctx, name)
		s.at, s.updatedAt = r.Now, s.board.UpdatedAt
		if fault.Is(s.trouble, fault.NeedsUser) {
			s.lasts = troubleLasts
		} else if s.trouble != nil || s.lasts != askEvery {
			s.lasts = probeEvery
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.known == nil {
		b.known = map[boardKey]sighting{}
	}
	b.known[key] = s
	return s, s.trouble
}

// probe asks conditionally. It reports whether GraphQL must be asked after all, which gives the reason for a refusal.
func (s *sighting) probe(ctx context.Context, r *reading) (ask bool, err error) {
	var now struct {
		UpdatedAt time.Time `json:"updated_at"`
	}
	answer, err := r.Client.Get(ctx, s.board.Address, s.etag, &now)
	switch {
	case fault.Is(err, fault.NeedsUser):
		s.lasts = askEvery
		return true, nil
	case err != nil:
		return false, err
	case now.UpdatedAt.After(s.updatedAt):
		s.updatedAt = now.UpdatedAt
	}
	s.etag, s.at, s.lasts = answer.ETag, r.Now, probeEvery
	if r.Client.Budget().Requests > crowded {
		s.lasts = crowdedProbeEvery
	}
	return false, nil
}

// affordable reports whether a host's allowance has room to read a column.
func (b *boards) affordable(host string, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.paidUntil[host].Sub(now) < columnBurst
}

func (b *boards) pay(host string, now time.Time, requests int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.paidUntil == nil {
		b.paidUntil = map[string]time.Time{}
	}
	b.paidUntil[host] = now.Add(max(b.paidUntil[host].Sub(now), 0) + time.Duration(requests)*columnPace)
}

package fakegithub

import (
	"cmp"
	"net/http"
	"strconv"
	"time"
)

// HourlyLimit is the primary rate limit: how many counted requests the user gets in an hour.
const HourlyLimit = 5000

// Limit is a rate limit that refuses every REST request, conditional ones too.
type Limit struct {
	// Secondary leaves x-ratelimit-remaining as it is. A primary limit sets it to 0.
	Secondary bool
	// For is how long it lasts by the server's clock: a minute unless set.
	For time.Duration
	// RetryAfter adds a retry-after header with the time left.
	RetryAfter bool
	// Status is 403 unless set. GitHub also uses 429.
	Status int
}

type budget struct {
	used  int
	reset time.Time
	limit Limit
	until time.Time
}

// RateLimit starts a limit now.
func (s *Server) RateLimit(limit Limit) {
	defer s.lock()()
	b := &s.budget
	b.limit, b.until = limit, s.now().Add(cmp.Or(limit.For, time.Minute))
	if !limit.Secondary {
		b.used, b.reset = HourlyLimit, b.until
	}
}

// LiftRateLimit ends any limit and starts a new hour.
func (s *Server) LiftRateLimit() {
	defer s.lock()()
	s.budget = budget{}
}

// SetRemaining leaves n counted requests in this hour, as if other programs had used the rest.
func (s *Server) SetRemaining(n int) {
	defer s.lock()()
	s.budget.advance(s.now())
	s.budget.used = HourlyLimit - n
}

func (b *budget) advance(now time.Time) {
	if !now.Before(b.reset) {
		b.used, b.reset = 0, now.Add(time.Hour)
	}
	if !now.Before(b.until) {
		b.limit = Limit{}
	}
}

// spend answers with serve unless a limit is in force, and says what is left.
func (b *budget) spend(now time.Time, serve func() answer) answer {
	b.advance(now)
	var a answer
	switch status := cmp.Or(b.limit.Status, http.StatusForbidden); {
	case b.limit.Secondary:
		a = refusal(status, "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.")
	case b.used >= HourlyLimit:
		a = refusal(status, "API rate limit exceeded for user ID "+strconv.FormatInt(userID(Maintainer), 10)+".")
	default:
		a = serve()
		if a.counted = a.status != http.StatusNotModified; a.counted {
			b.used++
		}
	}
	if b.limit.RetryAfter {
		a.header.Set("Retry-After", seconds(b.until.Sub(now)))
	}
	a.header.Set("X-Ratelimit-Limit", strconv.Itoa(HourlyLimit))
	a.header.Set("X-Ratelimit-Remaining", strconv.Itoa(HourlyLimit-b.used))
	a.header.Set("X-Ratelimit-Used", strconv.Itoa(b.used))
	a.header.Set("X-Ratelimit-Reset", strconv.FormatInt(b.reset.Unix(), 10))
	a.header.Set("X-Ratelimit-Resource", "core")
	return a
}

func seconds(d time.Duration) string { return strconv.Itoa(int((d + time.Second - 1) / time.Second)) }

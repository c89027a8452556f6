// Package stamp is the time that records carry: milliseconds in the database, where it sorts and
// compares as a number in any zone, and RFC 3339 in JSON.
package stamp

import "time"

// Time is milliseconds since the epoch. Zero means never.
type Time int64

// Of converts t, keeping the zero time zero.
func Of(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Time converts back, keeping zero the zero time.
func (t Time) Time() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t))
}

// Add returns the time d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns how long after u the time is.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// MarshalText writes RFC 3339 in UTC.
func (t Time) MarshalText() ([]byte, error) { return time.UnixMilli(int64(t)).UTC().MarshalText() }

// UnmarshalText reads RFC 3339.
func (t *Time) UnmarshalText(text []byte) error {
	var parsed time.Time
	err := parsed.UnmarshalText(text)
	*t = Of(parsed)
	return err
}

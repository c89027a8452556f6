package schedule

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows has no zone files

	"github.com/robfig/cron/v3"

	"switchboard/backend/source"
)

// After yields the times of a clean filter that come after a moment, in order and in the filter's zone.
//
// They are found on a clock that has no daylight saving, and only then placed in the zone. So a time that
// the zone's clock shows twice comes once, at its first showing, and those that it skips come once, at the jump.
func After(f source.ScheduleFilter, moment time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		zone, err := loadZone(f.Zone)
		if err != nil {
			return
		}
		if f.Repeat == source.Once {
			if f.At.Time().After(moment) {
				yield(f.At.Time().In(zone))
			}
			return
		}
		readings, err := pattern(f)
		if err != nil {
			return
		}
		last := moment
		for reading := readings.Next(face(moment.In(zone))); !reading.IsZero(); reading = readings.Next(reading) {
			if at := place(reading, zone); at.After(last) {
				if last = at; !yield(at) {
					return
				}
			}
		}
	}
}

// zones keeps what was loaded, since every load reads and parses a file.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	known, _ := zones.Load(name)
	if zone, ok := known.(*time.Location); ok {
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

// face is what t's clock shows, as a time in UTC.
func face(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// place returns the first moment at which the zone's clock shows the reading or has passed it.
func place(reading time.Time, zone *time.Location) time.Time {
	// No zone is a day from UTC, so this begins before the reading.
	for from := reading.Add(-24 * time.Hour).In(zone); ; {
		ahead := reading.Sub(face(from))
		if ahead <= 0 {
			return from
		}
		_, until := from.ZoneBounds()
		if at := from.Add(ahead); !until.After(from) || at.Before(until) {
			return at
		}
		from = until
	}
}

var cronParser = cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor)

// pattern gives the clock readings of a filter that repeats.
func pattern(f source.ScheduleFilter) (cron.Schedule, error) {
	if f.Repeat == source.Cron {
		return cronParser.Parse(f.Cron)
	}
	clock, err := time.Parse(timeLayout, f.Time)
	if err != nil {
		return nil, err
	}
	days := "*"
	switch f.Repeat {
	case source.Monthly:
		return monthly{f.Day, clock}, nil
	case source.Weekdays:
		days = "1-5"
	case source.Weekly:
		numbers := make([]string, len(f.Days))
		for i, day := range f.Days {
			numbers[i] = strconv.Itoa(day)
		}
		days = strings.Join(numbers, ",")
	default:
	}
	return cronParser.Parse(fmt.Sprintf("%d %d * * %s", clock.Minute(), clock.Hour(), days))
}

// monthly is what cron cannot say: a day of each month, or its last day.
type monthly struct {
	day   int
	clock time.Time
}

func (m monthly) Next(after time.Time) time.Time {
	for month := after.Month(); ; month++ {
		last := time.Date(after.Year(), month+1, 0, 0, 0, 0, 0, time.UTC).Day()
		if next := time.Date(after.Year(), month, min(m.day, last), m.clock.Hour(), m.clock.Minute(), 0, 0, time.UTC); next.After(after) {
			return next
		}
	}
}

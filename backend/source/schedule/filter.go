package schedule

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/thlib/go-timezone-local/tzlocal"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

const (
	timeLayout = "15:04"
	maxCron    = 200
)

func refuse(part, format string, args ...any) error {
	return fault.Field("filter.schedule."+part, format, args...)
}

// Clean returns a filter as it is stored: with its zone, and with only the parts that its repeat needs.
func Clean(f source.ScheduleFilter) (*source.ScheduleFilter, error) {
	if !slices.Contains(f.Repeat.Values(), f.Repeat) {
		return nil, refuse("repeat", "A schedule cannot repeat %q. Use once, daily, weekdays, weekly, monthly or cron.", f.Repeat)
	}
	clean := source.ScheduleFilter{Repeat: f.Repeat, Zone: cmp.Or(strings.TrimSpace(f.Zone), localZone())}
	zone, err := loadZone(clean.Zone)
	if err != nil || clean.Zone == "" || clean.Zone == "Local" {
		return nil, refuse("zone", "There is no time zone %q. Use a name such as Europe/Brussels or UTC.", clean.Zone)
	}
	if f.Repeat == source.Cron {
		clean.Cron, err = cleanCron(f.Cron)
		return &clean, err
	}
	if f.Repeat == source.Once && f.Date == "" && f.At != 0 {
		f.Date, f.Time = f.At.Time().In(zone).Format(time.DateOnly), f.At.Time().In(zone).Format(timeLayout)
	}
	clock, err := time.Parse(timeLayout, strings.TrimSpace(f.Time))
	if err != nil {
		return nil, refuse("time", "%q is not a time of day. Write it as 08:00 or 17:30.", f.Time)
	}
	clean.Time = clock.Format(timeLayout)
	switch f.Repeat {
	case source.Once:
		clean.Date, clean.At = strings.TrimSpace(f.Date), f.At
		reading, err := time.Parse(time.DateOnly+timeLayout, clean.Date+clean.Time)
		if err != nil {
			return nil, refuse("date", "%q is not a date. Write it as 2030-01-31.", f.Date)
		}
		// At says more, with its seconds and its side of a change of the clocks, for as long as the two agree.
		if !face(f.At.Time().In(zone)).Truncate(time.Minute).Equal(reading) {
			clean.At = stamp.Of(place(reading, zone))
		}
	case source.Weekly:
		clean.Days = slices.Compact(slices.Sorted(slices.Values(f.Days)))
		if len(clean.Days) == 0 || clean.Days[0] < 0 || slices.Max(clean.Days) > 6 {
			return nil, refuse("days", "Pick at least one day of the week, from 0 for Sunday to 6.")
		}
	case source.Monthly:
		if clean.Day = f.Day; f.Day < 1 || f.Day > 31 {
			return nil, refuse("day", "A month has no day %d. Use 1 to 31.", f.Day)
		}
	default:
	}
	return &clean, nil
}

// localZone returns the name of this computer's zone, or nothing.
func localZone() string {
	name, set := os.LookupEnv("TZ")
	switch name = strings.TrimPrefix(name, ":"); {
	case !set:
		name, _ = tzlocal.RuntimeTZ()
	case filepath.IsAbs(name): // as in TZ=:/etc/localtime
		file, _ := filepath.EvalSymlinks(name)
		_, name, _ = strings.Cut(file, "/zoneinfo/")
	case name == "":
		name = "UTC"
	}
	return name
}

// sunday7 is the other number that crontabs have for Sunday, alone or at the end of a range.
var sunday7 = regexp.MustCompile(`(^|,|-)7($|,)`)

func cleanCron(text string) (string, error) {
	const shape = "Give five fields (minute, hour, day, month, weekday), such as 0 8 * * 1-5."
	fields := strings.Fields(strings.ToLower(text))
	if len(fields) == 5 {
		fields[4] = sunday7.ReplaceAllStringFunc(fields[4], strings.NewReplacer("-7", "-6,0", "7", "0").Replace)
	}
	expression := strings.Join(fields, " ")
	// The parser also takes intervals, which are not times on a clock.
	if len(expression) > maxCron || strings.HasPrefix(expression, "@every") {
		return "", refuse("cron", "That is not a cron expression. %s", shape)
	}
	if _, err := cronParser.Parse(expression); err != nil {
		return "", refuse("cron", "%q is not a cron expression: %v. %s", expression, err, shape)
	}
	return expression, nil
}

// Ahead refuses a clean filter that has no time left to come.
func Ahead(f source.ScheduleFilter, now time.Time) error {
	for range After(f, now) {
		return nil
	}
	if f.Repeat == source.Once {
		return refuse("time", "%s %s has passed in %s. Pick a later time.", f.Date, f.Time, f.Zone)
	}
	return refuse("cron", "%q never comes due. Check its day and month.", f.Cron)
}

// Describe names a clean filter, such as "Weekdays at 08:00".
func Describe(f source.ScheduleFilter) string {
	switch f.Repeat {
	case source.Once:
		date, _ := time.Parse(time.DateOnly, f.Date)
		return fmt.Sprintf("Once on %s at %s", date.Format("2 Jan 2006"), f.Time)
	case source.Daily:
		return "Every day at " + f.Time
	case source.Weekdays:
		return "Weekdays at " + f.Time
	case source.Weekly:
		var names []string
		for _, day := range []int{1, 2, 3, 4, 5, 6, 0} {
			if slices.Contains(f.Days, day) {
				names = append(names, time.Weekday(day).String()[:3])
			}
		}
		return fmt.Sprintf("Every %s at %s", strings.Join(names, ", "), f.Time)
	case source.Monthly:
		return fmt.Sprintf("Monthly on the %s at %s", humanize.Ordinal(f.Day), f.Time)
	default:
		return "Cron " + f.Cron
	}
}

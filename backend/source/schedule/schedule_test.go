package schedule_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
)

type filter = source.ScheduleFilter

func moment(t require.TestingT, text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	require.NoError(t, err)
	return at
}

func clean(t require.TestingT, f filter) filter {
	cleaned, err := schedule.Clean(f)
	require.NoError(t, err)
	return *cleaned
}

func TestTheTimesThatComeNext(t *testing.T) {
	const brussels = "Europe/Brussels"
	for name, c := range map[string]struct {
		filter filter
		after  string
		want   []string
	}{
		"Every day at 02:30": {filter{Repeat: source.Daily, Time: "2:30", Zone: brussels}, "2030-03-30T12:00:00Z",
			[]string{"2030-03-31T03:00:00+02:00", "2030-04-01T02:30:00+02:00"}},
		"Cron 30 2 * * *": {filter{Repeat: source.Cron, Cron: " 30  2 * * * ", Zone: brussels}, "2030-10-26T12:00:00Z",
			[]string{"2030-10-27T02:30:00+02:00", "2030-10-28T02:30:00+01:00"}},
		"Weekdays at 08:00": {filter{Repeat: source.Weekdays, Time: "08:00", Zone: "Asia/Tokyo"}, "2030-01-03T23:00:00Z",
			[]string{"2030-01-07T08:00:00+09:00"}},
		"Every Wed, Sun at 08:00": {filter{Repeat: source.Weekly, Days: []int{3, 0, 3}, Time: "08:00", Zone: "UTC"}, "2030-01-01T00:00:00Z",
			[]string{"2030-01-02T08:00:00Z", "2030-01-06T08:00:00Z"}},
		"Monthly on the 31st at 09:00": {filter{Repeat: source.Monthly, Day: 31, Time: "09:00", Zone: "UTC"}, "2031-12-31T09:00:00Z",
			[]string{"2032-01-31T09:00:00Z", "2032-02-29T09:00:00Z", "2032-03-31T09:00:00Z", "2032-04-30T09:00:00Z"}},
		"Cron 0 8 * * 6-6,0": {filter{Repeat: source.Cron, Cron: "0 8 * * 6-7", Zone: "UTC"}, "2030-01-01T00:00:00Z",
			[]string{"2030-01-05T08:00:00Z", "2030-01-06T08:00:00Z", "2030-01-12T08:00:00Z"}},
		"Once on 1 Jul 2030 at 08:00": {filter{Repeat: source.Once, Date: "2030-07-01", Time: "08:00", Zone: brussels}, "2030-01-01T00:00:00Z",
			[]string{"2030-07-01T08:00:00+02:00"}},
	} {
		f := clean(t, c.filter)
		require.Equal(t, name, schedule.Describe(f))
		require.Equal(t, f, clean(t, f))
		var got []string
		for at := range schedule.After(f, moment(t, c.after)) {
			if got = append(got, at.Format(time.RFC3339)); len(got) == len(c.want) {
				break
			}
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestADailyTimeComesOnceEachDayInAnyZoneHoweverOftenItIsLookedAt(t *testing.T) {
	zones := rapid.SampledFrom([]string{"America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu"})
	rapid.Check(t, func(t *rapid.T) {
		f := clean(t, filter{Repeat: source.Daily, Zone: zones.Draw(t, "zone"),
			Time: fmt.Sprintf("%d:%02d", rapid.IntRange(0, 3).Draw(t, "hour"), 15*rapid.IntRange(0, 3).Draw(t, "quarter"))})
		from := moment(t, rapid.SampledFrom([]string{"2030-03-05T00:00:00Z", "2030-09-01T00:00:00Z", "2030-10-01T00:00:00Z"}).Draw(t, "from"))
		look := source.Look{Watches: []source.Watch{{TriggerID: "t", Filter: source.Filter{Schedule: &f}, Baseline: from}}}
		step := time.Duration(rapid.IntRange(200, 1200).Draw(t, "minutes")) * time.Minute
		var last time.Time
		for look.Now = from; look.Now.Before(from.AddDate(0, 0, 40)); look.Now = look.Now.Add(step) {
			found, err := schedule.Source{}.Look(t.Context(), look)
			require.NoError(t, err)
			require.True(t, found.Next.After(look.Now))
			look.State = found.State
			for _, e := range found.Events["t"] {
				day := moment(t, e.Fields["date"]+"T00:00:00Z")
				require.True(t, last.IsZero() || day.Sub(last) == 24*time.Hour, "%s follows %s", day, last)
				last = day
			}
		}
		require.False(t, last.IsZero())
	})
}

func TestABadScheduleNamesItsPart(t *testing.T) {
	for _, c := range []struct {
		part   string
		filter filter
	}{
		{"repeat", filter{Repeat: "hourly"}},
		{"zone", filter{Repeat: source.Daily, Time: "08:00", Zone: "Mars/Olympus"}},
		{"time", filter{Repeat: source.Daily, Time: "25:00", Zone: "UTC"}},
		{"date", filter{Repeat: source.Once, Time: "08:00", Date: "2030-02-30", Zone: "UTC"}},
		{"days", filter{Repeat: source.Weekly, Time: "08:00", Zone: "UTC"}},
		{"day", filter{Repeat: source.Monthly, Time: "08:00", Day: 32, Zone: "UTC"}},
		{"cron", filter{Repeat: source.Cron, Cron: "@every 1s", Zone: "UTC"}},
		{"cron", filter{Repeat: source.Cron, Cron: "* * * * * *", Zone: "UTC"}},
	} {
		_, err := schedule.Clean(c.filter)
		require.Error(t, err, c.filter)
		require.Equal(t, "filter.schedule."+c.part, fault.From(err).Field)
	}
	require.ErrorContains(t, schedule.Ahead(clean(t, filter{Repeat: source.Cron, Cron: "0 0 30 2 *", Zone: "UTC"}), time.Now()), "never")
	require.ErrorContains(t, schedule.Ahead(clean(t, filter{Repeat: source.Once, At: 1, Zone: "UTC"}), time.Now()), "has passed")
}

func FuzzCron(f *testing.F) {
	for _, seed := range []string{"0 8 * * MON-FRI", "@daily", "TZ=", "CRON_TZ=UTC 0 8 * * *", "*/0 * * * *", ", , , , ,", "0 0 * * 7,7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cleaned, err := schedule.Clean(filter{Repeat: source.Cron, Cron: text, Zone: "America/New_York"})
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid))
			return
		}
		now := moment(t, "2030-11-03T06:10:00Z")
		for at := range schedule.After(*cleaned, now) {
			require.True(t, at.After(now))
			break
		}
	})
}

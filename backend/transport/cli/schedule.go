package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

var scheduleFlagNames = []string{"at", "cron", "time", "days", "monthly", "zone"}

// scheduleFlags say when a schedule comes due.
type scheduleFlags struct {
	at, cron, time, days, zone string
	monthly                    int
}

func (f *scheduleFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.at, "at", "", "schedule: once, at this `RFC3339` time, such as 2030-01-31T08:00:00+01:00")
	flags.StringVar(&f.cron, "cron", "", "schedule: by this cron `EXPR`, such as \"0 8 * * 1-5\"")
	flags.StringVar(&f.time, "time", "", "schedule: at this `HH:MM`, every day unless --days or --monthly is given")
	flags.StringVar(&f.days, "days", "", "schedule: on these `DAYS`: daily, weekdays, or such as mon,thu")
	flags.IntVar(&f.monthly, "monthly", 0, "schedule: on this `DAY` of the month, or its last")
	flags.StringVar(&f.zone, "zone", "", "schedule: by the clock of this `TZ`, if not this computer's")
}

// apply returns a schedule with the parts changed whose flags were given.
func (f *scheduleFlags) apply(c *call, was *source.ScheduleFilter) (*source.ScheduleFilter, error) {
	s := *cmp.Or(was, &source.ScheduleFilter{})
	ways := slices.DeleteFunc([]string{"at", "cron", "days", "monthly"}, func(flag string) bool { return !c.given(flag) })
	if len(ways) > 1 || (c.given("time") && (c.given("at") || c.given("cron"))) {
		return nil, usage("Say when in one way: --at, --cron, or --time with one of --days and --monthly.")
	}
	change(c, "zone", &s.Zone, f.zone)
	change(c, "time", &s.Time, f.time)
	switch {
	case c.given("at"):
		at, err := time.Parse(time.RFC3339, strings.TrimSpace(f.at))
		if err != nil {
			return nil, usage("--at takes a time such as 2030-01-31T08:00:00+01:00, not %q.", f.at)
		}
		s.Repeat, s.At, s.Date = source.Once, stamp.Of(at), ""
	case c.given("cron"):
		s.Repeat, s.Cron = source.Cron, f.cron
	case c.given("monthly"):
		s.Repeat, s.Day = source.Monthly, f.monthly
	case c.given("days"):
		return &s, setDays(&s, strings.ToLower(strings.TrimSpace(f.days)))
	case c.given("time") && (s.Repeat == "" || s.Repeat == source.Cron):
		s.Repeat = source.Daily
	case s.Repeat == "":
		return nil, usage("Say when, with --at, --cron or --time.")
	}
	return &s, nil
}

func setDays(s *source.ScheduleFilter, text string) error {
	if s.Repeat = source.Repeat(text); s.Repeat == source.Daily || s.Repeat == source.Weekdays {
		return nil
	}
	s.Repeat, s.Days = source.Weekly, nil
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		day := slices.IndexFunc([]time.Weekday{0, 1, 2, 3, 4, 5, 6}, func(d time.Weekday) bool {
			return len(name) >= 2 && strings.HasPrefix(strings.ToLower(d.String()), name)
		})
		if day < 0 {
			return usage("%q is not a day. --days takes daily, weekdays, or such as mon,thu.", name)
		}
		s.Days = append(s.Days, day)
	}
	return nil
}

const dayAndTime = "Mon 2 Jan 15:04 MST"

func previewSchedule() *cobra.Command {
	var flags scheduleFlags
	cmd := command("preview", "Show the next three times of a schedule, without saving it", func(c *call) (engine.SchedulePreview, error) {
		times, err := flags.apply(c, nil)
		if err != nil {
			return engine.SchedulePreview{}, err
		}
		return do(c, api.PreviewSchedule, *times)
	}, func(p *printer, preview engine.SchedulePreview) {
		p.line("%s, in %s. By this computer's clock:", preview.Name, preview.Zone)
		for _, at := range preview.Next {
			p.line("  %s", at.Time().Format(dayAndTime))
		}
	})
	flags.add(cmd)
	return cmd
}

func upcoming() *cobra.Command {
	return command("upcoming", "List what is queued, waiting, scheduled for the next 7 days and listening", plain(api.Upcoming), func(p *printer, u engine.Upcoming) {
		names := map[string]string{}
		for _, t := range u.Triggers {
			names[t.ID] = t.Name
		}
		var rows [][]string
		for _, s := range u.Queued {
			rows = append(rows, []string{"queued", s.ID, s.Title, s.Detail})
		}
		for _, e := range u.Waiting {
			rows = append(rows, []string{"waiting", e.ID, e.Title, cmp.Or(e.Reason, "for a slot of "+names[e.TriggerID])})
		}
		for _, run := range u.Scheduled {
			rows = append(rows, []string{"scheduled", run.TriggerID, names[run.TriggerID],
				run.At.Time().Format(dayAndTime) + only(run.More > 0, fmt.Sprintf(", and %d more", run.More))})
		}
		for _, t := range slices.DeleteFunc(u.Triggers, func(t trigger.Trigger) bool { return t.Filter.Schedule != nil }) {
			rows = append(rows, []string{"trigger", t.ID, t.Name, triggerState(t) + ": " + watches(t.Filter)})
		}
		table(p, rows, "Nothing is queued, scheduled or listening.", "KIND,ID,WHAT,WHEN", func(row []string) []string { return row })
	})
}

package cli

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/coverage"
	"switchboard/backend/engine"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

func away() *cobra.Command {
	var since time.Duration
	cmd := command("away", "Sum up what happened while you were away", func(c *call) (engine.Away, error) {
		var in engine.AskAway
		if c.given("since") {
			if since <= 0 {
				return engine.Away{}, usage("--since is how long ago, such as 8h.")
			}
			in.Since = stamp.Of(time.Now().Add(-since))
		}
		return do(c, api.Away, in)
	}, func(p *printer, a engine.Away) {
		p.fields(
			field{"Since", when(a.Since)},
			field{"Started", joined(", ", count(a.Started, "session"), only(a.MacroRuns > 0, count(a.MacroRuns, "macro run")), only(a.Jobs > 0, count(a.Jobs, "job")))},
			field{"Ended", fmt.Sprintf("%d finished, %d failed", a.Finished, a.Failed)},
			field{"Needs you", count(a.NeedsYou, "session")},
			field{"Skipped", only(a.Skipped > 0, count(a.Skipped, "event"))},
			field{"Cost", "about " + dollars(a.CostUSD)},
		)
		if len(a.Sessions) > 0 {
			p.gap()
			showSessions(p, a.Sessions)
		}
		if len(a.Troubled) > 0 {
			p.gap()
			table(p, a.Troubled, "", "ID,TRIGGER,STATE,WAITING,WHY", func(t trigger.Trigger) []string {
				return []string{t.ID, t.Name, triggerState(t), strconv.Itoa(t.Waiting), joined(" ", t.PausedReason, t.CheckError)}
			})
		}
	})
	cmd.Flags().DurationVar(&since, "since", 0, "how long `AGO`, such as 8h; if not given, when you last left the window, or a day")
	return cmd
}

func triggerActivity() *cobra.Command {
	var days int
	cmd := command("activity ID", "Show a trigger's starts, outcomes and spend by day, and when it was listening", func(c *call) (engine.Activity, error) {
		return do(c, api.Activity, engine.AskActivity{ID: c.args[0], Days: days})
	}, func(p *printer, a engine.Activity) {
		busy := slices.DeleteFunc(a.Days, func(d engine.ActivityDay) bool { return d == engine.ActivityDay{Date: d.Date} })
		table(p, busy, "It started nothing in that time.", "DAY,FINISHED,FAILED,STOPPED,UNFINISHED,ESTIMATED COST", func(d engine.ActivityDay) []string {
			return []string{d.Date, strconv.Itoa(d.Finished), strconv.Itoa(d.Failed), strconv.Itoa(d.Stopped), strconv.Itoa(d.Unfinished), dollars(d.CostUSD)}
		})
		p.gap()
		table(p, a.Coverage, "", "FROM,FOR,STATE,CAUGHT UP ON", func(s coverage.Span) []string {
			return []string{s.From.Time().Local().Format(time.DateTime), s.To.Sub(s.From).Round(time.Second).String(), string(s.State), only(s.CaughtUp > 0, count(s.CaughtUp, "event"))}
		})
	})
	cmd.Flags().IntVar(&days, "days", 14, "look back `N` days")
	return cmd
}

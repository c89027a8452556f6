package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/coverage"
	"switchboard/backend/engine"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

func away() *cobra.Command {
	var since string
	cmd := command("away", "Sum up what happened while you were away", func(c *call) (engine.Away, error) {
		var in engine.AskAway
		if c.given("since") {
			ago := lengthOf(since)
			if ago <= 0 {
				return engine.Away{}, usage("--since is how long ago, such as 8h or 3d.")
			}
			in.Since = stamp.Of(time.Now().Add(-ago))
		}
		return do(c, api.Away, in)
	}, func(p *printer, a engine.Away) {
		p.fields(
			field{"Since", when(a.Since)},
			field{"Started", joined(", ", count(a.Started, "session"), only(a.MacroRuns > 0, count(a.MacroRuns, "macro run")), only(a.Jobs > 0, count(a.Jobs, "job")))},
			field{"Ended", fmt.Sprintf("%d finished, %d failed", a.Finished, a.Failed)},
			field{"Needs you", count(a.NeedsYou, "session")},
			field{"Skipped", only(a.Skipped > 0, count(a.Skipped, "event"))},
			field{"Cost", cmp.Or(only(a.CostUSD > 0, "about "+dollars(a.CostUSD)), "none reported")},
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
	cmd.Flags().StringVar(&since, "since", "", "how long `AGO`, such as 8h or 3d; if not given, when you last left the window, or a day")
	return cmd
}

// lengthOf reads a duration or a number of days. What is neither has no length.
func lengthOf(text string) time.Duration {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		days, _ := strconv.ParseUint(number, 10, 16)
		return time.Duration(days) * 24 * time.Hour
	}
	length, _ := time.ParseDuration(text)
	return length
}

func triggerActivity() *cobra.Command {
	var days int
	cmd := command("activity ID", "Show a trigger's starts, outcomes and spend by day, and when it was listening", func(c *call) (engine.Activity, error) {
		if days < 1 {
			return engine.Activity{}, usage("--days is how many days to look back, such as 30.")
		}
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

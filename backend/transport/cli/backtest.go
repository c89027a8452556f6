package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/backtest"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

// testedFlags name what to play against history: a saved trigger, with or without changes, or a draft.
type testedFlags struct {
	draft draftFlags
	// holder has the draft's flags under their usual names, of which --days means something else here.
	holder  cobra.Command
	project string
	days    int
}

func (f *testedFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.days, "days", 30, "look back `N` days")
	projectFlag(cmd, &f.project)
	f.draft.Draft = trigger.Draft{AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}
	f.draft.add(&f.holder)
	f.holder.Flags().Lookup("days").Name = "on-days"
	f.holder.Flags().Lookup("time").Usage = strings.Replace(f.holder.Flags().Lookup("time").Usage, "--days", "--on-days", 1)
	cmd.Flags().SortFlags = false
	cmd.Flags().AddFlagSet(f.holder.Flags())
}

func (f *testedFlags) apply(c *call, d *trigger.Draft) error {
	defer func(own *cobra.Command) { c.cmd = own }(c.cmd)
	c.cmd = &f.holder
	return f.draft.apply(c, d)
}

// tested reads the flags. prompt stands in for one that a draft is not given.
func (f *testedFlags) tested(c *call, prompt string) (engine.Tested, error) {
	in := engine.Tested{ID: c.optionalID(), Days: f.days, Draft: &trigger.Draft{Prompt: prompt, AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}}
	switch {
	case f.days < 1:
		return in, usage("--days is how many days to look back, such as 30.")
	case in.ID != "":
		t, err := do(c, api.GetTrigger, c.ref())
		if err != nil {
			return in, err
		}
		in.Draft = &t.Draft
		return in, f.apply(c, in.Draft)
	case !c.given("on"):
		return in, usage("Give a trigger's ID, or describe one with --on and the other flags of `trigger create`.")
	}
	if err := f.apply(c, in.Draft); err != nil || in.Draft.Starts() == session.StartsMacro && !in.Draft.Filter.Kind.OnGitHub() {
		return in, err
	}
	p, err := c.project(f.project)
	in.Project = p.ID
	return in, err
}

func triggerBacktest() *cobra.Command {
	var flags testedFlags
	cmd := command("backtest [ID]", "Show what a trigger would have done; nothing is saved or started", func(c *call) (none backtest.Backtest, err error) {
		tested, err := flags.tested(c, "Unwritten.")
		if err != nil {
			return none, err
		}
		ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt)
		defer stop()
		return c.backtest(ctx, tested)
	}, showBacktest)
	cmd.Long = cmd.Short + ".\nThe flags of `trigger create` try a change to the trigger, or without ID describe a new one."
	cmd.Example = `  switchboard trigger backtest "CI fails on main" --one-problem
  switchboard trigger backtest --on issues --label bug --days 7`
	flags.add(cmd)
	return cmd
}

// backtest asks for step after step, and tells of its progress at most once a second.
func (c *call) backtest(ctx context.Context, tested engine.Tested) (backtest.Backtest, error) {
	var told time.Time
	for step := 1; ; step++ {
		report, err := api.Backtest.Call(ctx, c, engine.AskBacktest{Tested: tested, Step: step})
		switch {
		case ctx.Err() != nil:
			return report, fault.New(fault.Conflict, "The backtest was cancelled.")
		case err != nil || report.Reading == nil:
			return report, err
		case report.Reading.Entries > 0 && time.Since(told) > time.Second:
			told = time.Now()
			c.err.line("Reading history: %d%%, %s entries. Ctrl-C cancels.", report.Reading.Percent, humanize.Comma(int64(report.Reading.Entries)))
		}
	}
}

func showBacktest(p *printer, b backtest.Backtest) {
	p.line("Would have started %d, skipped %d%s.", b.WouldStart, b.WouldSkip, only(b.WouldWait > 0, fmt.Sprintf(", and left %d waiting", b.WouldWait)))
	busiest := cmp.Or(b.Busiest, &backtest.Daily{})
	p.fields(
		field{"Since", b.From.Time().Local().Format(time.DateTime) + only(b.RanOut != "", ", where history ran out: "+b.RanOut)},
		field{"Busiest day", only(b.Busiest != nil, busiest.Date+", with "+count(busiest.Started, "start"))},
		field{"Cost", only(b.CostUSD > 0, "about "+dollars(b.CostUSD)+", estimated from your own past sessions")},
		field{"Assumed", strings.Join(b.Assumed, "\n")},
	)
	p.gap()
	table(p, b.Events, "Nothing in that time matches.", "WHEN,EVENT,TITLE,WOULD BE,REASON", func(e backtest.Decided) []string {
		return []string{e.At.Time().Local().Format("Jan 2 15:04"), e.Label, e.Title, string(e.State), e.Reason}
	})
}

// onPastEvent makes a command that acts on one event of a backtest.
func onPastEvent[Out any](use, short string, act func(*call, engine.PastEvent) (Out, error), show func(*printer, Out)) *cobra.Command {
	var flags testedFlags
	var event string
	cmd := command(use, short, func(c *call) (none Out, err error) {
		if err := c.need("event"); err != nil {
			return none, err
		}
		tested, err := flags.tested(c, "")
		if err != nil {
			return none, err
		}
		report, err := c.backtest(c.ctx, tested)
		if err != nil {
			return none, err
		}
		key, err := keyOf(report.Events, event)
		if err != nil {
			return none, err
		}
		return act(c, engine.PastEvent{Tested: tested, Key: key})
	}, show)
	cmd.Flags().StringVar(&event, "event", "", "the event's `NUMBER`, label, address or key; of several on one issue, the newest")
	flags.add(cmd)
	return cmd
}

// keyOf finds the event that the user means. It does not guess between runs that share a number.
func keyOf(events []backtest.Decided, ref string) (string, error) {
	var key string
	var places []string
	listed := map[string]bool{}
	for _, e := range slices.Backward(events) {
		if !listed[e.URL] && (ref == e.Key || ref == e.URL || ref == e.Label || strings.HasSuffix(e.Label, " #"+strings.TrimPrefix(ref, "#"))) {
			key, places, listed[e.URL] = e.Key, append(places, fmt.Sprintf("%s (%s)", e.Title, e.URL)), true
		}
	}
	switch len(places) {
	case 0:
		return "", fault.New(fault.NotFound, "The backtest has no event %q. `switchboard trigger backtest` lists them.", ref)
	case 1:
		return key, nil
	}
	return "", fault.New(fault.Invalid, "Several workflows have a run with that number. Give --event the address of one: %s.", strings.Join(places, ", "))
}

func triggerPrompt() *cobra.Command {
	return onPastEvent("prompt [ID]", "Print the text that the agent would get for a past event", func(c *call, in engine.PastEvent) (engine.Briefed, error) {
		briefed, err := do(c, api.PreviewEvent, in)
		c.warn(only(briefed.Distrust != "", "It would be skipped: "+briefed.Distrust+". This is what starting it anyway gives."))
		return briefed, err
	}, func(p *printer, b engine.Briefed) { p.block("", b.Text) })
}

func triggerTrial() *cobra.Command {
	var force bool
	cmd := onPastEvent("trial [ID]", "Start a session for a past event; nothing is written to GitHub", func(c *call, in engine.PastEvent) (session.Session, error) {
		s, err := do(c, api.StartTrial, engine.StartTrial{PastEvent: in, Force: force})
		return s, orAdd(err, "--force")
	}, func(p *printer, s session.Session) { p.line("Started %s (%s).", s.Title, s.ID) })
	cmd.Flags().BoolVar(&force, "force", false, "start it even if a stranger may have written its text")
	return cmd
}

func triggerWhy() *cobra.Command {
	return command("why ID NUMBER|URL", "Say why an issue, a pull request or a run did or did not start", func(c *call) (engine.Why, error) {
		return do(c, api.Why, engine.AskWhy{ID: c.args[0], What: c.args[1]})
	}, func(p *printer, why engine.Why) {
		p.line("%s", why.Title)
		p.line("%s", why.Answer)
		e := why.Event
		if e == nil {
			return
		}
		atWork := why.Started || e.SessionID != ""
		p.fields(field{"Happened", when(e.At)}, field{"Work", only(atWork, started(*e))})
		if !atWork {
			p.line("`switchboard event start %s` starts it now.", e.ID)
		}
	})
}

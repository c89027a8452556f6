package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/macro"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func macroCommands() *cobra.Command {
	cmd := group("macro", "Run lists of steps that need no agent",
		paged("list", "List macros", func(c *call, page store.Page) (store.List[trigger.Trigger], error) {
			return do(c, api.ListMacros, page)
		}, func(t trigger.Trigger) string { return t.ID }, showMacros),
		command("show ID", "Show a macro and its steps", byID(api.GetMacro), showTrigger),
		runMacro(), testMacro(), approveMacro(),
		paged("runs [ID]", "List the runs of one macro, or of all", func(c *call, page store.Page) (store.List[macro.MacroRun], error) {
			return do(c, api.ListMacroRuns, engine.ListMacroRuns{Macro: c.optionalID(), Page: page})
		}, func(run macro.MacroRun) string { return run.ID }, showMacroRuns),
		command("record RUN", "Show what each step of a run did", byID(api.GetMacroRun), showMacroRun),
		command("stop RUN", "Stop a run, and the command that it is running", byID(api.StopMacroRun), showMacroRun),
	)
	cmd.Long = cmd.Short + ".\nA macro is a trigger: make one with `switchboard trigger create --on hand --name NAME --steps FILE`, and edit, pause or delete it there."
	return completeIDs(cmd, api.ListMacros, func(t trigger.Trigger) (string, string) { return t.ID, t.Name })
}

func valueFlags(cmd *cobra.Command, into *engine.RunMacro) {
	cmd.Flags().StringVar(&into.Event, "event", "", "take the values of the macro's event with this `ID`")
	cmd.Flags().StringArrayVar(&into.Fields, "field", nil, "give {{event.NAME}} a value, as `NAME=VALUE`; repeat for more")
}

var errRunEnded = errors.New("the run has ended")

func runMacro() *cobra.Command {
	var in engine.RunMacro
	var noWait bool
	cmd := command("run ID", "Run a macro now and wait for it; exit 1 if it fails", func(c *call) (macro.MacroRun, error) {
		in.ID = c.args[0]
		run, err := do(c, api.RunMacro, in)
		if err != nil || noWait || !run.State.Live() {
			return run, err
		}
		ref := engine.Ref{ID: run.ID}
		err = c.Watch(c.ctx, func(feed.Batch) (err error) {
			if run, err = do(c, api.GetMacroRun, ref); err == nil && !run.State.Live() {
				return errRunEnded
			}
			return err
		})
		if !errors.Is(err, errRunEnded) {
			return run, fault.New(fault.Unavailable, "The run was not followed to its end (%v). `switchboard macro record %s` shows where it is.", err, ref.ID)
		}
		return c.judged(run), nil
	}, showMacroRun)
	valueFlags(cmd, &in)
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "return once the run is queued")
	return cmd
}

// judged makes the command fail, after it has printed the run, if the run did.
func (c *call) judged(run macro.MacroRun) macro.MacroRun {
	if run.State == macro.Failed || run.State == macro.Interrupted || run.State == macro.Stopped {
		c.failure = fault.New(fault.Conflict, "%s", cmp.Or(run.Detail, "The run was stopped."))
	}
	return run
}

func testMacro() *cobra.Command {
	var in engine.TestMacro
	cmd := command("test ID", "Show what a macro would do with its newest event; it only reads resources", func(c *call) (macro.MacroRun, error) {
		in.ID = c.args[0]
		run, err := do(c, api.TestMacro, in)
		return c.judged(run), err
	}, showMacroRun)
	valueFlags(cmd, &in.RunMacro)
	return cmd
}

func approveMacro() *cobra.Command {
	var yes bool
	cmd := command("approve ID", "Show a macro's commands that you did not write, and let them run", func(c *call) (trigger.Trigger, error) {
		t, err := do(c, api.GetMacro, c.ref())
		if err != nil || !macro.Unapproved(t.Steps) {
			return t, err
		}
		c.err.fields(macroFields(t.Draft)...)
		if err := c.agreed(yes, "Let these commands run?"); err != nil {
			return t, err
		}
		return do(c, api.ApproveMacro, engine.ApproveMacro{ID: t.ID, Steps: t.Steps})
	}, func(p *printer, t trigger.Trigger) {
		p.line("%s may run.%s", t.Name, only(t.Paused, " It is paused: `switchboard trigger resume "+t.ID+"` turns it on."))
	})
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

func showMacros(p *printer, macros []trigger.Trigger) {
	table(p, macros, "No macros. Make one with `switchboard trigger create --on hand --steps FILE`.", "ID,NAME,STATE,RUNS,STEPS", func(t trigger.Trigger) []string {
		kinds := make([]string, len(t.Steps))
		for i, s := range t.Steps {
			kinds[i] = string(s.Kind)
		}
		return []string{t.ID, t.Name, cmp.Or(only(macro.Unapproved(t.Steps), "awaits approval"), triggerState(t)), watches(t.Filter), joined(", ", kinds...)}
	})
}

func showMacroRuns(p *printer, runs []macro.MacroRun) {
	table(p, runs, "No runs yet.", "ID,MACRO,STATE,WHEN,FOR,DETAIL", func(run macro.MacroRun) []string {
		return []string{run.ID, run.Name, string(run.State), when(run.CreatedAt), run.Title, run.Detail}
	})
}

func showMacroRun(p *printer, run macro.MacroRun) {
	p.fields(field{"Macro", run.Name}, field{"Run", cmp.Or(run.ID, "a test, which changed nothing")}, field{"For", run.Title},
		field{"State", joined(": ", string(run.State), run.Detail)})
	for i, s := range run.Steps {
		state := string(s.State)
		if s.State == macro.Queued && !run.State.Live() {
			state = "not run"
		}
		p.gap()
		p.line("%d. %s: %s", i+1, cmp.Or(s.Name, string(s.Kind)), state)
		p.block("   ", s.Did)
		p.block("   "+quoted, joined("\n", s.Result, only(s.SessionID != "", "session "+s.SessionID), s.Error))
	}
}

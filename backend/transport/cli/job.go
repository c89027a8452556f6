package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/job"
	"switchboard/backend/job/plugin"
	"switchboard/backend/prompt"
	"switchboard/backend/store"
)

func jobCommands() *cobra.Command {
	return group("job", "Hand work to an agent that you already have open",
		listJobs(),
		command("show ID", "Show a job, with the result that its agent reported", byID(api.GetJob), showJob),
		command("cancel ID", "Cancel a job that has not ended", byID(api.CancelJob), showJob),
		command("run ID", "Run here: start a job that waits or has expired as a session", byID(api.RunJob), showJob),
		watchJobs(),
		updateJob("take ID", "Take a waiting job, and print its instruction", engine.TakeJob),
		updateJob("done ID", "Report a taken job as done", engine.JobDone),
		updateJob("fail ID", "Report a taken job as failed", engine.JobFailed),
		jobTriggers(), saveJobTrigger(),
		handOver("setup", "Make your own Claude Code sessions get jobs, by adding a plugin", new(true)),
		handOver("teardown", "Remove that plugin", new(false)),
		handOver("status", "Say whether that plugin is there", nil),
		jobHook(),
	)
}

func listJobs() *cobra.Command {
	var in engine.ListJobs
	cmd := paged("list", "List recent jobs", func(c *call, page store.Page) (list store.List[job.Job], err error) {
		if in.Page = page; in.State != "" {
			if in.State, err = oneOf("--state", string(in.State), in.State.Values()...); err != nil {
				return list, err
			}
		}
		return do(c, api.ListJobs, in)
	}, func(j job.Job) string { return j.ID }, func(p *printer, jobs []job.Job) {
		table(p, jobs, "No jobs yet. A trigger with `--starts job` makes them.", "ID,CARD,TRIGGER,STATE,MADE,NOTE", func(j job.Job) []string {
			return []string{j.ID, j.Title, j.TriggerName, string(j.State), when(j.CreatedAt), prompt.Line(cmp.Or(j.Reason, j.Result), 80)}
		})
	})
	projectFilter(cmd, &in.Project)
	cmd.Flags().StringVar((*string)(&in.State), "state", "", "only those in this `STATE`")
	return cmd
}

func showJob(p *printer, j job.Job) {
	p.fields(
		field{"Job", j.ID}, field{"Card", j.Title}, field{"Link", j.URL}, field{"Trigger", j.TriggerName},
		field{"State", string(j.State)}, field{"Why", j.Reason}, field{"Session label", j.SessionLabel},
		field{"Session", j.SessionID}, field{"Made", when(j.CreatedAt)}, field{"Result", j.Result},
	)
}

func updateJob(use, short string, action engine.JobAction) *cobra.Command {
	in := engine.UpdateJob{Action: action}
	cmd := command(use, short, func(c *call) (engine.JobUpdate, error) {
		in.ID = c.args[0]
		return do(c, api.UpdateJob, in)
	}, func(p *printer, u engine.JobUpdate) {
		p.fields(field{"Job", u.ID}, field{"State", string(u.State)}, field{"Folder", u.Folder})
		if u.Instruction != "" {
			p.gap()
			p.block("", u.Instruction)
		}
	})
	if action == engine.TakeJob {
		sessionLabelFlag(cmd, &in.SessionLabel)
	} else {
		cmd.Flags().StringVar(&in.Result, "result", "", "what was done or went wrong, as `TEXT`")
	}
	return cmd
}

func jobTriggers() *cobra.Command {
	var in engine.ListJobTriggers
	cmd := command("triggers", "List the triggers and the waiting jobs, as an agent sees them", func(c *call) (engine.TriggersAndJobs, error) {
		return do(c, api.JobTriggers, in)
	}, func(p *printer, out engine.TriggersAndJobs) {
		table(p, out.Triggers, "No triggers yet.", "ID,NAME,STARTS,SESSION LABEL,PAUSED", func(t engine.TriggerSummary) []string {
			return []string{t.ID, t.Name, string(t.Starts), t.SessionLabel, only(t.Paused, "paused")}
		})
		for _, offer := range out.Jobs {
			p.line("%s", offer)
		}
	})
	projectFilter(cmd, &in.Project)
	return cmd
}

func saveJobTrigger() *cobra.Command {
	var in engine.SaveJobTrigger
	var sessionLabel string
	cmd := command("propose [TRIGGER]", "Make or change a card trigger as an agent would, which leaves it paused", func(c *call) (engine.TriggerSummary, error) {
		if in.ID = c.optionalID(); c.given("session-label") {
			in.SessionLabel = &sessionLabel
		}
		return do(c, api.SaveJobTrigger, in)
	}, func(p *printer, t engine.TriggerSummary) {
		p.line("Saved %s, paused. `switchboard trigger resume %s` turns it on.", t.Name, t.ID)
	})
	flags := cmd.Flags()
	flags.StringVar(&in.Project, "project", "", "the `PROJECT` (default: the only one)")
	flags.StringVar(&in.Name, "name", "", "its `NAME`")
	flags.StringVar((*string)(&in.When), "when", "", "the `EVENT`: status, label or comment")
	flags.StringVar(&in.Board, "board", "", "the board, as `OWNER/NUMBER`")
	flags.StringVar(&in.Status, "status", "", "the `STATUS` that a card moves to")
	flags.StringVar(&in.Label, "label", "", "the `LABEL` that is added")
	flags.StringVar((*string)(&in.Cards), "cards", "", "`WHICH` cards: any or mine")
	flags.StringVar(&sessionLabel, "session-label", "", "only a session with this `LABEL` takes its jobs")
	flags.StringVar(&in.Instruction, "instruction", "", "what the agent should do, as `TEXT`")
	return cmd
}

// handOver only looks if on is nil.
func handOver(use, short string, on *bool) *cobra.Command {
	var in engine.GetHandOver
	cmd := command(use, short, func(c *call) (plugin.HandOver, error) {
		in.ConfigDir = os.Getenv("CLAUDE_CONFIG_DIR")
		if on == nil {
			return do(c, api.GetHandOver, in)
		}
		return do(c, api.SetHandOver, engine.SetHandOver{GetHandOver: in, On: *on})
	}, func(p *printer, h plugin.HandOver) {
		if !h.On {
			p.line("Your own Claude Code sessions get no jobs. `switchboard job setup` changes that.")
			return
		}
		p.line("Claude Code sessions that you start in a project's folder get its jobs, by the plugin in %s.", h.Folder)
		p.line("%s", cmp.Or(h.Problem, "Start those that were open before again. `switchboard job teardown` undoes this."))
	})
	cmd.Flags().StringVar(&in.Profile, "profile", "", "in this Claude `PROFILE`")
	return cmd
}

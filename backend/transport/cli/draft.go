package cli

import (
	"cmp"
	"math"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/job"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// draftFlags are what `trigger create` and `trigger edit` share.
type draftFlags struct {
	trigger.Draft
	filter  filterFlags
	macro   macroFlags
	job     job.Start
	starts  session.StartKind
	runs    pipeline.Start
	renamed map[string]string
}

func (f *draftFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Name, "name", "", "its `NAME`; an empty one follows the source")
	flags.StringVar(&f.Prompt, "prompt", "", "the `TEXT` that each session starts with; it can hold fields such as {{event.title}}")
	f.filter.add(cmd)
	flags.BoolVar(&f.OneProblem, "one-problem", false, "ci: attach further failures to the session that is already on them")
	flags.BoolVar(&f.Writes.StateLabels, "state-labels", false, "issues: keep a label on the issue that says where the work is")
	flags.StringToStringVar(&f.renamed, "state-label", nil, "issues: rename one as `STATE=NAME`, for working, needs-input, pr-open or failed")
	flags.BoolVar(&f.Writes.Assign, "assign", false, "issues: assign the issue to me when work starts")
	wordFlag(cmd, &f.starts, "starts", "what an event starts", session.StartKind("").Values()...)
	flags.StringVar(&f.job.SessionLabel, "session-label", "", "job: only a session with this `LABEL` takes it")
	f.macro.add(cmd)
	flags.StringVar(&f.runs.Pipeline, "pipeline", "", "the pipeline to start, by `NAME`; the prompt is its task")
	leaveFlags(cmd, &f.runs.Leave)
	flags.IntVar(&f.FollowUps, "follow-ups", 0, "resume the work up to `N` times when its pull request's checks fail or changes are asked for")
	choiceFlags(cmd, &f.Choices)
	flags.IntVar(&f.AtOnce, "at-once", f.AtOnce, "at most `N` sessions at a time")
	flags.IntVar(&f.MayWait, "may-wait", f.MayWait, "at most `N` events may wait; more are skipped")
	flags.Float64Var(&f.Budget.SessionUSD, "session-dollars", 0, "stop a session once it has spent `N` dollars")
	flags.IntVar(&f.Budget.SessionMinutes, "session-minutes", 0, "stop a session once it has worked for `N` minutes")
	flags.Float64Var(&f.Budget.DayUSD, "day-dollars", 0, "hold its starts once its sessions have spent `N` dollars in 24 hours")
	allowFlag(cmd, &f.Rules)
}

// apply changes the parts of a draft whose flags were given.
func (f *draftFlags) apply(c *call, d *trigger.Draft) error {
	if err := f.applyStarts(c, d); err != nil {
		return err
	}
	if sum := f.Budget.SessionUSD + f.Budget.DayUSD; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fault.New(fault.Invalid, "That is no amount of dollars. Use a number such as 2.50, or 0 for no cap.")
	}
	change(c, "follow-ups", &d.FollowUps, f.FollowUps)
	change(c, "one-problem", &d.OneProblem, f.OneProblem)
	change(c, "session-dollars", &d.Budget.SessionUSD, f.Budget.SessionUSD)
	change(c, "session-minutes", &d.Budget.SessionMinutes, f.Budget.SessionMinutes)
	change(c, "day-dollars", &d.Budget.DayUSD, f.Budget.DayUSD)
	change(c, "name", &d.Name, f.Name)
	change(c, "prompt", &d.Prompt, f.Prompt)
	change(c, "at-once", &d.AtOnce, f.AtOnce)
	change(c, "may-wait", &d.MayWait, f.MayWait)
	change(c, "allow", &d.Rules, f.Rules)
	c.changeChoices(&d.Choices, f.Choices)
	if err := cmp.Or(f.filter.apply(c, &d.Filter), f.macro.apply(c, d)); err != nil {
		return err
	}
	return f.applyWrites(c, d)
}

func (f *draftFlags) applyStarts(c *call, d *trigger.Draft) error {
	implied := cmp.Or(
		session.StartKind(only(c.given("pipeline"), "pipeline")), session.StartKind(only(c.given("steps"), "macro")),
		session.StartKind(only(c.given("session-label"), "job")), d.Starts())
	starts, err := oneOf("--starts", string(cmp.Or(f.starts, implied)), session.StartKind("").Values()...)
	switch {
	case err != nil:
		return err
	case starts != session.StartsMacro && c.given("steps"):
		return usage("--steps is for a trigger that starts a macro.")
	case starts != session.StartsJob && c.given("session-label"):
		return usage("--session-label is for a trigger that makes jobs.")
	case starts == session.StartsMacro && len(d.Steps) == 0:
		err = c.need("steps")
	case starts != session.StartsMacro && d.Prompt == "":
		err = c.need("prompt")
	}
	if err != nil {
		return err
	}
	if starts != session.StartsMacro {
		d.Steps = nil
	}
	if d.Job = cmp.Or(d.Job, &job.Start{}); starts == session.StartsJob {
		change(c, "session-label", &d.Job.SessionLabel, f.job.SessionLabel)
	} else {
		d.Job = nil
	}
	if starts != session.StartsPipeline {
		if d.Runs = nil; c.given("pipeline") || c.given("unattended") || c.given("auto-push") {
			return usage("--pipeline, --unattended and --auto-push are for a trigger that starts a pipeline.")
		}
		return nil
	}
	if d.Runs == nil {
		d.Runs = &pipeline.Start{}
		if err := c.need("pipeline"); err != nil {
			return err
		}
	}
	change(c, "pipeline", &d.Runs.Pipeline, f.runs.Pipeline)
	change(c, "unattended", &d.Runs.Unattended, f.runs.Unattended)
	change(c, "auto-push", &d.Runs.AutoPush, f.runs.AutoPush)
	return nil
}

func (f *draftFlags) applyWrites(c *call, d *trigger.Draft) error {
	if d.Filter.Kind != source.KindIssues {
		d.Writes = trigger.Writes{}
	}
	change(c, "state-labels", &d.Writes.StateLabels, f.Writes.StateLabels)
	change(c, "assign", &d.Writes.Assign, f.Writes.Assign)
	labels := &d.Writes.Labels
	for state, name := range f.renamed {
		label := map[string]*string{"working": &labels.Working, "needs-input": &labels.NeedsInput, "pr-open": &labels.PROpen, "failed": &labels.Failed}[state]
		if label == nil {
			return usage("There is no state %q. Use working, needs-input, pr-open or failed.", state)
		}
		*label = name
	}
	return nil
}

func createTrigger() *cobra.Command {
	var project string
	draft := trigger.Draft{AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}
	flags := draftFlags{Draft: draft}
	cmd := command("create", "Make a trigger; what is on GitHub already is marked as seen", func(c *call) (trigger.Trigger, error) {
		if err := cmp.Or(c.need("on"), flags.apply(c, &draft)); err != nil {
			return trigger.Trigger{}, err
		}
		if draft.Starts() != session.StartsMacro || draft.Filter.Kind.OnGitHub() {
			p, err := c.project(project)
			if err != nil {
				return trigger.Trigger{}, err
			}
			project = p.ID
		}
		return c.checked(do(c, api.CreateTrigger, engine.CreateTrigger{Project: project, Draft: draft}))
	}, func(p *printer, t trigger.Trigger) {
		p.line("Created %s (%s), for %s.", t.Name, t.ID, watches(t.Filter))
	})
	cmd.Example = `  switchboard trigger create --on ci --prompt "Find out why CI failed and fix it." --allow 'Bash(go test:*)'
  switchboard trigger create --on issues --label bug --prompt "Fix this issue." --mode acceptEdits`
	projectFlag(cmd, &project)
	flags.add(cmd)
	return cmd
}

func editTrigger() *cobra.Command {
	var flags draftFlags
	cmd := command("edit ID", "Change the parts of a trigger whose flags are given", func(c *call) (t trigger.Trigger, err error) {
		if err := c.needChange(); err != nil {
			return t, err
		}
		if t, err = do(c, api.GetTrigger, c.ref()); err != nil {
			return t, err
		}
		if err := flags.apply(c, &t.Draft); err != nil {
			return t, err
		}
		return do(c, api.UpdateTrigger, engine.UpdateTrigger{ID: t.ID, Draft: t.Draft})
	}, showTrigger)
	cmd.Long = cmd.Short + ".\n--allow and --workflow replace the whole list. An empty value clears a part, and --anyone=false turns a switch off."
	flags.add(cmd)
	return cmd
}

package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// defaultLabel is what a trigger on issues looks for when it is told nothing else.
const defaultLabel = "switchboard"

// sourceFlags are the flags that belong to one source.
var sourceFlags = map[source.Kind][]string{
	source.KindCI:       {"branch", "workflow", "cancelled", "mine"},
	source.KindIssues:   {"label", "assignee", "anyone", "trust-my-label", "state-labels", "state-label", "assign"},
	source.KindSchedule: scheduleFlagNames,
}

// draftFlags are what `trigger create` and `trigger edit` share.
type draftFlags struct {
	trigger.Draft
	ci       source.CIFilter
	issues   source.IssuesFilter
	starts   session.StartKind
	schedule scheduleFlags
	runs     pipeline.Start
	renamed  map[string]string
}

func (f *draftFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Name, "name", "", "its `NAME`; an empty one follows the source")
	flags.StringVar(&f.Prompt, "prompt", "", "the `TEXT` that each session starts with; it can hold fields such as {{event.title}}")
	wordFlag(cmd, &f.Filter.Kind, "on", "the source of its events", source.Kind("").Values()...)
	flags.StringVar(&f.ci.Branch, "branch", "", "ci: the `BRANCH` to watch, if not the default one")
	flags.StringArrayVar(&f.ci.Workflows, "workflow", nil, "ci: only this `WORKFLOW`, by name or file name; repeat for more")
	flags.BoolVar(&f.ci.Cancelled, "cancelled", false, "ci: also cancelled runs, which is how a job that hangs ends")
	flags.BoolVar(&f.ci.Mine, "mine", false, "ci: only runs of my commits")
	flags.StringVar(&f.issues.Label, "label", "", "issues: those with this `LABEL`; "+defaultLabel+" if there is no assignee either")
	flags.StringVar(&f.issues.Assignee, "assignee", "", "issues: those assigned to this `LOGIN`, or to me")
	flags.BoolVar(&f.issues.Anyone, "anyone", false, "issues: also those whose author is no collaborator")
	flags.BoolVar(&f.issues.TrustMyLabel, "trust-my-label", false, "issues: also a stranger's issue that I labelled myself")
	flags.BoolVar(&f.Writes.StateLabels, "state-labels", false, "issues: keep a label on the issue that says where the work is")
	flags.StringToStringVar(&f.renamed, "state-label", nil, "issues: rename one as `STATE=NAME`, for working, needs-input, pr-open or failed")
	flags.BoolVar(&f.Writes.Assign, "assign", false, "issues: assign the issue to me when work starts")
	f.schedule.add(cmd)
	wordFlag(cmd, &f.starts, "starts", "what an event starts", session.StartsSession, session.StartsPipeline)
	flags.StringVar(&f.runs.Pipeline, "pipeline", "", "the pipeline to start, by `NAME`; the prompt is its task")
	leaveFlags(cmd, &f.runs.Leave)
	flags.IntVar(&f.FollowUps, "follow-ups", 0, "resume the work up to `N` times when its pull request's checks fail or changes are asked for")
	choiceFlags(cmd, &f.Choices)
	flags.IntVar(&f.AtOnce, "at-once", f.AtOnce, "at most `N` sessions at a time")
	flags.IntVar(&f.MayWait, "may-wait", f.MayWait, "at most `N` events may wait; more are skipped")
	allowFlag(cmd, &f.Rules)
}

// apply changes the parts of a draft whose flags were given.
func (f *draftFlags) apply(c *call, d *trigger.Draft) error {
	if err := f.applyStarts(c, d); err != nil {
		return err
	}
	change(c, "follow-ups", &d.FollowUps, f.FollowUps)
	change(c, "name", &d.Name, f.Name)
	change(c, "prompt", &d.Prompt, f.Prompt)
	change(c, "at-once", &d.AtOnce, f.AtOnce)
	change(c, "may-wait", &d.MayWait, f.MayWait)
	change(c, "allow", &d.Rules, f.Rules)
	c.changeChoices(&d.Choices, f.Choices)
	if err := f.applyFilter(c, &d.Filter); err != nil {
		return err
	}
	return f.applyWrites(c, d)
}

func (f *draftFlags) applyStarts(c *call, d *trigger.Draft) error {
	implied := session.StartsSession
	if d.Runs != nil || c.given("pipeline") {
		implied = session.StartsPipeline
	}
	starts, err := oneOf("--starts", string(cmp.Or(f.starts, implied)), session.StartsSession, session.StartsPipeline)
	if err != nil {
		return err
	}
	if starts == session.StartsSession {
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

func (f *draftFlags) applyFilter(c *call, filter *source.Filter) error {
	change(c, "on", &filter.Kind, f.Filter.Kind)
	kind, err := oneOf("--on", string(filter.Kind), source.Kind("").Values()...)
	if err != nil {
		return err
	}
	for other, flags := range sourceFlags {
		for _, flag := range flags {
			if other != kind && c.given(flag) {
				return usage("--%s is for a trigger on %s, and this one is on %s.", flag, other, kind)
			}
		}
	}
	if kind == source.KindSchedule {
		times, err := f.schedule.apply(c, filter.Schedule)
		*filter = source.Filter{Kind: kind, Schedule: times}
		return err
	}
	if kind == source.KindCI {
		ci := cmp.Or(filter.CI, &source.CIFilter{})
		change(c, "branch", &ci.Branch, f.ci.Branch)
		change(c, "workflow", &ci.Workflows, f.ci.Workflows)
		change(c, "cancelled", &ci.Cancelled, f.ci.Cancelled)
		change(c, "mine", &ci.Mine, f.ci.Mine)
		*filter = source.Filter{Kind: kind, CI: ci}
		return nil
	}
	issues := cmp.Or(filter.Issues, &source.IssuesFilter{Label: only(!c.given("assignee"), defaultLabel)})
	change(c, "label", &issues.Label, f.issues.Label)
	change(c, "assignee", &issues.Assignee, f.issues.Assignee)
	change(c, "anyone", &issues.Anyone, f.issues.Anyone)
	change(c, "trust-my-label", &issues.TrustMyLabel, f.issues.TrustMyLabel)
	*filter = source.Filter{Kind: kind, Issues: issues}
	return nil
}

func createTrigger() *cobra.Command {
	var project string
	draft := trigger.Draft{AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}
	flags := draftFlags{Draft: draft}
	cmd := command("create", "Make a trigger; what is on GitHub already is marked as seen", func(c *call) (trigger.Trigger, error) {
		if err := cmp.Or(c.need("on", "prompt"), flags.apply(c, &draft)); err != nil {
			return trigger.Trigger{}, err
		}
		p, err := c.project(project)
		if err != nil {
			return trigger.Trigger{}, err
		}
		return c.checked(do(c, api.CreateTrigger, engine.CreateTrigger{Project: p.ID, Draft: draft}))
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

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/comment"
	"switchboard/backend/source/resource"
	"switchboard/backend/source/schedule"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func triggerCommands() *cobra.Command {
	return completeIDs(group("trigger", "Say when sessions start by themselves",
		createTrigger(), previewSchedule(), listTriggers(),
		command("show ID", "Show a trigger", byID(api.GetTrigger), showTrigger),
		editTrigger(), triggerActivity(), triggerBacktest(), triggerWhy(), triggerPrompt(), triggerTrial(),
		command("pause ID", "Turn a trigger off", byID(api.PauseTrigger), triggerWas("Paused")),
		command("resume ID", "Turn a trigger on, marking what is there as seen", func(c *call) (trigger.Trigger, error) {
			return c.checked(do(c, api.ResumeTrigger, c.ref()))
		}, triggerWas("Resumed")),
		command("delete ID", "Delete a trigger; its sessions go on", byID(api.DeleteTrigger), func(p *printer, t trigger.Trigger) {
			p.line("Deleted %s. Undo with `switchboard trigger restore %s`.", t.Name, t.ID)
		}),
		command("restore ID", "Undo the deletion of a trigger", byID(api.RestoreTrigger), triggerWas("Restored")),
		command("check ID", "Check a trigger now; exit 1 if the check fails", byID(api.CheckTrigger), func(p *printer, done engine.Checked) {
			p.line("%s", done.Message)
		}),
		paged("events ID", "List what a trigger has seen", func(c *call, page store.Page) (store.List[trigger.Event], error) {
			return do(c, api.ListEvents, engine.ListEvents{Trigger: c.args[0], Page: page})
		}, func(e trigger.Event) string { return e.ID }, showEvents),
	), api.ListTriggers, func(t trigger.Trigger) (string, string) { return t.ID, t.Name })
}

func eventCommands() *cobra.Command {
	return group("event", "Act on one of a trigger's events",
		command("start ID", "Start an event now, whatever held or skipped it", byID(api.StartEvent), func(p *printer, e trigger.Event) {
			p.fields(field{"Event", e.Title}, field{"State", joined(": ", string(e.State), e.Reason)}, field{"Session", e.SessionID}, field{"Started", only(e.SessionID == "", started(e))})
		}))
}

// checked warns of whatever keeps a trigger that was just saved from listening.
func (c *call) checked(t trigger.Trigger, err error) (trigger.Trigger, error) {
	switch {
	case err != nil:
	case t.CheckError != "":
		c.warn("The check failed. " + t.CheckError)
	case t.Paused:
		c.warn(t.PausedReason)
	case !c.link.Attached:
		c.warn("Nothing is checked for now. " + op.ErrNoEngine.Error())
	}
	return t, err
}

func listTriggers() *cobra.Command {
	var project string
	cmd := paged("list", "List triggers", func(c *call, page store.Page) (store.List[trigger.Trigger], error) {
		return do(c, api.ListTriggers, engine.ListTriggers{Project: project, Page: page})
	}, func(t trigger.Trigger) string { return t.ID }, func(p *printer, triggers []trigger.Trigger) {
		table(p, triggers, "No triggers. Make one with `switchboard trigger create`.", "ID,NAME,STATE,WATCHES,BUSY,WAITING,CHECKED", func(t trigger.Trigger) []string {
			return []string{t.ID, t.Name, triggerState(t), watches(t.Filter), fmt.Sprintf("%d/%d", t.Busy, t.AtOnce), fmt.Sprintf("%d/%d", t.Waiting, t.MayWait), when(t.CheckedAt)}
		})
	})
	projectFilter(cmd, &project)
	return cmd
}

func triggerWas(done string) func(*printer, trigger.Trigger) {
	return func(p *printer, t trigger.Trigger) { p.line("%s %s (%s).", done, t.Name, t.ID) }
}

func triggerState(t trigger.Trigger) string {
	return cmp.Or(only(t.Paused, "paused"), only(t.CheckError != "", "failing"), "on")
}

func watches(f source.Filter) string {
	switch {
	case f.CI != nil:
		return "failed " + only(f.CI.Cancelled, "or cancelled ") + joined(" of ", "runs", strings.Join(f.CI.Workflows, ", ")) +
			" on " + cmp.Or(f.CI.Branch, "the default branch") + only(f.CI.Mine, ", of my commits")
	case f.Schedule != nil:
		name := schedule.Describe(*f.Schedule)
		return strings.ToLower(name[:1]) + name[1:] + " in " + f.Schedule.Zone
	case f.Issues != nil:
		return joined(" ", "issues", only(f.Issues.Label != "", "labelled "+f.Issues.Label),
			only(f.Issues.Assignee != "", "assigned to "+f.Issues.Assignee), only(f.Issues.Anyone, "from anyone"),
			only(f.Issues.TrustMyLabel && !f.Issues.Anyone, "from anyone if I labelled them"))
	case f.Card != nil:
		return "when " + card.Describe(*f.Card)
	case f.Comment != nil:
		return "when " + comment.Describe(*f.Comment)
	case f.MCP != nil:
		return "when " + resource.Describe(*f.MCP)
	}
	return "when it is run by hand"
}

func starts(d trigger.Draft) string {
	what := "a " + string(d.Starts())
	if d.Job != nil && d.Job.SessionLabel != "" {
		what += " for a session labelled " + d.Job.SessionLabel
	}
	if d.Runs != nil {
		what = joined(", ", "the pipeline "+d.Runs.Pipeline, only(d.Runs.Unattended, "without stopping for me"), only(d.Runs.AutoPush, "opening the pull request without me"))
	}
	return what + only(d.FollowUps > 0, ", with up to "+count(d.FollowUps, "follow-up"))
}

func showTrigger(p *printer, t trigger.Trigger) {
	p.fields(slices.Concat([]field{
		{"Trigger", t.Name}, {"ID", t.ID}, {"Project", t.ProjectID},
		{"State", joined(": ", triggerState(t), cmp.Or(t.PausedReason, t.CheckError))}, {"Checked", when(t.CheckedAt)},
		{"Watches", watches(t.Filter)}, {"Listens by", t.Mode}, {"Next", when(t.NextAt)},
		{"Starts", starts(t.Draft)},
		{"On GitHub", joined(", ", only(t.Writes.StateLabels, "keeps a state label"), only(t.Writes.Assign, "assigns the issue to me"))},
		{"One problem", only(t.OneProblem, "further failures join the session that is on them")},
		{"Caps", joined(", ", only(t.Budget.SessionUSD > 0, dollars(t.Budget.SessionUSD)+" a session"),
			only(t.Budget.SessionMinutes > 0, count(t.Budget.SessionMinutes, "minute")+" a session"), only(t.Budget.DayUSD > 0, dollars(t.Budget.DayUSD)+" a day"))},
		{"At work", strconv.Itoa(t.Busy) + only(t.Job == nil, fmt.Sprintf(", of %d at a time", t.AtOnce))},
		{"Events", fmt.Sprintf("%d in all; %d waiting, of %d that may", t.Events, t.Waiting, t.MayWait)},
	}, macroFields(t.Draft), choiceFields(t.Choices), []field{{"May run", strings.Join(t.Rules, "\n")}, {"Prompt", t.Prompt}})...)
}

func showEvents(p *printer, events []trigger.Event) {
	table(p, events, "No events yet.", "ID,STATE,WHEN,EVENT,STARTED,REASON", func(e trigger.Event) []string {
		return []string{e.ID, string(e.State), when(e.At), e.Title, started(e), e.Reason}
	})
}

func started(e trigger.Event) string {
	if e.SessionID != "" {
		return joined(" ", e.SessionID, string(e.SessionState))
	}
	return joined(" ", string(e.StartKind), e.StartID, string(e.Outcome))
}

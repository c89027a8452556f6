package backup

import (
	"cmp"

	"switchboard/backend/agent"
	"switchboard/backend/condition"
	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/job"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// link ties a key of the file to a setting. load leaves the setting alone if the file lacks the key.
type link struct{ save, load func() }

func number(key **int, setting *int) link {
	return link{func() { *key = new(*setting) }, func() { *setting = *cmp.Or(*key, setting) }}
}

func word[T ~string](key **string, setting *T) link {
	return link{func() { *key = new(string(*setting)) }, func() { *setting = T(*cmp.Or(*key, new(string(*setting)))) }}
}

func (e *settingsEntry) links(s *config.Settings) []link {
	return []link{
		number(&e.FocusLimit, &s.FocusLimit), number(&e.AutoAtOnce, &s.AutoAtOnce), number(&e.AutoPerDay, &s.AutoPerDay),
		number(&e.MacrosPerDay, &s.MacrosPerDay), number(&e.DollarsPerDay, &s.DollarsPerDay), number(&e.MostResidents, &s.MostResidents),
		number(&e.CheckSeconds, &s.CheckSeconds), number(&e.BusyCheckSeconds, &s.BusyCheckSeconds),
		number(&e.ParkSeconds, &s.ParkSeconds), number(&e.SilenceSeconds, &s.SilenceSeconds),
		number(&e.MinFreeMB, &s.MinFreeMB), number(&e.CleanUpDays, &s.CleanUpDays),
		word(&e.Editor, &s.Editor), word(&e.Terminal, &s.Terminal), word(&e.Theme, &s.Theme), word(&e.OnClose, &s.OnClose),
		word(&e.NotifyStarted, &s.NotifyStarted), word(&e.NotifyNeedsYou, &s.NotifyNeedsYou), word(&e.NotifyFinished, &s.NotifyFinished),
		word(&e.NotifyFailed, &s.NotifyFailed), word(&e.NotifyTrouble, &s.NotifyTrouble),
	}
}

func settingsOf(s config.Settings) *settingsEntry {
	var e settingsEntry
	for _, l := range e.links(&s) {
		l.save()
	}
	return &e
}

func (e *settingsEntry) over(s config.Settings) config.Settings {
	for _, l := range e.links(&s) {
		l.load()
	}
	return s
}

func choicesOf(c session.Choices) choicesEntry {
	return choicesEntry{string(c.Workspace), c.Profile, c.Model, c.Effort, string(c.Mode), c.Agent}
}

func (e choicesEntry) over(c session.Choices) session.Choices {
	return session.Choices{
		Workspace: cmp.Or(workspace.Kind(e.Workspace), c.Workspace), Profile: cmp.Or(e.Profile, c.Profile), Agent: cmp.Or(e.Agent, c.Agent),
		Model: cmp.Or(e.Model, c.Model), Effort: cmp.Or(e.Effort, c.Effort), Mode: cmp.Or(agent.Mode(e.Mode), c.Mode),
	}
}

func projectOf(p project.Project, scope defaults.Overrides) projectEntry {
	return projectEntry{p.Name, choicesOf(p.Defaults), commandsEntry(p.Commands), scopeOf(scope)}
}

func repositoryOf(p project.Project) string {
	if p.Repo == "" {
		return ""
	}
	return p.Host + "/" + p.Repo
}

// triggerOf converts whole structs where it can, so that a new field of a record stops the build until
// somebody has decided whether it travels.
func triggerOf(projectName string, d trigger.Draft) triggerEntry {
	e := triggerEntry{
		Project: projectName, Name: d.Name, Prompt: d.Prompt, Choices: choicesOf(d.Choices), Rules: d.Rules, AtOnce: &d.AtOnce, MayWait: &d.MayWait,
		Filter: filterEntry{
			Kind: string(d.Filter.Kind), CI: (*ciEntry)(d.Filter.CI), Issues: (*issuesEntry)(d.Filter.Issues),
			Card: (*cardEntry)(d.Filter.Card), Comment: (*commentEntry)(d.Filter.Comment), MCP: (*mcpEntry)(d.Filter.MCP),
		},
		OnlyIf: each(d.OnlyIf, func(c condition.Condition) conditionEntry { return conditionEntry(c) }),
		Job:    (*jobEntry)(d.Job), Steps: each(d.Steps, macroStepOf), OneProblem: d.OneProblem, Budget: budgetEntry(d.Budget),
		Writes: writesEntry{d.Writes.StateLabels, labelsEntry(d.Writes.Labels), d.Writes.Assign}, FollowUps: d.FollowUps,
	}
	if d.Runs != nil {
		e.Runs = &runsEntry{d.Runs.Pipeline, leaveEntry(d.Runs.Leave)}
	}
	if s := d.Filter.Schedule; s != nil {
		e.Filter.Schedule = &scheduleEntry{string(s.Repeat), s.Zone, s.Date, s.Time, s.Days, s.Day, s.Cron}
	}
	return e
}

func (e triggerEntry) draft() trigger.Draft {
	d := trigger.Draft{
		Name: e.Name, Prompt: e.Prompt, Choices: e.Choices.over(session.Choices{}), Rules: e.Rules, FollowUps: e.FollowUps,
		AtOnce: *cmp.Or(e.AtOnce, new(trigger.DefaultAtOnce)), MayWait: *cmp.Or(e.MayWait, new(trigger.DefaultMayWait)),
		Filter: source.Filter{
			Kind: source.Kind(e.Filter.Kind), CI: (*source.CIFilter)(e.Filter.CI), Issues: (*source.IssuesFilter)(e.Filter.Issues),
			Card: (*source.CardFilter)(e.Filter.Card), Comment: (*source.CommentFilter)(e.Filter.Comment), MCP: (*source.MCPFilter)(e.Filter.MCP),
		},
		OnlyIf: each(e.OnlyIf, func(c conditionEntry) condition.Condition { return condition.Condition(c) }),
		Job:    (*job.Start)(e.Job), Steps: each(e.Steps, macroStepEntry.step), OneProblem: e.OneProblem, Budget: trigger.Budget(e.Budget),
		Writes: trigger.Writes{StateLabels: e.Writes.StateLabels, Labels: trigger.StateLabels(e.Writes.Labels), Assign: e.Writes.Assign},
	}
	if e.Runs != nil {
		d.Runs = &pipeline.Start{Pipeline: e.Runs.Pipeline, Leave: pipeline.Leave(e.Runs.leaveEntry)}
	}
	if s := e.Filter.Schedule; s != nil {
		d.Filter.Schedule = &source.ScheduleFilter{Repeat: source.Repeat(s.Repeat), Zone: s.Zone, Date: s.Date, Time: s.Time, Days: s.Days, Day: s.Day, Cron: s.Cron}
	}
	return d
}

func each[From, To any](list []From, convert func(From) To) (converted []To) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

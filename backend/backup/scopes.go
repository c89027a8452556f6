package backup

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

func scopeOf(o defaults.Overrides) scopeEntry { return scopeEntry{o.Models, o.Efforts, o.Instructions} }

func mineOf(o defaults.Overrides) mineEntry { return mineEntry{o.Agent, o.Model, o.Effort, scopeOf(o)} }

// check leaves out the names of agents and providers, which only this computer's config.yaml knows.
func (e scopeEntry) check() error {
	for _, agent := range slices.Sorted(maps.Keys(e.Models)) {
		if err := (session.Choices{Model: e.Models[agent]}).Validate(); err != nil {
			return fault.Field("models."+agent, "%s", err)
		}
	}
	for _, agent := range slices.Sorted(maps.Keys(e.Efforts)) {
		if err := (session.Choices{Effort: e.Efforts[agent]}).Validate(); err != nil {
			return fault.Field("efforts."+agent, "%s", err)
		}
	}
	return config.CheckInstructions(e.Instructions)
}

func (e mineEntry) check() error {
	if err := (session.Choices{Agent: e.Agent, Model: e.Model, Effort: e.Effort}).Validate(); err != nil {
		wrong := fault.From(err)
		return fault.Field(strings.TrimPrefix(wrong.Field, "choices."), "%s", wrong.Message)
	}
	return e.scopeEntry.check()
}

// scopeOver returns a scope with what the file says of it. A file from before scopes travelled says nothing of
// them, so replacing with one clears none.
func (p *planner) scopeOver(was defaults.Overrides, e mineEntry, section SectionName) defaults.Overrides {
	now := was
	if p.replaces(section) && p.doc.Version >= withInstructions {
		now = defaults.Overrides{}
	}
	now.Agent, now.Model, now.Effort = cmp.Or(e.Agent, now.Agent), cmp.Or(e.Model, now.Model), cmp.Or(e.Effort, now.Effort)
	now.Models, now.Efforts = byAgent(now.Models, e.Models), byAgent(now.Efforts, e.Efforts)
	now.Instructions = cmp.Or(reveal(e.Instructions, was.Instructions), now.Instructions)
	return now
}

func byAgent(there, given map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, there)
	for agent, value := range given {
		if value != "" {
			merged[agent] = value
		}
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}

// heedScope deals with a scope that changes: the user's if it has no project's id. New instructions reach an agent
// as a prompt does, so the triggers that would run with them pause, as one with a new prompt does.
func (p *planner) heedScope(title, projectID string, was, now defaults.Overrides) {
	if p.here.Config != nil {
		if err := p.here.Config.CheckLayer(now.Layer); err != nil {
			p.warn("%s name something that config.yaml lacks, so starts that use it will be refused. %s", title, err)
		}
	}
	if now.Instructions == "" || now.Instructions == was.Instructions {
		return
	}
	p.warn("%s get new text for the system prompt of every session that they cover.", title)
	for _, t := range p.staying {
		paused := t.Paused || slices.ContainsFunc(p.PauseInstructed, func(other trigger.Trigger) bool { return other.ID == t.ID })
		if !paused && startsAgents(t, projectID) {
			p.warn("%s pauses, because its instructions change.", titled(p.here.project(t.ProjectID), t.Name))
			p.PauseInstructed = append(p.PauseInstructed, t)
		}
	}
}

// startsAgents reports whether a trigger starts sessions in a project, or with no id in any.
func startsAgents(t trigger.Trigger, projectID string) bool {
	in := func(id string) bool { return projectID == "" || id == projectID }
	if len(t.Steps) == 0 {
		return t.Job == nil && in(t.ProjectID)
	}
	return slices.ContainsFunc(t.Steps, func(s macro.Step) bool { return s.Kind.StartsWork() && in(cmp.Or(s.Project, t.ProjectID)) })
}

// planMine comes after the triggers, since it needs to know which stay.
func (p *planner) planMine() {
	if !p.has(Settings) {
		return
	}
	was := p.here.Mine
	now := p.scopeOver(was, p.doc.Settings.Mine, Settings)
	// Unchanged, they are not counted apart from the app's settings.
	if fields := differences(mineOf(was), mineOf(now)); len(fields) > 0 {
		p.show(Settings, Change{Action: Changed, Name: "Your defaults", Fields: fields})
		p.heedScope("Your defaults and instructions", "", was, now)
		p.Mine = &now
	}
}

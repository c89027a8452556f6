package backup

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"switchboard/backend/condition"
	"switchboard/backend/macro"
	"switchboard/backend/project"
	"switchboard/backend/trigger"
)

// PausedReason is what an imported trigger says until the user resumes it.
const PausedReason = "Imported. Check it, then resume."

// PlannedTrigger is a trigger to store, paused.
type PlannedTrigger struct {
	// Was is the trigger that it changes, and has no id for a new one.
	Was trigger.Trigger
	// Folder is its project's path. A new project has no id yet.
	Folder string
	// Draft has the names of pipelines and projects in place of ids, which new ones lack.
	Draft trigger.Draft
}

func (p *planner) planTriggers() error {
	if !p.has(Triggers) {
		p.staying = p.here.Triggers
		return nil
	}
	drafts := map[string][]trigger.Draft{}
	for i, entry := range p.doc.Triggers {
		place, found := p.places[key(entry.Project)]
		if !found && entry.Project != "" {
			continue
		}
		draft, err := entry.draft().Clean(place.DefaultBranch)
		if err != nil {
			return p.within(item("triggers", i), err)
		}
		if err := p.useAll(item("triggers", i), place, &draft); err != nil {
			return err
		}
		drafts[place.Path] = append(drafts[place.Path], draft)
	}
	others := p.here.triggersByProject()
	// A project that is new has no id either, and must not take these for its own.
	macros := others[""]
	delete(others, "")
	for _, match := range p.Preview.Folders {
		if place, found := p.places[key(match.Project)]; found {
			others[place.ID] = p.pair(place, drafts[place.Path], others[place.ID])
		}
	}
	others[""] = p.pair(project.Project{}, drafts[""], macros)
	for _, own := range slices.Concat(p.here.Projects, []project.Project{{}}) {
		if !p.options.Replace || own.ID != "" && p.leftOut(own) {
			p.staying = append(p.staying, others[own.ID]...)
			continue
		}
		for _, t := range others[own.ID] {
			p.RemoveTriggers = append(p.RemoveTriggers, t)
			p.show(Triggers, Change{Action: Removed, Name: titled(own, t.Name)})
		}
	}
	return nil
}

// useAll spells all that a draft names as it is here.
func (p *planner) useAll(where string, place project.Project, d *trigger.Draft) error {
	err := cmp.Or(p.useProfile(where+".choices.profile", &d.Choices), p.usePipeline(where+".runs.pipeline", d.Runs), p.useSteps(where, place, d.Steps))
	for i := range d.OnlyIf {
		err = cmp.Or(err, p.useServer(where+"."+item("onlyIf", i)+".server", &d.OnlyIf[i].Server))
	}
	if d.Filter.MCP != nil {
		err = cmp.Or(err, p.useServer(where+".filter.mcp.server", &d.Filter.MCP.Server))
	}
	return err
}

func titled(in project.Project, name string) string {
	return cmp.Or(in.Name, "Macros") + " › " + name
}

func spell[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// pair finds the trigger here that each of a project's drafts stands for, and returns those left over.
// A file has no ids and names can repeat, so the closest likeness goes first.
func (p *planner) pair(place project.Project, drafts []trigger.Draft, own []trigger.Trigger) []trigger.Trigger {
	whole := func(d trigger.Draft) string { return spell(triggerOf("", d)) }
	likenesses := []func(trigger.Draft) string{
		whole,
		func(d trigger.Draft) string { return spell(triggerOf("", d).withoutSecrets()) },
		func(d trigger.Draft) string { return key(d.Name) + spell(triggerOf("", d).Filter) },
		func(d trigger.Draft) string {
			// Two people's "Issues for you" with different labels are two triggers.
			if d.Name == trigger.DefaultName(d.Filter, place.DefaultBranch) {
				return ""
			}
			return key(d.Name) + "\n" + string(d.Filter.Kind)
		},
	}
	if !slices.ContainsFunc(drafts, func(d trigger.Draft) bool { return hasHidden(whole(d)) }) {
		likenesses = slices.Delete(likenesses, 1, 2)
	}
	partners, paired := make([]trigger.Trigger, len(drafts)), map[string]bool{}
	for _, likeness := range likenesses {
		free := map[string][]trigger.Trigger{}
		for _, t := range own {
			if !paired[t.ID] {
				like := likeness(p.named(t.Draft))
				free[like] = append(free[like], t)
			}
		}
		for i, d := range drafts {
			if partners[i].ID != "" || len(free) == 0 {
				continue
			}
			if like := likeness(d); like != "" && len(free[like]) > 0 {
				partners[i], free[like] = free[like][0], free[like][1:]
				paired[partners[i].ID] = true
			}
		}
	}
	for i, d := range drafts {
		p.planTrigger(place, partners[i], d)
	}
	return slices.DeleteFunc(own, func(t trigger.Trigger) bool { return paired[t.ID] })
}

// withoutSecrets hides the credentials in a copy: an entry shares its lists and its filter with the record.
func (e triggerEntry) withoutSecrets() triggerEntry {
	e.Prompt, e.Rules, e.Steps = hide(e.Prompt), each(e.Rules, hide), each(e.Steps, macroStepEntry.withoutSecrets)
	e.OnlyIf = each(e.OnlyIf, func(c conditionEntry) conditionEntry {
		c.Resource = hide(c.Resource)
		return c
	})
	if e.Filter.MCP != nil {
		watched := *e.Filter.MCP
		watched.Resource, e.Filter.MCP = hide(watched.Resource), &watched
	}
	return e
}

// revealed returns a draft from the file with the credentials that the one here has in the same texts.
func revealed(now, was trigger.Draft) trigger.Draft {
	now.Prompt, now.Steps = reveal(now.Prompt, was.Prompt), trustSteps(now.Steps, was.Steps)
	for i, rule := range now.Rules {
		now.Rules[i] = reveal(rule, was.Rules...)
	}
	asked := each(was.OnlyIf, func(c condition.Condition) string { return c.Resource })
	now.OnlyIf = each(now.OnlyIf, func(c condition.Condition) condition.Condition {
		c.Resource = reveal(c.Resource, asked...)
		return c
	})
	if now.Filter.MCP != nil && was.Filter.MCP != nil {
		watched := *now.Filter.MCP
		watched.Resource, now.Filter.MCP = reveal(watched.Resource, was.Filter.MCP.Resource), &watched
	}
	return now
}

func (p *planner) planTrigger(place project.Project, was trigger.Trigger, now trigger.Draft) {
	now = revealed(now, p.named(was.Draft))
	before := triggerEntry{Name: now.Name}
	if was.ID != "" {
		before = triggerOf("", p.named(was.Draft))
	}
	change := Change{Action: action(was.ID != ""), Name: titled(place, now.Name), Fields: differences(before, triggerOf("", now))}
	if macro.Unapproved(now.Steps) {
		change.Note = "It runs only after you approve its commands in Macros."
	}
	if !p.show(Triggers, change) {
		p.staying = append(p.staying, was)
		return
	}
	p.SaveTriggers = append(p.SaveTriggers, PlannedTrigger{was, place.Path, now})
	if f := now.Filter; f.Issues != nil && f.Issues.Anyone || f.Card != nil && f.Card.Anyone || f.Comment != nil && f.Comment.Anyone {
		p.warn("Once you resume it, %s starts on anyone's issues, not only collaborators'.", change.Name)
	}
	p.warnOfLeave(change.Name, now)
	p.warnOfSteps(change.Name, now)
	if was.Events > 0 && slices.ContainsFunc(now.Rules, func(rule string) bool { return !slices.Contains(was.Rules, rule) }) {
		p.warn("%s gets new rules for what runs without asking. They hold at once for the sessions that it has started.", change.Name)
	}
}

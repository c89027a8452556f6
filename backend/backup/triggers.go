package backup

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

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
	// Draft has its pipeline's name in place of the id, which a new pipeline lacks.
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
		if !found {
			continue
		}
		draft, err := entry.draft().Clean(place.DefaultBranch)
		if err != nil {
			return p.within(item("triggers", i), err)
		}
		if err := p.useProfile(item("triggers", i)+".choices.profile", &draft.Choices); err != nil {
			return err
		}
		if err := p.usePipeline(item("triggers", i)+".runs.pipeline", draft.Runs); err != nil {
			return err
		}
		drafts[place.Path] = append(drafts[place.Path], draft)
	}
	others := p.here.triggersByProject()
	for _, match := range p.Preview.Folders {
		if place, found := p.places[key(match.Project)]; found {
			others[place.ID] = p.pair(place, drafts[place.Path], others[place.ID])
		}
	}
	for _, own := range p.here.Projects {
		if !p.options.Replace || p.leftOut(own) {
			p.staying = append(p.staying, others[own.ID]...)
			continue
		}
		for _, t := range others[own.ID] {
			p.RemoveTriggers = append(p.RemoveTriggers, t)
			p.show(Triggers, Change{Action: Removed, Name: own.Name + " › " + t.Name})
		}
	}
	return nil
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
		func(d trigger.Draft) string { return whole(hiddenDraft(d)) },
		func(d trigger.Draft) string { return key(d.Name) + spell(triggerOf("", d).Filter) },
		func(d trigger.Draft) string {
			// Two people's "Issues for you" with different labels are two triggers.
			if d.Name == trigger.DefaultName(d.Filter, place.DefaultBranch) {
				return ""
			}
			return key(d.Name) + "\n" + string(d.Filter.Kind)
		},
	}
	if !slices.ContainsFunc(drafts, func(d trigger.Draft) bool { return strings.Contains(whole(d), hidden) }) {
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

func hiddenDraft(d trigger.Draft) trigger.Draft {
	d.Prompt, d.Rules = hide(d.Prompt), slices.Clone(d.Rules)
	for i, rule := range d.Rules {
		d.Rules[i] = hide(rule)
	}
	return d
}

func (p *planner) planTrigger(place project.Project, was trigger.Trigger, now trigger.Draft) {
	now.Prompt = reveal(now.Prompt, was.Prompt)
	for i, rule := range now.Rules {
		now.Rules[i] = reveal(rule, was.Rules...)
	}
	before := triggerEntry{Name: now.Name}
	if was.ID != "" {
		before = triggerOf("", p.named(was.Draft))
	}
	change := Change{Action: action(was.ID != ""), Name: place.Name + " › " + now.Name, Fields: differences(before, triggerOf("", now))}
	if !p.show(Triggers, change) {
		p.staying = append(p.staying, was)
		return
	}
	p.SaveTriggers = append(p.SaveTriggers, PlannedTrigger{was, place.Path, now})
	if now.Filter.Issues != nil && now.Filter.Issues.Anyone {
		p.warn("Once you resume it, %s starts on anyone's issues, not only collaborators'.", change.Name)
	}
	p.warnOfLeave(change.Name, now)
	if was.Events > 0 && slices.ContainsFunc(now.Rules, func(rule string) bool { return !slices.Contains(was.Rules, rule) }) {
		p.warn("%s gets new rules for what runs without asking. They hold at once for the sessions that it has started.", change.Name)
	}
}

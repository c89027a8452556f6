package backup

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/trigger"
)

// deleted stands for the pipeline of a trigger that has lost it, so that a backup with such a trigger still leads back.
const deleted = "[deleted]"

// PlannedPipeline is a pipeline to store. A new one has no id.
type PlannedPipeline struct {
	pipeline.Pipeline
	// Folder is its project's path, or empty if it is for all projects.
	Folder string
}

func pipelineOf(projectName string, d pipeline.Definition) pipelineEntry {
	e := pipelineEntry{Name: d.Name, Project: projectName}
	for _, s := range d.Steps {
		e.Steps = append(e.Steps, stepEntry{
			s.Name, string(s.Kind), s.Wait, s.Prompt, s.Model, s.Effort, string(s.Mode), s.ReadOnly, s.Command, s.TimeoutSeconds, (*reviewEntry)(s.Review),
		})
	}
	return e
}

func (e pipelineEntry) definition() pipeline.Definition {
	d := pipeline.Definition{Name: e.Name}
	for _, s := range e.Steps {
		d.Steps = append(d.Steps, pipeline.Step{
			Name: s.Name, Kind: pipeline.StepKind(s.Kind), Wait: s.Wait, Prompt: s.Prompt, Model: s.Model, Effort: s.Effort, Mode: agent.Mode(s.Mode),
			ReadOnly: s.ReadOnly, Command: s.Command, TimeoutSeconds: s.TimeoutSeconds, Review: (*pipeline.Review)(s.Review),
		})
	}
	return d
}

// naming returns a function that spells a stored trigger's pipelines and projects as a file does: by name.
func (h Here) naming() func(trigger.Draft) trigger.Draft {
	byID := map[string]string{}
	for _, own := range h.Pipelines {
		byID[own.ID] = own.Name
	}
	return func(d trigger.Draft) trigger.Draft {
		if d.Runs != nil {
			d.Runs = &pipeline.Start{Pipeline: cmp.Or(byID[d.Runs.Pipeline], deleted), Leave: d.Runs.Leave}
		}
		d.Steps = each(d.Steps, func(s macro.Step) macro.Step {
			if s.Pipeline != "" {
				s.Pipeline = cmp.Or(byID[s.Pipeline], deleted)
			}
			if s.Project != "" {
				s.Project = cmp.Or(h.project(s.Project).Name, deleted)
			}
			return s
		})
		return d
	}
}

func (h Here) project(id string) project.Project {
	if i := slices.IndexFunc(h.Projects, func(own project.Project) bool { return own.ID == id }); i >= 0 {
		return h.Projects[i]
	}
	return project.Project{}
}

var stepNumber = regexp.MustCompile(`^steps\.(\d+)`)

// checkPipelines leaves each entry as it would be stored.
func (f File) checkPipelines() error {
	taken := map[string]string{}
	for _, own := range pipeline.BuiltIn() {
		taken[pipeline.Key(own.Name)] = "is built in. Pick another name"
	}
	for i, entry := range f.doc.Pipelines {
		clean, err := entry.definition().Clean()
		if why := taken[pipeline.Key(clean.Name)]; err == nil && why != "" {
			err = fault.Field("name", "%q %s.", clean.Name, why)
		}
		if err == nil && entry.Project != "" {
			err = names{}.add("project", &entry.Project)
		}
		if err != nil {
			wrong := fault.From(err)
			wrong.Field = stepNumber.ReplaceAllString(wrong.Field, "steps[$1]")
			return f.within(item("pipelines", i), wrong)
		}
		f.doc.Pipelines[i], taken[pipeline.Key(clean.Name)] = pipelineOf(entry.Project, clean), "is there twice. Keep one"
	}
	return nil
}

func (p *planner) planPipelines() error {
	for _, own := range p.here.Pipelines {
		p.pipelines[pipeline.Key(own.Name)] = own
	}
	if !p.has(Pipelines) {
		return nil
	}
	for _, entry := range p.doc.Pipelines {
		p.usedPipelines[pipeline.Key(entry.Name)] = true
		if place, found := p.places[key(entry.Project)]; found || entry.Project == "" {
			p.planPipeline(place, entry.definition())
		}
	}
	return nil
}

func (p *planner) planPipeline(place project.Project, d pipeline.Definition) {
	was, known := p.pipelines[pipeline.Key(d.Name)]
	var texts []string
	for _, s := range was.Steps {
		texts = append(texts, s.Prompt, s.Command)
	}
	for i, s := range d.Steps {
		// Two texts can differ in their credential alone, so the step of the same name goes first.
		own := texts
		if at := was.Index(s.Name); at >= 0 {
			own = slices.Concat(texts[2*at:2*at+2], texts)
		}
		d.Steps[i].Prompt, d.Steps[i].Command = reveal(s.Prompt, own...), reveal(s.Command, own...)
	}
	now := was
	now.Definition, now.Unapproved = d, d.Has(pipeline.Command)
	now.ProjectID = place.ID
	before := pipelineOf(p.here.project(was.ProjectID).Name, was.Definition)
	before.Name = cmp.Or(before.Name, d.Name)
	change := Change{Action: action(known), Name: d.Name, Fields: differences(before, pipelineOf(place.Name, d))}
	if now.Unapproved && len(change.Fields) > 0 {
		change.Note = "It runs only after you approve its commands in Pipelines."
		for i, s := range d.Steps {
			field := fmt.Sprintf("steps.%d.command", i)
			if s.Command != "" && !slices.ContainsFunc(change.Fields, func(f FieldChange) bool { return f.Field == field }) {
				change.Fields = append(change.Fields, FieldChange{Field: field, To: s.Command})
			}
		}
	}
	if p.show(Pipelines, change) {
		p.pipelines[pipeline.Key(d.Name)], p.SavePipelines = now, append(p.SavePipelines, PlannedPipeline{now, place.Path})
	}
}

// usePipeline spells a trigger's pipeline as it is stored.
func (p *planner) usePipeline(field string, runs *pipeline.Start) error {
	if runs == nil || runs.Pipeline == deleted {
		return nil
	}
	found, ok := p.pipelines[pipeline.Key(runs.Pipeline)]
	if !ok {
		return p.text.Refuse(field, "There is no pipeline %q. Import the pipelines too, or make it first.", runs.Pipeline)
	}
	runs.Pipeline, p.usedPipelines[pipeline.Key(found.Name)] = found.Name, true
	return nil
}

// dropPipelines removes those that nothing in the file names, and says which triggers stop for that or for a change.
func (p *planner) dropPipelines() {
	fates := map[string]string{}
	for _, planned := range p.SavePipelines {
		fates[planned.ID] = "changes"
	}
	for _, own := range p.here.Pipelines {
		if own.BuiltIn || !p.replaces(Pipelines) || p.usedPipelines[pipeline.Key(own.Name)] || own.ProjectID != "" && p.leftOut(p.here.project(own.ProjectID)) {
			continue
		}
		delete(p.pipelines, pipeline.Key(own.Name))
		fates[own.ID], p.RemovePipelines = "is removed", append(p.RemovePipelines, own)
		p.show(Pipelines, Change{Action: Removed, Name: own.Name})
	}
	for _, t := range p.staying {
		if !t.Paused && slices.ContainsFunc(t.Steps, func(s macro.Step) bool { return s.Pipeline != "" && fates[s.Pipeline] != "" }) {
			p.warn("%s pauses, because a pipeline that it starts changes or is removed.", titled(p.here.project(t.ProjectID), t.Name))
			p.PauseTriggers = append(p.PauseTriggers, t)
		}
		if t.Runs == nil || t.Paused || fates[t.Runs.Pipeline] == "" {
			continue
		}
		p.warn("%s › %s pauses, because its pipeline %s %s.", p.here.project(t.ProjectID).Name, t.Name, p.named(t.Draft).Runs.Pipeline, fates[t.Runs.Pipeline])
		if fates[t.Runs.Pipeline] == "changes" {
			p.PauseTriggers = append(p.PauseTriggers, t)
		}
	}
}

func (p *planner) hasPipelines(projectID string) bool {
	for _, each := range p.pipelines {
		if each.ProjectID == projectID {
			return true
		}
	}
	return false
}

// warnOfLeave says what a trigger would do with nobody there.
func (p *planner) warnOfLeave(name string, d trigger.Draft) {
	if d.Runs != nil && d.Runs.Unattended {
		p.warn("Once you resume it, %s runs without stopping for you: its plans are approved and its waiting steps start.", name)
	}
	if d.Runs != nil && d.Runs.AutoPush {
		p.warn("Once you resume it, %s pushes and opens pull requests by itself.", name)
	}
	if d.FollowUps > 0 {
		p.warn("Once you resume it, %s goes back to work by itself when a pull request fails its checks or gets a review.", name)
	}
}

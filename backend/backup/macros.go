package backup

import (
	"cmp"
	"fmt"
	"slices"

	"switchboard/backend/macro"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

// macroStepEntry has no approval, which never travels. Project and Pipeline are names.
type macroStepEntry struct {
	Kind      string       `json:"kind"`
	Name      string       `json:"name,omitzero"`
	Title     string       `json:"title,omitzero"`
	Body      string       `json:"body,omitzero"`
	Server    string       `json:"server,omitzero"`
	Resource  string       `json:"resource,omitzero"`
	Tool      string       `json:"tool,omitzero"`
	Arguments string       `json:"arguments,omitzero"`
	Command   string       `json:"command,omitzero"`
	Args      []string     `json:"args,omitempty"`
	Env       []string     `json:"env,omitempty"`
	Stdin     string       `json:"stdin,omitzero"`
	Dir       string       `json:"dir,omitzero"`
	URL       string       `json:"url,omitzero"`
	Project   string       `json:"project,omitzero"`
	Prompt    string       `json:"prompt,omitzero"`
	Choices   choicesEntry `json:"choices,omitzero"`
	Pipeline  string       `json:"pipeline,omitzero"`
	leaveEntry
	TimeoutSeconds int `json:"timeoutSeconds,omitzero"`
}

func macroStepOf(s macro.Step) macroStepEntry {
	return macroStepEntry{
		string(s.Kind), s.Name, s.Title, s.Body, s.Server, s.Resource, s.Tool, s.Arguments, s.Command, s.Args, s.Env, s.Stdin, s.Dir, s.URL,
		s.Project, s.Prompt, choicesOf(s.Choices), s.Pipeline, leaveEntry(s.Leave), s.TimeoutSeconds,
	}
}

func (e macroStepEntry) step() macro.Step {
	return macro.Step{
		Kind: macro.Action(e.Kind), Name: e.Name, Title: e.Title, Body: e.Body, Server: e.Server, Resource: e.Resource, Tool: e.Tool, Arguments: e.Arguments,
		Command: e.Command, Args: e.Args, Env: e.Env, Stdin: e.Stdin, Dir: e.Dir, URL: e.URL, Project: e.Project, Prompt: e.Prompt,
		Choices: e.Choices.over(session.Choices{}), Pipeline: e.Pipeline, Leave: pipeline.Leave(e.leaveEntry), TimeoutSeconds: e.TimeoutSeconds,
	}
}

// withoutSecrets hides the credentials in a step.
func (e macroStepEntry) withoutSecrets() macroStepEntry {
	for _, text := range []*string{&e.Title, &e.Body, &e.Resource, &e.Arguments, &e.Stdin, &e.Prompt} {
		*text = hide(*text)
	}
	e.URL, e.Args, e.Env = hideAddress(e.URL), hideWords(e.Args), each(e.Env, hideVariable)
	return e
}

// useSteps spells what a macro's steps name as it is here.
func (p *planner) useSteps(where string, own project.Project, steps []macro.Step) error {
	for i := range steps {
		s, field := &steps[i], where+"."+item("steps", i)
		runs := s.Runs()
		if err := cmp.Or(p.useServer(field+".server", &s.Server), p.useProfile(field+".choices.profile", &s.Choices), p.usePipeline(field+".pipeline", runs)); err != nil {
			return err
		}
		if runs != nil {
			s.Pipeline = runs.Pipeline
		}
		switch {
		case s.Project == "" && s.Kind.StartsWork() && own.Name == "":
			return p.text.Refuse(field, "This macro has no project, so say which one the work starts in.")
		case s.Project != "":
			s.Project = cmp.Or(p.places[key(s.Project)].Name, deleted)
		}
	}
	return nil
}

// trustSteps gives back the credentials of the steps that are here already, and leaves every other command unapproved.
func trustSteps(steps, was []macro.Step) []macro.Step {
	for i, s := range steps {
		same := func(own macro.Step) bool { return spell(macroStepOf(own).withoutSecrets()) == spell(macroStepOf(s)) }
		if i < len(was) && same(was[i]) {
			steps[i] = was[i]
		} else if at := slices.IndexFunc(was, same); at >= 0 {
			steps[i] = was[at]
		}
	}
	return macro.Distrust(steps, was)
}

// warnOfSteps says what a macro would do with nobody there.
func (p *planner) warnOfSteps(name string, d trigger.Draft) {
	for i, s := range d.Steps {
		if s.Kind == macro.Call {
			p.warn("Once you resume it, %s calls %s on %s without asking.", name, s.Tool, s.Server)
		}
		p.warnOfLeave(fmt.Sprintf("step %d of %s", i+1, name), trigger.Draft{Runs: s.Runs()})
	}
}

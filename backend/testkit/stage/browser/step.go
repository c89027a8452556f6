package main

import (
	"fmt"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/testkit/fakemodel"
)

// step is a fakemodel.Step as JSON. Do says which of the other fields count.
type step struct {
	Do        string
	Text      string
	Path      string
	Old       string
	Chunk     int
	PauseMs   int
	Status    int
	Times     int
	Pass      bool
	Options   []string
	Questions []agent.Question
	Todos     []agent.Todo
	Steps     []step
}

func (s scene) steps(described []step) ([]fakemodel.Step, error) {
	steps := make([]fakemodel.Step, len(described))
	for i, d := range described {
		var err error
		if steps[i], err = s.step(d); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (s scene) step(d step) (fakemodel.Step, error) {
	switch d.Do {
	case "say":
		return fakemodel.Say(d.Text), nil
	case "saySlowly":
		return fakemodel.SaySlowly(d.Text, d.Chunk, time.Duration(d.PauseMs)*time.Millisecond), nil
	case "think":
		return fakemodel.Think(d.Text), nil
	case "bash":
		return fakemodel.Bash(d.Text), nil
	case "read":
		return fakemodel.Read(d.Path), nil
	case "write":
		return fakemodel.Write(d.Path, d.Text), nil
	case "edit":
		return fakemodel.Edit(d.Path, d.Old, d.Text), nil
	case "question":
		return fakemodel.Question(d.Text, d.Options...), nil
	case "questions":
		return fakemodel.Questions(d.Questions...), nil
	case "plan":
		return fakemodel.Plan(d.Text), nil
	case "verdict":
		return fakemodel.Verdict(d.Pass, d.Text), nil
	case "todos":
		return fakemodel.Todos(d.Todos...), nil
	case "subagent":
		steps, err := s.steps(d.Steps)
		return fakemodel.Subagent(d.Text, steps...), err
	case "gate":
		return s.gate(d.Text).Step(), nil
	case "usageLimit":
		return fakemodel.UsageLimit(time.Now().Add(time.Hour)).Times(1), nil
	case "hang":
		return fakemodel.Hang(), nil
	case "fail":
		return fakemodel.Fail(d.Status, d.Text, "x-should-retry", "false").Times(d.Times), nil
	}
	return fakemodel.Step{}, fmt.Errorf("there is no model step %q", d.Do)
}

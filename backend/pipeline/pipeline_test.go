package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
)

func ship() pipeline.Definition { return pipeline.BuiltIn()[0].Definition }

func TestTheBuiltInPipelinesAreClean(t *testing.T) {
	for _, p := range pipeline.BuiltIn() {
		clean, err := p.Clean()
		require.NoError(t, err)
		require.Equal(t, p.Definition, clean)
	}
}

func TestABadPipelineNamesItsField(t *testing.T) {
	command := func(line string, timeout int) pipeline.Step {
		return pipeline.Step{Name: "Lint", Kind: pipeline.Command, Command: line, TimeoutSeconds: timeout}
	}
	for field, spoil := range map[string]func(*pipeline.Definition){
		"name":                   func(d *pipeline.Definition) { d.Name = " " },
		"steps":                  func(d *pipeline.Definition) { d.Steps = nil },
		"steps.0.prompt":         func(d *pipeline.Definition) { d.Steps[0].Prompt = "{{steps.execute}}" },
		"steps.1.prompt":         func(d *pipeline.Definition) { d.Steps[1].Prompt = "{{event.title}}" },
		"steps.1.mode":           func(d *pipeline.Definition) { d.Steps[1].Mode = "bypassPermissions" },
		"steps.1.name":           func(d *pipeline.Definition) { d.Steps[1].Name = "PLAN " },
		"steps.2.review.rounds":  func(d *pipeline.Definition) { d.Steps[2].Review.Rounds = 0 },
		"steps.2.review.backTo":  func(d *pipeline.Definition) { d.Steps[2].Review.BackTo = "Validate" },
		"steps.2.command":        func(d *pipeline.Definition) { d.Steps[2] = command("echo {{task}}", 0) },
		"steps.2.timeoutSeconds": func(d *pipeline.Definition) { d.Steps[2] = command("make", -1) },
		"steps.4.kind":           func(d *pipeline.Definition) { d.Steps = append(d.Steps, command("make", 0)) },
	} {
		d := ship()
		spoil(&d)
		_, err := d.Clean()
		require.Error(t, err, field)
		require.Equal(t, field, fault.From(err).Field)
	}
}

func TestEveryRunEndsAndNoStepIsReachedPastAFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, most := pipeline.Definition{Name: "p"}, 1
		count := rapid.IntRange(1, 6).Draw(t, "steps")
		for i := range count {
			step := pipeline.Step{Name: fmt.Sprint("s", i), Kind: pipeline.Agent, Prompt: "{{task}}"}
			if i > 0 && rapid.Bool().Draw(t, "reviews") {
				step.Review = &pipeline.Review{BackTo: fmt.Sprint("s", rapid.IntRange(0, i-1).Draw(t, "back")), Rounds: rapid.IntRange(1, 3).Draw(t, "rounds")}
				most += step.Review.Rounds
			}
			d.Steps = append(d.Steps, step)
		}
		d, err := d.Clean()
		require.NoError(t, err)
		run := pipeline.NewRun(d, pipeline.Leave{})
		for run.Open() {
			require.LessOrEqual(t, len(run.Passes), most*count)
			for _, earlier := range run.Progress().Steps[:run.Pass().Step] {
				require.Equal(t, session.StepPassed, earlier.State)
			}
			if run.Step().Review != nil && rapid.IntRange(0, 3).Draw(t, "verdict") > 0 {
				run.Fault("wrong", 1)
			} else {
				run.Succeed("right", 1)
			}
		}
		require.Equal(t, run.Stopped == "", run.Done())
	})
}

func TestAStepIsToldTheTaskEarlierResultsAndFindingsAsData(t *testing.T) {
	run, event := pipeline.NewRun(ship(), pipeline.Leave{}), &source.Context{Summary: "the issue", Text: "its text"}
	text, context := run.Prompt("Do {{steps.plan}}", event)
	require.True(t, strings.HasSuffix(text, "Do {{steps.plan}}"))
	require.Equal(t, event, context)

	skipped := pipeline.NewRun(ship(), pipeline.Leave{})
	skipped.Skip(1)
	_, context = skipped.Prompt("Do it", event)
	require.Equal(t, event, context, "the first step that runs reads the event")

	run.Succeed("1. {{task}}", 1)
	text, context = run.Prompt("Do it", event)
	require.Regexp(t, `<step-result-\w+>\n1\. \{\{task\}\}\n</step-result-\w+>$`, text)
	require.Nil(t, context)

	for round := range 3 {
		run.Succeed("done", 1)
		run.Fault("a.go is wrong", 1)
		require.Equal(t, round == 2, run.Stopped != "")
		if run.Open() {
			_, context = run.Prompt("Do it", event)
			require.Equal(t, "a.go is wrong", context.Text)
		}
	}
	run.GoTo(run.WorkStep(), "Try this", nil, 1)
	run.GoTo(run.WorkStep(), "", nil, 1)
	text, _ = run.Prompt("Do it", event)
	require.Contains(t, text, "Try this", "a retry keeps what the step was asked")
	require.Equal(t, "Execute", run.Step().Name)
	run.Succeed("done", 1)
	run.Fault("again", 1)
	require.Empty(t, run.Stopped, "a fresh start has its rounds again")
}

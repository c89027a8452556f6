package pipeline

import "switchboard/backend/agent"

const leavePushing = " Do not push or open a pull request: a later step does that."

func validate(backTo, what string) Step {
	return Step{
		Name: "Validate", Kind: Agent, Mode: agent.ModeDefault, ReadOnly: true, Review: &Review{BackTo: backTo, Rounds: 2},
		Prompt: "Review the work in this worktree, committed or not. " + what +
			" Fail it only for something that must change, and say exactly what and where.\n\nThe task was:\n{{task}}\n\nIts author reported:\n{{steps." + Key(backTo) + "}}",
	}
}

// BuiltIn returns the pipelines that come with the app.
func BuiltIn() []Pipeline {
	push := Step{Name: "Push", Kind: Push}
	return []Pipeline{
		{ID: "ship", BuiltIn: true, Definition: Definition{Name: "Plan → Execute → Validate → Push", Steps: []Step{
			{
				Name: "Plan", Kind: Agent, Mode: agent.ModePlan, ReadOnly: true,
				Prompt: "Read the code that this task concerns, and write a short plan: what to change, where, and how to test it.\n\nThe task:\n{{task}}",
			},
			{
				Name: "Execute", Kind: Agent, Mode: agent.ModeAcceptEdits,
				Prompt: "Carry out this plan, with a test that fails without your change." + leavePushing + "\n\nThe task:\n{{task}}\n\nThe plan:\n{{steps.plan}}",
			},
			validate("Execute", "Does it do all that the task asks, correctly and with a test, and nothing else?"),
			push,
		}}},
		{ID: "fix-ci", BuiltIn: true, Definition: Definition{Name: "Fix CI", Steps: []Step{
			{
				Name: "Execute", Kind: Agent, Mode: agent.ModeAcceptEdits,
				Prompt: "Find the cause of this failure and fix it with the smallest change that is right. Do not weaken, skip or delete a test." + leavePushing + "\n\n{{task}}",
			},
			validate("Execute", "Does it fix the cause of the failure, without weakening, skipping or deleting a test?"),
			push,
		}}},
	}
}

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Pipelines and their runs. A run starts through sessions.start, and is stopped, answered and read as a session.
var (
	ListPipelines = query("pipelines.list", "Lists pipelines.",
		(*engine.Engine).Pipelines, feed.Pipelines)
	GetPipeline = view("pipelines.get", "Returns one pipeline.",
		(*engine.Engine).Pipeline, feed.Pipelines)
	SavePipeline = save("pipelines.save", "Makes or changes a pipeline, and approves its commands.",
		op.Manage, (*engine.Engine).SavePipeline)
	DuplicatePipeline = save("pipelines.duplicate", "Copies a pipeline.",
		op.Manage, (*engine.Engine).DuplicatePipeline)
	DeletePipeline = save("pipelines.delete", "Deletes a pipeline, and pauses the triggers that start it.",
		op.Manage, (*engine.Engine).DeletePipeline)
	ListRuns = query("runs.list", "Lists the runs of pipelines.",
		(*engine.Engine).Runs, feed.Sessions)
	GetRun = query("runs.get", "Returns one run with its timeline.",
		(*engine.Engine).Run, feed.Sessions)
	ContinueRun = work("runs.continue", "Lets a run go on from where it waits, was stopped or failed.",
		op.Answer, guarded(alsoStarts, (*engine.Engine).ContinueRun))
	RetryStep = work("runs.retry", "Starts one of a run's steps afresh.",
		op.Start, (*engine.Engine).RetryStep)
	SkipStep = act("runs.skip", "Passes over a run's current step.",
		(*engine.Engine).SkipStep)
)

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Jobs, and handing them to an agent that the user has open.
var (
	ListJobs = query("jobs.list", "Lists recent jobs, with their results.",
		(*engine.Engine).Jobs, feed.Jobs, feed.Triggers)
	GetJob = query("jobs.get", "Returns one job, with its result.",
		(*engine.Engine).Job, feed.Jobs, feed.Triggers)
	CancelJob = save("jobs.cancel", "Cancels a job that has not ended.",
		op.Start, (*engine.Engine).CancelJob)
	RunJob = act("jobs.run", "Starts a job that waits or has expired as a session.",
		(*engine.Engine).RunJob)
	JobOffers = declare(op.Spec{
		Name: "jobs.offers", Summary: "Lists the waiting jobs that a session may take.",
		Grant: op.Read, Query: true, Topics: []feed.Topic{feed.Jobs, feed.Triggers}, Not: []op.Surface{op.MCP, op.Chat},
	}, (*engine.Engine).JobOffers)
	JobTriggers = declare(op.Spec{
		Name: "jobs.triggers", Tool: "list_triggers",
		Summary: "Lists the user's triggers and the jobs that wait for an agent. Unless Switchboard has told this session of a job, ask the user before you take it.",
		Grant:   op.Read, Query: true, Topics: []feed.Topic{feed.Jobs, feed.Triggers}, Not: []op.Surface{op.Chat},
	}, (*engine.Engine).JobTriggers)
	UpdateJob = declare(op.Spec{
		Name: "jobs.update", Tool: "update_trigger_job",
		Summary: "Takes a waiting job and returns the user's instruction, or reports a taken job as done or failed. Only one agent gets a job.",
		Grant:   op.Propose, Not: []op.Surface{op.Chat},
	}, (*engine.Engine).UpdateJob)
	SaveJobTrigger = declare(op.Spec{
		Name: "jobs.saveTrigger", Tool: "save_trigger",
		Summary: "Makes a trigger that turns a card's status, label or /claude comment into a job, or changes a trigger. It is paused until the user turns it on.",
		Grant:   op.Propose, Not: []op.Surface{op.Chat},
	}, (*engine.Engine).SaveJobTrigger)
	GetHandOver = private("handover.get", "Says whether the user's own Claude Code sessions get jobs.",
		(*engine.Engine).HandOver, feed.Settings)
	SetHandOver = save("handover.set", "Adds Switchboard's plugin to the user's Claude configuration, or removes it.",
		op.Manage, (*engine.Engine).SetHandOver)
)

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// The defaults of the caller, and of a channel: a project, or a Slack channel as slack:ID.
var (
	ShowConfig = query("config.show", "Gives the agent, model and effort in force for the caller, where each comes from, and what is restricted.",
		(*engine.Engine).ShowConfig, feed.Config, feed.Projects)
	SetMine = save("config.set", "Changes the caller's own default agent, models and efforts. An empty value inherits again.",
		op.Anyone, (*engine.Engine).SetMine)
	InstructMine = save("config.instructions", "Replaces the advice that goes with the caller's own starts.",
		op.Anyone, (*engine.Engine).InstructMine)
	ClearMine = save("config.clear", "Drops the caller's own defaults and instructions.",
		op.Anyone, (*engine.Engine).ClearMine)
	SetChannel = save("channels.set", "Changes the default agent, models and efforts of a project or a Slack channel (slack:ID), or binds the latter to a project.",
		op.ConfigWrite, (*engine.Engine).SetChannel)
	InstructChannel = save("channels.instructions", "Replaces the advice that goes with every start in a project or a Slack channel.",
		op.ConfigWrite, (*engine.Engine).InstructChannel)
	ClearChannel = save("channels.clear", "Drops the defaults and instructions of a project or a Slack channel.",
		op.ConfigWrite, (*engine.Engine).ClearChannel)
)

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// The connection to Slack. It is the user's alone, since it lets other people in.
var (
	GetSlack = declare(op.Spec{
		Name: "slack.get", Summary: "Says how the connection to Slack stands, and who is heard. It has no token.",
		Grant: op.Manage, UserOnly: true, Query: true, Topics: []feed.Topic{feed.Slack},
	}, (*engine.Engine).Slack)
	SlackManifest = private("slack.manifest", "Returns the manifest that makes the Slack app.",
		(*engine.Engine).SlackManifest)
	ConnectSlack = declare(op.Spec{
		Name: "slack.connect", Summary: "Tests a Slack app's two tokens, keeps them and names the owner.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).ConnectSlack)
	TestSlack = declare(op.Spec{
		Name: "slack.test", Summary: "Tests the tokens that are kept.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).TestSlack)
	DisconnectSlack = declare(op.Spec{
		Name: "slack.disconnect", Summary: "Forgets the tokens, the people and the threads.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).DisconnectSlack)
	HearInSlack = declare(op.Spec{
		Name: "slack.hear", Summary: "Names somebody who is heard in Slack, or changes their grants.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).HearInSlack)
	IgnoreInSlack = declare(op.Spec{
		Name: "slack.ignore", Summary: "Stops hearing somebody in Slack.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).IgnoreInSlack)
	NotifyInSlack = declare(op.Spec{
		Name: "slack.notify", Summary: "Sends notifications also to the owner or a channel in Slack, or stops that.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).NotifyInSlack)
)

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// MCP servers. Whatever reaches one acts with the user's credentials, and so is for the user alone.
var (
	ListServers = query("servers.list", "Lists the MCP servers that triggers and macros may use.",
		(*engine.Engine).Servers, feed.Servers, feed.Checks, feed.Triggers, feed.Events)
	GetServer = query("servers.get", "Returns one MCP server.",
		(*engine.Engine).Server, feed.Servers, feed.Checks, feed.Triggers, feed.Events)
	AddServer = save("servers.add", "Adds an MCP server. One from anyone but the user does not run until the user approves it.",
		op.Propose, (*engine.Engine).AddServer)
	UpdateServer = save("servers.update", "Changes an MCP server.",
		op.Manage, (*engine.Engine).UpdateServer)
	ApproveServer = save("servers.approve", "Lets an MCP server run as it was shown.",
		op.Manage, (*engine.Engine).ApproveServer)
	RemoveServer = save("servers.remove", "Removes an MCP server that no trigger uses, and its secrets.",
		op.Manage, (*engine.Engine).RemoveServer)
	ReconnectServer = save("servers.reconnect", "Connects to an MCP server afresh.",
		op.Manage, (*engine.Engine).ReconnectServer)
	SignInToServer = save("servers.signIn", "Begins to sign in to an MCP server, and returns the page to open.",
		op.Manage, (*engine.Engine).SignInToServer)
	AwaitServerSignIn = save("servers.awaitSignIn", "Returns when a sign-in to an MCP server has ended.",
		op.Manage, (*engine.Engine).AwaitServerSignIn)
	SignOutOfServer = save("servers.signOut", "Forgets the sign-in to an MCP server.",
		op.Manage, (*engine.Engine).SignOutOfServer)
	ListServerOffers = private("servers.offers", "Lists the MCP servers that Claude Code has and Switchboard has not.",
		(*engine.Engine).ServerOffers, feed.Servers, feed.Projects)
	AdoptServer = save("servers.adopt", "Adds one of Claude Code's MCP servers.",
		op.Manage, (*engine.Engine).AdoptServer)
	ListServerResources = private("servers.resources", "Lists an MCP server's resources and templates.",
		(*engine.Engine).ServerResources, feed.Servers)
	ListServerTools = private("servers.tools", "Lists an MCP server's tools.",
		(*engine.Engine).ServerTools, feed.Servers)
	PreviewResource = private("servers.preview", "Reads an MCP resource, and says what a filter makes of it.",
		(*engine.Engine).PreviewResource, feed.Servers)
	CallServerTool = save("servers.call", "Calls an MCP server's tool.",
		op.Manage, (*engine.Engine).CallTool)
)

package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// The settings file, and the commands that files bring.
var (
	ExportSettings = save("backup.export", "Returns a settings file, without credentials.",
		op.Manage, (*engine.Engine).ExportSettings)
	PreviewImport = private("backup.preview", "Says what importing a settings file would change.",
		(*engine.Engine).PreviewImport, feed.Settings, feed.Projects, feed.Pipelines, feed.Triggers)
	ImportSettings = save("backup.apply", "Backs everything up and imports a settings file, all or nothing.",
		op.Manage, (*engine.Engine).ImportSettings)
	ApproveCommand = save("projects.approve", "Allows a command that came from a file to run, or withdraws that.",
		op.Manage, (*engine.Engine).ApproveCommand)
)

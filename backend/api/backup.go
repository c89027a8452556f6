package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/op"
)

// The settings file, and the commands that files bring.
var (
	ApproveCommand = save("projects.approve", "Allows a command that came from a file to run, or withdraws that.",
		op.Manage, (*engine.Engine).ApproveCommand)
)

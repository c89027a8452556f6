package engine

import (
	"switchboard/backend/agent"
	"switchboard/backend/agent/claude"
	"switchboard/backend/home"
)

// realDriver is UNBUILT.
func realDriver(home.Dir) agent.Driver { return claude.New(claude.Options{}) }

package pipeline

import (
	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/session"
)

// Choices returns what an agent's step runs with. What it picks is its directive, and the run is its thread.
func (s Step) Choices(file *config.File, run session.Choices) session.Choices {
	run.Mode = s.Mode
	return defaults.Resolve(defaults.Layers{Directive: config.Layer{Model: s.Model, Effort: s.Effort}, Thread: defaults.History(run), File: file}).Onto(run)
}

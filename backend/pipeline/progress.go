package pipeline

import "switchboard/backend/session"

// Progress sums a run up for its session's row.
func (r *Run) Progress() *session.Progress {
	p := &session.Progress{Pipeline: r.Pipeline.Name, Current: r.Pass().Step, Turn: 2 * len(r.Passes)}
	if !r.Open() {
		p.Turn++
	}
	for _, step := range r.Pipeline.Steps {
		p.Steps = append(p.Steps, session.StepProgress{Name: step.Name, State: session.StepAhead})
	}
	states := map[PassState]session.StepState{
		Due: session.StepCurrent, Running: session.StepCurrent, Passed: session.StepPassed,
		Faulted: session.StepFailed, Skipped: session.StepSkipped, Dropped: session.StepAhead,
	}
	for _, pass := range r.Passes {
		if pass.Seq != 0 {
			p.Steps[pass.Step].Seq = pass.Seq
		}
		// What lies past the current step will be done again, whatever it gave before.
		if pass.Step <= p.Current {
			p.Steps[pass.Step].State = states[pass.State]
		}
	}
	return p
}

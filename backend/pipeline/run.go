package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/prompt"
	"switchboard/backend/receipt"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// Leave is what a run may do without the user.
type Leave struct {
	// Unattended is Run without stopping for me: plans are approved, steps that wait start, and the agent
	// decides its questions itself.
	Unattended bool `json:"unattended,omitzero"`
	// AutoPush is Open the pull request without me.
	AutoPush bool `json:"autoPush,omitzero"`
}

// Run is a pipeline at work. It belongs to a session, which holds its state, its requests and the
// conversations of all its steps.
type Run struct {
	SessionID string `gorm:"primaryKey"`
	// Pipeline is a copy, so that editing a pipeline changes no run.
	Pipeline Definition `gorm:"serializer:json"`
	Leave    Leave      `gorm:"serializer:json"`
	// Notes are all that the user has said to the run. Every later agent's step is told them.
	Notes []string `gorm:"serializer:json"`
	// Stopped says why the run has stopped at a fault, while it has.
	Stopped string
	// Passes is never empty. Only the last can be unfinished.
	Passes []Pass `gorm:"serializer:json"`
}

// PassState is how a step's turn stands.
type PassState string

// The states of a pass.
const (
	Due     PassState = "due" // its turn has come, and it has not begun
	Running PassState = "running"
	Passed  PassState = "passed"
	Faulted PassState = "failed" // it found fault, or could not say that it found none
	Skipped PassState = "skipped"
	// Dropped is for a pass that the user cut short by sending the run elsewhere.
	Dropped PassState = "dropped"
)

// Values lists every state.
func (PassState) Values() []PassState {
	return []PassState{Due, Running, Passed, Faulted, Skipped, Dropped}
}

// Pass is one turn of one step. A loop or a retry gives a step more than one.
type Pass struct {
	// Step is an index into the pipeline's steps.
	Step  int       `json:"step"`
	State PassState `json:"state"`
	// Seq is the message at which its part of the conversation begins.
	Seq int64 `json:"seq,omitzero"`
	// Feedback is why the run came back to this step.
	Feedback *Feedback `json:"feedback,omitzero"`
	// Cleared is true once the user has let a step that waits start.
	Cleared bool `json:"cleared,omitzero"`
	// Result is the agent's answer, plan or findings, or the end of a command's output.
	Result string `json:"result,omitzero"`
	// Starts counts how often a command has been started since the user last had a say.
	Starts int `json:"starts,omitzero"`
	// Tests and Receipt belong to Push: the user's word on running the tests, and what they showed.
	Tests   TestsWord        `json:"tests,omitzero"`
	Receipt *receipt.Receipt `json:"receipt,omitzero"`
	// Words are what the user agreed to publish with, and Shown the git tree that they were last asked about.
	// Nothing but that tree is published on their word.
	Words     *agent.Proposal `json:"words,omitzero"`
	Shown     string          `json:"shown,omitzero"`
	StartedAt stamp.Time      `json:"startedAt,omitzero"`
	EndedAt   stamp.Time      `json:"endedAt,omitzero"`
}

// TestsWord is what the user said to running the tests for one Push.
type TestsWord string

// The answers.
const (
	TestsAllowed  TestsWord = "allowed"
	TestsDeclined TestsWord = "declined"
)

// Values lists both answers.
func (TestsWord) Values() []TestsWord { return []TestsWord{TestsAllowed, TestsDeclined} }

// Feedback is what a step is told when the run comes back to it.
type Feedback struct {
	// Ask is the user's own words, or ours. Context is anyone else's.
	Ask     string          `json:"ask"`
	Context *source.Context `json:"context,omitzero"`
	// Afresh is true when the cause is from outside the run, which gives its reviews their rounds again.
	Afresh bool `json:"afresh,omitzero"`
}

// NewRun returns a run whose first step is due.
func NewRun(d Definition, leave Leave) Run {
	return Run{Pipeline: d, Leave: leave, Passes: []Pass{{State: Due}}}
}

// Pass returns the last pass.
func (r *Run) Pass() *Pass { return &r.Passes[len(r.Passes)-1] }

// Step returns the last pass's step.
func (r *Run) Step() Step { return r.Pipeline.Steps[r.Pass().Step] }

// Open reports whether a step is due or running. If none is, the run is done or has stopped at a fault.
func (r *Run) Open() bool { return r.Pass().State == Due || r.Pass().State == Running }

// Done reports whether the last step is behind it.
func (r *Run) Done() bool { return !r.Open() && r.Pass().State != Faulted }

// Talking reports whether an agent's step has begun and not ended.
func (r *Run) Talking() bool { return r.Pass().State == Running && r.Step().Kind == Agent }

// Waits reports whether the open step needs the user's word before it starts.
func (r *Run) Waits() bool {
	return r.Repeats() || (r.Pass().State == Due && r.Step().Wait && !r.Pass().Cleared && !r.Leave.Unattended)
}

// Repeats reports whether a command that a crash or a quit cut short may not simply be run again: it has been
// cut short twice, or it is one that the user starts.
func (r *Run) Repeats() bool {
	starts := r.Pass().Starts
	return r.Open() && (starts > 1 || (starts == 1 && r.Step().Wait))
}

// maxResult keeps a run's record, and the prompts that quote a result, small.
const maxResult = 32 << 10

func (r *Run) end(state PassState, result string, now stamp.Time) {
	if len(result) > maxResult {
		result = strings.ToValidUTF8(result[:maxResult], "") + "\n[cut]"
	}
	pass := r.Pass()
	pass.State, pass.Result, pass.EndedAt = state, result, now
}

func (r *Run) onward() {
	if next := r.Pass().Step + 1; next < len(r.Pipeline.Steps) {
		r.Passes = append(r.Passes, Pass{Step: next, State: Due})
	}
}

// Succeed ends the open pass well, and makes the next step due.
func (r *Run) Succeed(result string, now stamp.Time) {
	r.end(Passed, result, now)
	r.onward()
}

// Fault ends the open pass with findings. They go back to the step that its review names while it has
// rounds left. Otherwise the run stops.
func (r *Run) Fault(findings string, now stamp.Time) {
	r.end(Faulted, findings, now)
	step := r.Step()
	switch {
	case step.Review == nil || step.Review.BackTo == "":
		r.Stopped = step.Name + " failed. Retry the step, skip it, or say what to change."
		return
	case r.faults() > step.Review.Rounds:
		r.Stopped = fmt.Sprintf("%s still fails, and its rounds (%d) are used up. Retry the step, skip it, or say what to change.", step.Name, step.Review.Rounds)
		return
	}
	r.Passes = append(r.Passes, Pass{Step: r.Pipeline.Index(step.Review.BackTo), State: Due, Cleared: true, Feedback: &Feedback{
		Ask:     fmt.Sprintf("Your earlier work on this is in the worktree, and the step %q found fault with it. Mend what it found.", step.Name),
		Context: &source.Context{Summary: "the findings of " + step.Name, Text: r.Pass().Result},
	}})
}

// Halt ends the open pass as a fault that no earlier step could mend.
func (r *Run) Halt(why string, now stamp.Time) {
	r.end(Faulted, why, now)
	r.Stopped = why
}

// faults counts how often the last pass's step has failed since the run was last given a fresh start.
func (r *Run) faults() (n int) {
	for _, pass := range slices.Backward(r.Passes) {
		if pass.Step == r.Pass().Step && pass.State == Faulted {
			n++
		}
		if pass.Feedback != nil && pass.Feedback.Afresh {
			break
		}
	}
	return n
}

// Skip passes over the step that is open or has failed.
func (r *Run) Skip(now stamp.Time) {
	if r.Stopped = ""; !r.Open() {
		r.Passes = append(r.Passes, Pass{Step: r.Pass().Step})
	}
	r.end(Skipped, "", now)
	r.onward()
}

// GoTo makes a step due again, for a reason from outside the run. Without an ask, the step is told what it was told last time.
func (r *Run) GoTo(step int, ask string, context *source.Context, now stamp.Time) {
	if r.Stopped = ""; r.Open() {
		r.end(Dropped, "", now)
	}
	feedback := Feedback{Ask: ask, Context: context}
	for _, pass := range r.Passes {
		if ask == "" && pass.Step == step && pass.Feedback != nil {
			feedback = *pass.Feedback
		}
	}
	feedback.Afresh = true
	r.Passes = append(r.Passes, Pass{Step: step, State: Due, Cleared: true, Feedback: &feedback})
}

// Within narrows a leave to what another also gives.
func (l Leave) Within(other Leave) Leave {
	return Leave{l.Unattended && other.Unattended, l.AutoPush && other.AutoPush}
}

// WorkStep returns the step that takes further work: the last agent's step so far that may edit, or -1.
func (r *Run) WorkStep() int {
	reached := slices.MaxFunc(r.Passes, func(a, b Pass) int { return a.Step - b.Step }).Step
	for i, step := range slices.Backward(r.Pipeline.Steps[:reached+1]) {
		if step.Kind == Agent && !step.ReadOnly && step.Review == nil {
			return i
		}
	}
	return -1
}

// Result returns what a step last gave, or nothing if it has not passed.
func (r *Run) Result(step int) string {
	for _, pass := range slices.Backward(r.Passes) {
		if pass.Step == step && pass.State == Passed {
			return pass.Result
		}
	}
	return ""
}

const taskField = "task"

func resultField(s Step) string { return "steps." + Key(s.Name) }

// Prompt returns what the open pass's agent is sent. The event's text goes to the first agent's step that is not skipped.
func (r *Run) Prompt(task string, event *source.Context) (string, *source.Context) {
	values := map[string]string{taskField: task}
	for i, earlier := range r.Pipeline.Steps[:r.Pass().Step] {
		values[resultField(earlier)] = prompt.Fence("step-result", cmp.Or(r.Result(i), "(nothing)"))
	}
	text := prompt.Expand(r.Step().Prompt, values)
	if slices.ContainsFunc(r.Passes, func(p Pass) bool {
		return p.Step < r.Pass().Step && p.State == Passed && r.Pipeline.Steps[p.Step].Kind == Agent
	}) {
		event = nil
	}
	if len(r.Notes) > 0 {
		text += "\n\nSince giving the task, the user has added this, oldest first:\n\n" + strings.Join(r.Notes, "\n\n")
	}
	feedback := cmp.Or(r.Pass().Feedback, &Feedback{})
	if feedback.Ask != "" {
		text += "\n\n" + feedback.Ask
	}
	if event == nil || feedback.Context == nil {
		return text, cmp.Or(feedback.Context, event)
	}
	return text, &source.Context{Summary: feedback.Context.Summary + ", and then " + event.Summary, Text: feedback.Context.Text + "\n\n" + event.Text}
}

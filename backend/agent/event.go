package agent

import "time"

// Event is something that a running agent reports. It is one of the types in this file.
type Event interface{ event() }

// Accepted says that the conversation now holds the Input with this ID.
type Accepted struct{ InputID string }

// TurnStarted says that the agent is at work, whether for an Input or by itself after a background task.
type TurnStarted struct{}

// Text is part of what the agent says. Block is unique in the conversation. Until Final, Text is a piece
// to append; with Final it is the whole block.
type Text struct {
	Block    string
	Parent   string // the ID of the Call that started the subagent that speaks, or empty
	Text     string
	Thinking bool
	Final    bool
}

// Called says that the agent wants a tool to run.
type Called struct {
	Parent string
	Call   Call
}

// Returned is a tool's result, of any size.
type Returned struct {
	CallID string
	Output string
	Failed bool
}

// Todos is the agent's whole to-do list after a change.
type Todos struct{ Items []Todo }

// Asked says that the agent waits for Process.Answer.
type Asked struct {
	RequestID string
	Ask       Ask
}

// Withdrawn says that an Asked needs no answer any more.
type Withdrawn struct{ RequestID string }

// ModeChanged reports the mode now in force.
type ModeChanged struct{ Mode Mode }

// Usage reports what is known so far. A zero field is unknown.
type Usage struct {
	// CostUSD is what this process has spent so far, by the program's own estimate.
	CostUSD       float64
	ContextTokens int
	ContextWindow int
}

// Background reports how many tasks would die with the process.
type Background struct{ Tasks int }

// Notice is something for the user to know that ends nothing, such as a retry.
type Notice struct{ Text string }

// Alive is any other sign of life. Drivers send at most one a second.
type Alive struct{}

// TurnEnded says that the agent has stopped working. Failure is nil if the turn went well.
type TurnEnded struct {
	Failure *Failure
	// Answer is the last thing that the agent said.
	Answer string
	// Verdict is nil unless one was asked for and given.
	Verdict *Verdict
}

// Verdict is a review's conclusion.
type Verdict struct {
	Pass     bool   `json:"pass"`
	Findings string `json:"findings"`
}

// Exited is the last event. Failure is nil if the process ended because Stop was called.
type Exited struct{ Failure *Failure }

func (Accepted) event()    {}
func (TurnStarted) event() {}
func (Text) event()        {}
func (Called) event()      {}
func (Returned) event()    {}
func (Todos) event()       {}
func (Asked) event()       {}
func (Withdrawn) event()   {}
func (ModeChanged) event() {}
func (Usage) event()       {}
func (Background) event()  {}
func (Notice) event()      {}
func (Alive) event()       {}
func (TurnEnded) event()   {}
func (Exited) event()      {}

// Cause sorts failures by what the engine should do about them.
type Cause string

// The causes.
const (
	CauseSignedOut   Cause = "signed-out"
	CauseUsageLimit  Cause = "usage-limit"
	CauseUnreachable Cause = "unreachable" // the model's API gave no answer at all
	CauseNoRecord    Cause = "no-record"   // asked to resume a conversation that the program does not have
	CauseOther       Cause = "other"
)

// Failure is why a turn or a process ended badly.
type Failure struct {
	Cause Cause
	// Message is for the user, and includes the end of stderr after a crash.
	Message string
	// ResetsAt is when a usage limit ends, if the program said.
	ResetsAt time.Time
}

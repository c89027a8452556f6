package agent

// AskKind is what an agent wants from the user.
type AskKind string

// The kinds of ask. Only the first three come from a driver; the rest are the engine's own.
const (
	AskPermission AskKind = "permission"
	AskQuestion   AskKind = "question"
	AskPlan       AskKind = "plan"
	AskContinue   AskKind = "continue" // may a session that was interrupted twice go on?
	AskStep       AskKind = "step"     // may a pipeline's step that waits start?
	AskTests      AskKind = "tests"    // may the tests, which an agent could edit, run for a receipt?
	AskPush       AskKind = "push"     // may this be published?
)

// Values lists every kind.
func (AskKind) Values() []AskKind {
	return []AskKind{AskPermission, AskQuestion, AskPlan, AskContinue, AskStep, AskTests, AskPush}
}

// FromDriver reports whether an agent waits for the answer.
func (k AskKind) FromDriver() bool { return k == AskPermission || k == AskQuestion || k == AskPlan }

// Proposal is the words that go with publishing a change.
type Proposal struct {
	Message string `json:"message"`
	Title   string `json:"title"`
	Body    string `json:"body"`
}

// Ask is something that only the user can answer.
type Ask struct {
	Kind AskKind `json:"kind"`
	Call Call    `json:"call"`
	// Dir is the folder in which the call would run.
	Dir string `json:"dir"`
	// Fingerprint is equal for two asks exactly when the same tool would do the same thing in the same folder.
	Fingerprint string `json:"fingerprint"`
	// Reason is why the agent's program asks, if it says.
	Reason string `json:"reason,omitzero"`
	// Rules would together let calls like this one run without asking. It is empty when no narrow rule would.
	Rules     []string   `json:"rules"`
	Questions []Question `json:"questions,omitzero"`
	Plan      string     `json:"plan,omitzero"`
	Proposal  *Proposal  `json:"proposal,omitzero"`
	// Subagent is true when the work behind the ask would be lost with the process.
	Subagent bool `json:"subagent,omitzero"`
}

// Question is one thing that an agent wants to know. Any text is an answer.
type Question struct {
	Text    string   `json:"text"`
	Header  string   `json:"header"`
	Options []Option `json:"options"`
	Multi   bool     `json:"multi"`
}

// Option is a ready-made answer.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Decision answers an Ask.
type Decision struct {
	Allow bool `json:"allow"`
	// Message tells the agent why not, or what to change in a plan.
	Message string `json:"message,omitzero"`
	// Answers has one text for each question, in order.
	Answers []string `json:"answers,omitzero"`
	// Proposal replaces the one that was shown.
	Proposal *Proposal `json:"proposal,omitzero"`
	// Mode is the mode in which an approved plan is carried out.
	Mode Mode `json:"mode,omitzero"`
}

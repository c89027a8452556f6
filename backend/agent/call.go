package agent

// CallKind sorts tools by what they do, which is how they are drawn.
type CallKind string

// The kinds of call.
const (
	CallRun      CallKind = "run"
	CallRead     CallKind = "read"
	CallSearch   CallKind = "search"
	CallEdit     CallKind = "edit"
	CallFetch    CallKind = "fetch"
	CallSubagent CallKind = "subagent"
	CallOther    CallKind = "other"
)

// Values lists every kind.
func (CallKind) Values() []CallKind {
	return []CallKind{CallRun, CallRead, CallSearch, CallEdit, CallFetch, CallSubagent, CallOther}
}

// Call is one use of a tool.
type Call struct {
	ID   string   `json:"id"`
	Tool string   `json:"tool"`
	Kind CallKind `json:"kind"`
	// Target is the whole command, the path (relative when inside the workspace), the pattern, the
	// address or the subagent's task.
	Target      string `json:"target"`
	Description string `json:"description,omitzero"`
	// Edits is set for CallEdit. A file that is written whole has one edit.
	Edits []Edit `json:"edits,omitzero"`
	// Input is the tool's input as indented JSON, less what Target, Description and Edits already say.
	// Together they show everything that the call would do.
	Input string `json:"input,omitzero"`
}

// Edit replaces Old with New.
type Edit struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// TodoState is how far along a to-do is.
type TodoState string

// The states of a to-do.
const (
	TodoPending TodoState = "pending"
	TodoDoing   TodoState = "doing"
	TodoDone    TodoState = "done"
)

// Values lists every state.
func (TodoState) Values() []TodoState { return []TodoState{TodoPending, TodoDoing, TodoDone} }

// Todo is one line of an agent's to-do list.
type Todo struct {
	Text  string    `json:"text"`
	State TodoState `json:"state"`
}

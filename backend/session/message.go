package session

import (
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/receipt"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// MessageKind is what a row of a conversation is.
type MessageKind string

// The kinds of message.
const (
	MessageUser     MessageKind = "user"     // a prompt or a follow-up, as plain text
	MessageText     MessageKind = "text"     // what the agent says, as Markdown
	MessageThinking MessageKind = "thinking" // the agent's reasoning
	MessageCall     MessageKind = "call"     // a tool's use and, once there is one, its result
	MessagePlan     MessageKind = "plan"     // a plan that the user has answered, as Markdown
	MessageAnswer   MessageKind = "answer"   // what the user said to a question or a plan, as plain text
	MessageNotice   MessageKind = "notice"   // something that Switchboard did or saw, as plain text
	MessageStep     MessageKind = "step"     // where a run's step begins; the text is its name
	MessageReceipt  MessageKind = "receipt"  // what the tests showed before and after a run's change
	MessageError    MessageKind = "error"    // why the session failed, as plain text
)

// Values lists every kind.
func (MessageKind) Values() []MessageKind {
	return []MessageKind{MessageUser, MessageText, MessageThinking, MessageCall, MessagePlan, MessageAnswer, MessageNotice, MessageStep, MessageReceipt, MessageError}
}

// Message is one row of a conversation.
type Message struct {
	// Seq orders messages and names one for good.
	Seq       int64  `json:"seq" gorm:"primaryKey"`
	SessionID string `json:"-"`
	// Rev rises with every write to the session's messages, so that a reader can ask for what changed.
	Rev  int64       `json:"rev"`
	Kind MessageKind `json:"kind"`
	// Key is the driver's name for the block, call or input.
	Key string `json:"-"`
	// Parent is the id of the call that started the subagent that this came from.
	Parent string `json:"parent,omitzero"`
	Text   string `json:"text"`
	Extra  Extra  `json:"extra" gorm:"serializer:json"`
	// Streaming is true while Text still grows.
	Streaming bool `json:"streaming,omitzero"`
	// Pending is true until the agent's conversation holds the message.
	Pending bool `json:"pending,omitzero"`
	// Clipped is true when something was left out of this copy. The whole is stored apart.
	Clipped bool       `json:"clipped,omitzero"`
	At      stamp.Time `json:"at"`
}

// Extra is what only some kinds of message have.
type Extra struct {
	Call   *agent.Call `json:"call,omitzero"`
	Result *Result     `json:"result,omitzero"`
	// Context is the event's text that went with a prompt. A clipped copy has only its summary.
	Context *source.Context `json:"context,omitzero"`
	// Images in a clipped copy have their type and no data.
	Images  []agent.Image    `json:"images,omitzero"`
	Receipt *receipt.Receipt `json:"receipt,omitzero"`
	// Tell is what the agent is told, when a notice is also an input.
	Tell string `json:"tell,omitzero"`
}

// Result is what a call, or a command that a notice reports, gave back.
type Result struct {
	Output string `json:"output"`
	Failed bool   `json:"failed"`
	// Cut is set when a failed call is not the tool's own failure.
	Cut Cut `json:"cut,omitzero"`
}

// Cut is why a call has no result of its own.
type Cut string

// The reasons.
const (
	Denied      Cut = "denied"
	Interrupted Cut = "interrupted" // its process was parked, stopped or lost
)

// Values lists every reason.
func (Cut) Values() []Cut { return []Cut{Denied, Interrupted} }

const (
	textClip  = 64 << 10
	fieldClip = 4 << 10
	editsClip = 8
)

// Clip returns a copy that is small enough to send a page of.
func (m Message) Clip() Message {
	cut := func(s *string, limit int) {
		if len(*s) > limit {
			*s, m.Clipped = strings.ToValidUTF8((*s)[:limit], ""), true
		}
	}
	cut(&m.Text, textClip)
	cut(&m.Extra.Tell, fieldClip)
	if m.Extra.Call != nil {
		call := *m.Extra.Call
		m.Extra.Call = &call
		cut(&call.Target, fieldClip)
		cut(&call.Description, fieldClip)
		cut(&call.Input, fieldClip)
		m.Clipped = m.Clipped || len(call.Edits) > editsClip
		call.Edits = slices.Clone(call.Edits[:min(len(call.Edits), editsClip)])
		for i := range call.Edits {
			cut(&call.Edits[i].Old, fieldClip)
			cut(&call.Edits[i].New, fieldClip)
		}
	}
	if m.Extra.Result != nil {
		result := *m.Extra.Result
		m.Extra.Result = &result
		cut(&result.Output, fieldClip)
	}
	if m.Extra.Context != nil {
		m.Extra.Context, m.Clipped = &source.Context{Summary: m.Extra.Context.Summary}, true
	}
	m.Extra.Images = slices.Clone(m.Extra.Images)
	for i := range m.Extra.Images {
		m.Extra.Images[i].Data, m.Clipped = nil, true
	}
	return m
}

// Hit is a session that a search found.
type Hit struct {
	Session Session `json:"session"`
	// Seq is the newest message that matched, or zero if the title did.
	Seq     int64  `json:"seq"`
	Snippet string `json:"snippet"`
}

package chat

import "switchboard/backend/stamp"

// Place is a thread, by its channel and the ts of its first message.
type Place struct {
	Channel string `json:"channel" gorm:"primaryKey"`
	Thread  string `json:"thread" gorm:"primaryKey"`
}

// Stage is how far something that was heard has been dealt with.
type Stage string

// The stages. Only a command is ever Begun: a start or a follow-up becomes Done in the write that makes it.
const (
	Waiting Stage = "waiting"
	Begun   Stage = "begun"
	Done    Stage = "done"
)

// Heard is a message or a click, from somebody who is heard.
type Heard struct {
	Seq int64
	// Key is the same for every copy that Slack sends.
	Key string `gorm:"primaryKey"`
	Place
	Stage Stage
	Said  Said `gorm:"serializer:json"`
	// Awaits is the repository whose warming is to be reported, if there is one.
	Awaits    string
	CreatedAt stamp.Time
}

// Said is what a person did.
type Said struct {
	User string `json:"user,omitzero"`
	// Text is in Slack's markup, without the mention of the bot.
	Text string `json:"text,omitzero"`
	// Mention and Direct say that it named the bot, and that it is a direct message.
	Mention bool `json:"mention,omitzero"`
	Direct  bool `json:"direct,omitzero"`
	// Files is true if any were attached.
	Files bool   `json:"files,omitzero"`
	Click *Click `json:"click,omitzero"`
}

// Deed is what a button does.
type Deed string

// The deeds.
const (
	Allow        Deed = "allow"
	AllowSession Deed = "allow-session"
	Deny         Deed = "deny"
	Choose       Deed = "choose" // an option of a question
	Stop         Deed = "stop"
	WorkIn       Deed = "work-in"
)

// Click is a button's value. It names exactly what the button was shown with.
type Click struct {
	Deed     Deed   `json:"deed"`
	Session  string `json:"session,omitzero"`
	Request  string `json:"request,omitzero"`
	Question int    `json:"question,omitzero"`
	Option   int    `json:"option,omitzero"`
	Project  string `json:"project,omitzero"`
	// For is the key of the message that waits for a project.
	For string `json:"for,omitzero"`
}

// Thread is a thread that is a session, or that waits to be told its project.
type Thread struct {
	Place
	SessionID string
	Pending   Pending `gorm:"serializer:json"`
	// Told is the Seq of the last of the session's messages that has been dealt with.
	Told int64
	// Shown has the requests that have buttons, by id, each with the answers given so far to its questions.
	Shown map[string][]string `gorm:"serializer:json"`
	// SettledAt is the ActiveAt of a session that has ended and been reported whole, and otherwise zero.
	SettledAt stamp.Time
	CreatedAt stamp.Time
}

// Pending is a message that named no project.
type Pending struct {
	Key    string `json:"key,omitzero"`
	User   string `json:"user,omitzero"`
	Prompt string `json:"prompt,omitzero"`
}

// Post is a message of Switchboard's as it should be, and waits in the outbox until it is so.
type Post struct {
	// Key names the message for good. A later post with the same key updates it.
	Key string `json:"key"`
	Place
	// Session is the id of the session for whose lifetime the message can change, if it can.
	Session string `json:"session,omitzero"`
	// Summary is plain text, for a notification's banner.
	Summary string `json:"summary"`
	Parts   []Part `json:"parts"`
}

// EffectKind names the outbox's worker for posts.
func (Post) EffectKind() string { return "slack" }

// Part is one block of a post. One of its fields is set.
type Part struct {
	// Prose is in Slack's markup, with other people's text escaped.
	Prose string `json:"prose,omitzero"`
	// Code is shown letter for letter.
	Code    string   `json:"code,omitzero"`
	Buttons []Button `json:"buttons,omitzero"`
}

// Button is a label, as plain text, and what a click on it does.
type Button struct {
	Label string `json:"label"`
	Click Click  `json:"click"`
}

// Posted is what is known of a post's message.
type Posted struct {
	Key       string `gorm:"primaryKey"`
	SessionID string
	// Digest is that of the post last wished for.
	Digest string
	// Tried is true once Slack may have the message, and TS is set once it is known to.
	Tried     bool
	TS        string
	SentAt    stamp.Time
	CreatedAt stamp.Time
}

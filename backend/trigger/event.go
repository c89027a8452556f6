package trigger

import (
	"cmp"

	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// EventState is what became of an event.
type EventState string

// The states of an event.
const (
	Seen     EventState = "seen"     // it was there before the trigger listened
	Waiting  EventState = "waiting"  // for one of the trigger's slots, or for the user
	Queued   EventState = "queued"   // it has a session, which something holds
	Started  EventState = "started"  // its session has left the queue, or it has a job or a macro run
	Skipped  EventState = "skipped"  // see the reason
	Replaced EventState = "replaced" // by a newer failure of the same workflow
)

// Values lists every state.
func (EventState) Values() []EventState {
	return []EventState{Seen, Waiting, Queued, Started, Skipped, Replaced}
}

// Event is something that happened, stored once for each trigger and key.
type Event struct {
	ID        string      `json:"id"`
	TriggerID string      `json:"triggerId"`
	Key       string      `json:"-"`
	Subject   string      `json:"-"`
	Kind      source.Kind `json:"kind"`
	Title     string      `json:"title"`
	Label     string      `json:"label"`
	URL       string      `json:"url"`
	State     EventState  `json:"state"`
	Reason    string      `json:"reason"`
	// ByHand is true for a waiting event that only Start now will start.
	ByHand bool `json:"byHand,omitzero"`
	// Attached is true for a skipped failure that has joined the session of the same problem.
	Attached bool `json:"attached,omitzero"`
	// CauseID is the start whose work brought the event about, if one did.
	CauseID   string       `json:"causeId,omitzero"`
	SessionID string       `json:"sessionId"`
	Found     source.Event `json:"-" gorm:"serializer:json"`
	At        stamp.Time   `json:"at"`
	SeenAt    stamp.Time   `json:"seenAt"`

	// SessionState is empty when there is no session, or it was deleted.
	SessionState session.State `json:"sessionState,omitzero" gorm:"->"`
	// StartID is also the id of the event's job or macro run, and Outcome is how that ended.
	StartID   string            `json:"startId,omitzero" gorm:"->"`
	StartKind session.StartKind `json:"startKind,omitzero" gorm:"->"`
	Outcome   session.State     `json:"outcome,omitzero" gorm:"->"`
}

// Screening is the reason of a waiting event whose Only if has yet to be asked.
const Screening = "checking Only if"

// RepoOf returns a project's repository under the name that an event has for it. After a rename, the git remote
// may still have the old one.
func RepoOf(project source.Repo, found source.Event) source.Repo {
	return source.Repo{Host: project.Host, Name: cmp.Or(found.Fields["repo"], project.Name)}
}

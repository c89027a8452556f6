package trigger

import (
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
	Started  EventState = "started"  // its session has left the queue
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
	ByHand    bool         `json:"byHand,omitzero"`
	SessionID string       `json:"sessionId"`
	Found     source.Event `json:"-" gorm:"serializer:json"`
	At        stamp.Time   `json:"at"`
	SeenAt    stamp.Time   `json:"seenAt"`

	// SessionState is empty when there is no session, or it was deleted.
	SessionState session.State `json:"sessionState,omitzero" gorm:"->"`
}

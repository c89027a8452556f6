package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

var events = table{name: "events", noun: "event", command: "trigger events ID"}

// eventRows leaves out what the source found, which can be as long as an issue.
func (q Queries) eventRows(more string) *gorm.DB {
	return q.db.Table("events").Joins(`LEFT JOIN (SELECT id AS start_id, kind AS start_kind, outcome, event_id FROM starts WHERE event_id <> '') ON event_id = events.id`).
		Select(`events.id, trigger_id, key, subject, kind, title, label, url, state, reason, by_hand, attached, cause_id, session_id, at, seen_at,
		COALESCE(start_id, '') AS start_id, COALESCE(start_kind, '') AS start_kind, COALESCE(outcome, '') AS outcome,
		COALESCE((SELECT state FROM sessions WHERE id = session_id AND deleted_at = 0), '') AS session_state` + more)
}

// Event finds an event, with what its source found, by its id or the start of it.
func (q Queries) Event(ref string) (trigger.Event, error) {
	return byRef[trigger.Event](q, events, func() *gorm.DB { return q.eventRows(", found") }, ref, "")
}

// Events lists a page of a trigger's events.
func (q Queries) Events(triggerID string, page Page) (List[trigger.Event], error) {
	return paged[trigger.Event](q, events, q.eventRows("").Where("trigger_id = ?", triggerID), page)
}

// AllEvents lists a page of the events of every trigger that has not been deleted.
func (q Queries) AllEvents(page Page) (List[trigger.Event], error) {
	return paged[trigger.Event](q, events, q.eventRows("").Where("+trigger_id IN (SELECT id FROM triggers WHERE deleted_at = 0)"), page)
}

// WaitingEvents lists a trigger's waiting events, oldest first.
func (q Queries) WaitingEvents(triggerID string) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows("").Where("trigger_id = ? AND state = 'waiting'", triggerID).Order("at, seq"))
}

// ScreeningEvents lists the events whose Only if has yet to be asked, oldest first, with what their source found.
func (q Queries) ScreeningEvents() ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where("state = 'waiting' AND reason = ?", trigger.Screening).
		Where("trigger_id IN (SELECT id FROM triggers WHERE deleted_at = 0)").Order("at, seq"))
}

// EventsAtWork lists the events on issues that have an unfinished session, with what their source found.
func (q Queries) EventsAtWork() ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where(`kind = ? AND events.id IN
		(SELECT event_id FROM starts WHERE id IN (SELECT start_id FROM sessions WHERE state IN ?))`, source.KindIssues, session.Live()))
}

// HasEvent reports whether a trigger already has an event with the key.
func (q Queries) HasEvent(triggerID, key string) (bool, error) {
	n, err := count(q.db.Table("events").Where("trigger_id = ? AND key = ?", triggerID, key))
	return n > 0, err
}

// SubjectBusy reports whether an event about the subject, of any trigger, has an unfinished session: its own, or
// one that a step of its macro started.
func (q Queries) SubjectBusy(subject string) (bool, error) {
	n, err := count(q.db.Table("events").Where("subject = ?", subject).
		Where(`(EXISTS (SELECT 1 FROM sessions WHERE id = events.session_id AND state IN ?) OR events.id IN
			(SELECT COALESCE(r.event_id, run.event_id) FROM sessions s CROSS JOIN starts own ON own.id = s.start_id
				CROSS JOIN starts run ON run.id = own.parent_id LEFT JOIN macro_runs r ON r.id = run.id
				WHERE s.state IN ? AND run.kind = 'macro'))`, session.Live(), session.Live()))
	return n > 0, err
}

// SubjectWaits reports whether an event about the subject waits for a session in another trigger.
func (q Queries) SubjectWaits(subject, exceptTriggerID string) (bool, error) {
	n, err := count(q.db.Table("events").Where("subject = ? AND +state = 'waiting' AND trigger_id <> ?", subject, exceptTriggerID).
		Where("EXISTS (SELECT 1 FROM triggers WHERE id = events.trigger_id AND deleted_at = 0 AND job IS NULL AND steps IS NULL)"))
	return n > 0, err
}

// AddEvent stores a new event.
func (tx *Tx) AddEvent(e trigger.Event) error {
	tx.Touch(feed.Events, e.TriggerID)
	return tx.db.Create(&e).Error
}

// MoveEvent stores what has become of an event: its state, reason and session.
func (tx *Tx) MoveEvent(e trigger.Event) error {
	tx.Touch(feed.Events, e.TriggerID)
	return tx.db.Select("state", "reason", "by_hand", "attached", "session_id").Updates(&e).Error
}

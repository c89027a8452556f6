package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// ErrNoStart is the error of a start that was withdrawn.
var ErrNoStart = gorm.ErrRecordNotFound

// Start returns a start by id.
func (q Queries) Start(id string) (start session.Start, err error) {
	err = q.db.Take(&start, "id = ?", id).Error
	return start, err
}

// SaveStart adds or changes a start.
func (tx *Tx) SaveStart(start session.Start) error { return tx.db.Save(&start).Error }

// AdmitStart notes that a start has left the queue.
func (tx *Tx) AdmitStart(id string) error {
	return tx.db.Exec("UPDATE starts SET admitted_at = ? WHERE id = ?", tx.Now, id).Error
}

// EndStart notes how a job or a macro run has ended: finished, failed or stopped. That frees its trigger's slot.
func (tx *Tx) EndStart(id string, outcome session.State) error {
	start, err := tx.Start(id)
	if err != nil {
		return err
	}
	tx.Touch(feed.Events, start.TriggerID)
	tx.Touch(feed.Macros, "")
	start.EndedAt, start.Outcome = tx.Now, outcome
	return tx.SaveStart(start)
}

// AutomaticStarts counts the automatic sessions that left the queue after a time. A round of follow-up is one.
func (q Queries) AutomaticStarts(after stamp.Time) (n int, err error) {
	err = q.db.Raw(`SELECT (SELECT COUNT(*) FROM starts WHERE principal = ? AND admitted_at > ? AND kind IN ('session', 'pipeline'))
		+ (SELECT COUNT(*) FROM rounds WHERE admitted_at > ?)`, principal.Trigger, after, after).Scan(&n).Error
	return n, err
}

// LastWork is where a trigger's newest work on a subject stands.
type LastWork struct {
	Open    bool
	EndedAt stamp.Time
}

// LastWork looks at what a trigger has started for a subject.
func (q Queries) LastWork(triggerID, subject string) (last LastWork, err error) {
	err = q.db.Raw(`SELECT COALESCE(MAX(IIF(s.id IS NULL, st.ended_at = 0, s.state IN ?)), 0) AS open,
			COALESCE(MAX(IIF(s.id IS NULL, IIF(st.outcome = 'stopped', 0, st.ended_at), IIF(s.state IN ('finished', 'failed'), s.active_at, 0))), 0) AS ended_at
		FROM events e INDEXED BY events_by_subject JOIN starts st ON st.event_id = e.id AND st.event_id <> '' LEFT JOIN sessions s ON s.start_id = st.id
		WHERE e.subject = ? AND e.trigger_id = ?`, session.Live(), subject, triggerID).Scan(&last).Error
	return last, err
}

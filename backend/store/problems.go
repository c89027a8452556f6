package store

import (
	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// OpenFailures lists a trigger's failed runs that have not passed since, and whose session is unfinished or has
// finished after a time. They come newest first, with what their source found.
func (q Queries) OpenFailures(triggerID string, finishedAfter stamp.Time) ([]trigger.Event, error) {
	sessions := q.db.Table("sessions").Select("id").Where("deleted_at = 0 AND archived_at = 0").
		Where("state IN ? OR active_at > ? AND +state = ?", session.Live(), finishedAfter, session.Finished)
	return all[trigger.Event](q.eventRows(", found").Where("session_id <> '' AND session_id IN (?)", sessions).
		Where("+trigger_id = ? AND kind = 'ci' AND passed = ''", triggerID).Order("seq DESC"))
}

// Pass notes how a failed run has passed since, and reports whether its session is then on no failure any more.
func (tx *Tx) Pass(e trigger.Event, how string) (last bool, err error) {
	if err := tx.db.Exec("UPDATE events SET passed = ? WHERE id = ?", how, e.ID).Error; err != nil {
		return false, err
	}
	left, err := count(tx.db.Table("events").Where("session_id = ? AND session_id <> '' AND passed = ''", e.SessionID))
	return left == 0, err
}

// UntoldFailures lists the attached failures that their sessions have yet to hear of, oldest first. A session
// hears once it has launched.
func (q Queries) UntoldFailures() ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where("attached AND NOT told").
		Where("EXISTS (SELECT 1 FROM attempts WHERE attempts.session_id = events.session_id)").Order("seq"))
}

// KnownFailures lists the failures of an attached one's workflow that its session has been given.
func (q Queries) KnownFailures(e trigger.Event) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where("session_id = ? AND session_id <> '' AND +subject = ? AND (told OR NOT attached)", e.SessionID, e.Subject))
}

// Told notes that an attached failure's session has heard of it.
func (tx *Tx) Told(e trigger.Event) error {
	tx.Touch(feed.Events, e.TriggerID)
	return tx.db.Exec("UPDATE events SET told = 1 WHERE id = ?", e.ID).Error
}

package store

import (
	"database/sql"
	"time"

	"switchboard/backend/coverage"
	"switchboard/backend/feed"
	"switchboard/backend/stamp"
)

// CoverageKept is how far back coverage goes.
const CoverageKept = 90 * 24 * time.Hour

func (q Queries) lastCovered(triggerID string) (state coverage.State, err error) {
	err = q.db.Table("coverage").Where("trigger_id = ?", triggerID).Order("seq DESC").Limit(1).Select("state").Scan(&state).Error
	return state, err
}

// Cover notes the state of a trigger, or of the app if none is named, from a time on.
func (tx *Tx) Cover(triggerID string, state coverage.State, since stamp.Time) error {
	if last, err := tx.lastCovered(triggerID); err != nil || last == state {
		return err
	}
	tx.Touch(feed.Coverage, triggerID)
	return tx.db.Table("coverage").Create(&coverage.Change{TriggerID: triggerID, State: state, Since: since}).Error
}

// CoverCheck is Cover for how a check went, which may end after its trigger was paused.
func (tx *Tx) CoverCheck(triggerID string, state coverage.State) error {
	if last, err := tx.lastCovered(triggerID); err != nil || last == coverage.Paused {
		return err
	}
	return tx.Cover(triggerID, state, tx.Now)
}

func (tx *Tx) coverSwitch(triggerID string, on bool) error {
	if !on {
		return tx.Cover(triggerID, coverage.Paused, tx.Now)
	}
	if last, err := tx.lastCovered(triggerID); err != nil || last != coverage.Paused {
		return err
	}
	return tx.Cover(triggerID, coverage.Listening, tx.Now)
}

// Coverage says when a trigger was listening between two times, by the stored changes and any others.
func (q Queries) Coverage(triggerID string, from, to stamp.Time, others ...coverage.Change) ([]coverage.Span, error) {
	changes, err := all[coverage.Change](q.db.Table("coverage").Where("trigger_id IN ('', ?)", triggerID).Order("seq"))
	spans := coverage.Spans(append(changes, others...), from, to)
	for i, span := range spans {
		if err == nil && span.State != coverage.Listening {
			// What a source cannot date is stamped when it is found, just after the gap.
			spans[i].CaughtUp, err = count(q.db.Table("events").Where("trigger_id = ? AND state <> 'seen'", triggerID).
				Where("at >= ? AND at < ? AND (at < ? OR unixepoch(found ->> 'after', 'subsec') * 1000 < ?)", span.From, span.To.Add(time.Minute), span.To, span.To))
		}
	}
	return spans, err
}

// PurgeCoverage forgets the changes that no longer say anything about the time that is kept.
func (tx *Tx) PurgeCoverage() error {
	return tx.db.Exec(`DELETE FROM coverage WHERE trigger_id <> '' AND trigger_id NOT IN (SELECT id FROM triggers)
		OR since < @old AND seq NOT IN (SELECT MAX(seq) FROM coverage WHERE since < @old GROUP BY trigger_id)`, sql.Named("old", tx.Now.Add(-CoverageKept))).Error
}

// Presence is who was there when.
type Presence struct {
	// EngineAt is when an engine was last known to run.
	EngineAt stamp.Time
	// UserAt is when the user last used the window, and LeftAt when they last did before being away.
	UserAt, LeftAt stamp.Time
}

// Presence returns who was there when.
func (q Queries) Presence() (p Presence, err error) {
	err = q.db.Table("presence").Take(&p).Error
	return p, err
}

// EditPresence changes who was there when.
func (tx *Tx) EditPresence(edit func(*Presence)) error {
	p, err := tx.Presence()
	if err != nil {
		return err
	}
	edit(&p)
	return tx.db.Exec("UPDATE presence SET engine_at = ?, user_at = ?, left_at = ?", p.EngineAt, p.UserAt, p.LeftAt).Error
}

package store

import (
	"gorm.io/gorm"

	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// AddWork adds to the seconds that a session has worked. Nobody is shown them, so it announces nothing.
func (tx *Tx) AddWork(sessionID string, seconds int) error {
	return tx.db.Exec("UPDATE sessions SET spent = json_set(spent, '$.seconds', COALESCE(spent ->> 'seconds', 0) + ?) WHERE id = ?", seconds, sessionID).Error
}

// TriggerCostSince returns what a trigger's sessions have spent since a time.
func (q Queries) TriggerCostSince(triggerID string, since stamp.Time) (spent float64, err error) {
	err = q.spentSince(since).Joins("JOIN starts st ON st.id = s.start_id").Where("st.trigger_id = ?", triggerID).Scan(&spent).Error
	return spent, err
}

// spentSince sums the cost of the attempts that were at work at or after a time. One that has waited for the user
// since before then has spent nothing, though its process is still there.
func (q Queries) spentSince(since stamp.Time) *gorm.DB {
	return q.db.Table("attempts a").Joins("CROSS JOIN sessions s ON s.id = a.session_id").Select("TOTAL(a.cost_usd)").
		Where("a.ended_at >= ? OR a.ended_at = 0 AND (s.state <> ? OR s.active_at >= ?)", since, session.NeedsYou, since)
}

package store

import (
	"switchboard/backend/stamp"
)

// AddWork adds to the seconds that a session has worked. Nobody is shown them, so it announces nothing.
func (tx *Tx) AddWork(sessionID string, seconds int) error {
	return tx.db.Exec("UPDATE sessions SET spent = json_set(spent, '$.seconds', COALESCE(spent ->> 'seconds', 0) + ?) WHERE id = ?", seconds, sessionID).Error
}

// DayBudget returns a trigger's cap on a day's spend and, if it has one, what its sessions have spent since a time.
func (q Queries) DayBudget(triggerID string, since stamp.Time) (limit, spent float64, err error) {
	err = q.db.Table("triggers").Where("id = ?", triggerID).Select("COALESCE(budget ->> 'dayUsd', 0)").Scan(&limit).Error
	if err != nil || limit == 0 {
		return 0, 0, err
	}
	err = q.db.Table("attempts a").Joins("JOIN sessions s ON s.id = a.session_id JOIN starts st ON st.id = s.start_id").
		Where("(a.ended_at = 0 OR a.ended_at >= ?) AND st.trigger_id = ?", since, triggerID).Select("TOTAL(a.cost_usd)").Scan(&spent).Error
	return limit, spent, err
}

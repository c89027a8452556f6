package store

import (
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// CountWaitingEvents counts the events that wait for a slot or for the user, across triggers.
func (q Queries) CountWaitingEvents() (int, error) {
	return count(q.db.Table("events").Where("state = 'waiting' AND trigger_id IN (SELECT id FROM triggers WHERE deleted_at = 0)"))
}

// CountSchedulesToCome counts the schedules that are on, less those for one time that has passed.
func (q Queries) CountSchedulesToCome(now stamp.Time) (int, error) {
	return count(q.db.Table("triggers").Where("deleted_at = 0 AND NOT paused AND filter ->> 'kind' = ?", source.KindSchedule).
		Where("COALESCE(unixepoch(filter ->> '$.schedule.at', 'subsec') * 1000 > ?, 1)", now))
}

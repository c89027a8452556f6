package store

// CountWaitingEvents counts the events that wait for a slot or for the user, across triggers.
func (q Queries) CountWaitingEvents() (int, error) {
	return count(q.db.Table("events").Where("state = 'waiting' AND trigger_id IN (SELECT id FROM triggers WHERE deleted_at = 0)"))
}

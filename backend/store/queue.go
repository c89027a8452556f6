package store

import (
	"gorm.io/gorm"

	"switchboard/backend/session"
	"switchboard/backend/workspace"
)

// QueuePlace is what the limits need to know of a queued session, besides the session itself.
type QueuePlace struct {
	SessionID string
	Host      string
	// Admitted is true once the session's start has left the queue, and Round while a round of follow-up has not.
	Admitted, Round bool
	// DayUSD is its trigger's cap on a day's spend, or zero.
	DayUSD float64
}

// QueuePlaces describes the whole queue in one query, by session.
func (q Queries) QueuePlaces() (map[string]QueuePlace, error) {
	rows, err := all[QueuePlace](q.db.Raw(`SELECT s.id AS session_id, p.host, st.admitted_at <> 0 AS admitted,
			EXISTS (SELECT 1 FROM rounds WHERE session_id = s.id AND admitted_at = 0) AS round,
			COALESCE((SELECT budget ->> 'dayUsd' FROM triggers WHERE id = st.trigger_id), 0) AS day_usd
		FROM sessions s CROSS JOIN starts st ON st.id = s.start_id CROSS JOIN projects p ON p.id = s.project_id WHERE s.state = ?`, session.Queued))
	places := make(map[string]QueuePlace, len(rows))
	for _, place := range rows {
		places[place.SessionID] = place
	}
	return places, err
}

// LiveSessions lists every unfinished session, in the order of the queue.
func (q Queries) LiveSessions() ([]session.Session, error) {
	return all[session.Session](q.liveSessions())
}

// ActiveSessions is LiveSessions without those that are queued.
func (q Queries) ActiveSessions() ([]session.Session, error) {
	return all[session.Session](q.liveSessions().Where("sessions.state <> ?", session.Queued))
}

// LiveFolderSessions is LiveSessions without those that have a worktree.
func (q Queries) LiveFolderSessions() ([]session.Session, error) {
	return all[session.Session](q.liveSessions().Where("sessions.choices ->> 'workspace' = ?", workspace.Folder))
}

func (q Queries) liveSessions() *gorm.DB {
	return q.sessions().Where("sessions.state IN ?", session.Live()).Order("position, sessions.seq")
}

// EndOfQueue returns the position behind every unfinished session.
func (q Queries) EndOfQueue() (position int64, err error) {
	err = q.db.Table("sessions").Where("state IN ?", session.Live()).Select("COALESCE(MAX(position), 0) + 1").Scan(&position).Error
	return position, err
}

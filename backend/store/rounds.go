package store

import (
	"switchboard/backend/feed"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// Followed is a session whose pull request is watched.
type Followed struct {
	SessionID  string
	Host, Repo string
	Number     int
}

// Followed lists the sessions that have an open pull request and a trigger that is on and has follow-ups.
func (q Queries) Followed() ([]Followed, error) {
	// The joins go in this order so that it costs nothing while no trigger has follow-ups.
	return all[Followed](q.db.Table("triggers t").
		Joins("CROSS JOIN starts st ON st.trigger_id = t.id").
		Joins("CROSS JOIN sessions s ON s.start_id = st.id").
		Joins("CROSS JOIN workspaces w ON w.id = s.workspace_id").
		Joins("CROSS JOIN projects p ON p.id = s.project_id").
		Where("t.follow_ups > 0 AND NOT t.paused AND t.deleted_at = 0 AND s.archived_at = 0 AND s.deleted_at = 0").
		Where("w.pull_number <> 0 AND w.pull_state = '' AND p.repo <> ''").
		Select("s.id AS session_id, p.host, p.repo, w.pull_number AS number").Order("s.seq"))
}

// Round is one follow-up: an automatic start that resumes a session for what happened to its pull request.
type Round struct {
	Seq       int64 `gorm:"primaryKey"`
	SessionID string
	CreatedAt stamp.Time
	// AdmittedAt is when it left the queue, which is when it counts against the day's limit.
	AdmittedAt stamp.Time
	// Causes are the keys of the failures and reviews that it answers. No other round of the session has them.
	Causes []string `gorm:"serializer:json"`
	// Undo is kept until it leaves the queue.
	Undo *Undo `gorm:"serializer:json"`
}

// Undo is how a session stood before a round.
type Undo struct {
	State    session.State `json:"state"`
	Detail   string        `json:"detail"`
	ActiveAt stamp.Time    `json:"activeAt"`
	Run      *pipeline.Run `json:"run,omitzero"`
	// Prompt is the message that the round added for a plain session's agent.
	Prompt int64 `json:"prompt,omitzero"`
}

// Rounds lists a session's rounds, oldest first.
func (q Queries) Rounds(sessionID string) ([]Round, error) {
	return all[Round](q.db.Where("session_id = ?", sessionID).Order("seq"))
}

// QueuedRounds lists the rounds that have not left the queue.
func (q Queries) QueuedRounds() ([]Round, error) { return all[Round](q.db.Where("admitted_at = 0")) }

// RoundQueued reports whether a session has a round that has not left the queue.
func (q Queries) RoundQueued(sessionID string) (bool, error) {
	n, err := count(q.db.Table("rounds").Where("session_id = ? AND admitted_at = 0", sessionID))
	return n > 0, err
}

// AddRound stores a new round.
func (tx *Tx) AddRound(r Round) error {
	tx.Touch(feed.Sessions, r.SessionID)
	return tx.db.Create(&r).Error
}

// AdmitRound records that a session's round has left the queue.
func (tx *Tx) AdmitRound(sessionID string) error {
	return tx.db.Exec("UPDATE rounds SET admitted_at = ?, undo = NULL WHERE session_id = ? AND admitted_at = 0", tx.Now, sessionID).Error
}

// DropRound forgets a round, which frees its causes and its place in the count.
func (tx *Tx) DropRound(r Round) error {
	tx.Touch(feed.Sessions, r.SessionID)
	return tx.db.Delete(&r).Error
}

// SayOnce adds a notice unless the session has one with the key, and reports whether it did.
func (tx *Tx) SayOnce(sessionID, key, text string) (bool, error) {
	if _, said, err := tx.MessageByKey(sessionID, key); said || err != nil {
		return false, err
	}
	return true, tx.SaveMessage(&session.Message{SessionID: sessionID, Kind: session.MessageNotice, Key: key, Text: text})
}

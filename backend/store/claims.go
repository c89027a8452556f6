package store

import (
	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// Claim returns an event's claim, if it has one.
func (q Queries) Claim(eventID string) (trigger.Claim, bool, error) {
	return first[trigger.Claim](q.db.Where("event_id = ?", eventID))
}

// ClaimsOn lists the claims on an issue, oldest first.
func (q Queries) ClaimsOn(subject string) ([]trigger.Claim, error) {
	return all[trigger.Claim](q.db.Where("subject = ?", subject).Order("seq"))
}

// SaveClaim adds or changes a claim.
func (tx *Tx) SaveClaim(c trigger.Claim) error { return tx.db.Save(&c).Error }

// RefusedSince reports whether GitHub has refused a write to a repository after a time.
func (q Queries) RefusedSince(host, repo string, after stamp.Time) (bool, error) {
	n, err := count(q.db.Table("claims").Where("host = ? AND repo = ? AND refused_at > ?", host, repo, after))
	return n > 0, err
}

// ClaimStanding is where a claim's work stands now, and where it stood when the claim last took note.
type ClaimStanding struct {
	EventID string
	Now     trigger.Standing `gorm:"embedded"`
	Noted   trigger.Standing `gorm:"serializer:json"`
}

// ClaimStandings lists the claims that a batch of changes may concern, oldest first.
func (q Queries) ClaimStandings(batch feed.Batch) ([]ClaimStanding, error) {
	every, sessionIDs := batch.Reset, []string{}
	for _, change := range batch.Changes {
		if change.Topic == feed.Sessions {
			every, sessionIDs = every || change.ID == "", append(sessionIDs, change.ID)
		}
	}
	// A start outlives a session that went with its project, and counts as one that was stopped and deleted.
	rows := q.db.Table("claims").
		Joins("LEFT JOIN events e ON e.id = claims.event_id").
		Joins("LEFT JOIN triggers t ON t.id = e.trigger_id").
		Joins("LEFT JOIN starts st ON st.event_id = claims.event_id AND st.event_id <> ''").
		Joins("LEFT JOIN sessions s ON s.start_id = st.id").
		Joins("LEFT JOIN workspaces w ON w.id = s.workspace_id").
		Select(`claims.event_id, claims.standing AS noted,
			COALESCE(e.state = 'waiting' AND t.deleted_at = 0, 0) AS waiting,
			COALESCE(s.state, IIF(st.id IS NULL, '', ?)) AS session,
			EXISTS (SELECT 1 FROM attempts WHERE session_id = s.id) AS launched,
			COALESCE(s.archived_at <> 0 OR s.deleted_at <> 0, st.id IS NOT NULL) AS put_away,
			COALESCE(w.pull_number, 0) AS pull`, session.Stopped)
	if !every {
		rows = rows.Where(`claims.event_id IN (SELECT event_id FROM claims WHERE busy = 1
			UNION SELECT id FROM events WHERE state = 'waiting'
			UNION SELECT event_id FROM starts WHERE id IN (SELECT start_id FROM sessions WHERE id IN ?))`, sessionIDs)
	}
	return all[ClaimStanding](rows.Order("claims.seq"))
}

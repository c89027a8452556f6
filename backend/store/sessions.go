package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

var sessions = table{name: "sessions", noun: "session", label: "title", command: "session list"}

func (q Queries) sessions() *gorm.DB {
	return q.db.Table("sessions").
		Joins("CROSS JOIN workspaces w ON w.id = sessions.workspace_id").
		Joins("CROSS JOIN starts st ON st.id = sessions.start_id").
		Joins("LEFT JOIN events e ON e.id = st.event_id").
		Select(`sessions.*, w.path, w.branch, w.pull_number, w.pull_url, w.pull_state, w.binding, w.fork_pull, st.trigger_id, st.event_id,
			(SELECT COUNT(*) FROM rounds WHERE session_id = sessions.id) AS follow_ups,
			st.principal = ? OR EXISTS (SELECT 1 FROM rounds WHERE session_id = sessions.id) AS automatic,
			COALESCE(st.frozen ->> 'triggerName', '') AS trigger_name,
			COALESCE(e.label, '') AS event_label, COALESCE(e.url, '') AS event_url`, principal.Trigger)
}

// Session finds a session by id, title or the start of its id.
func (q Queries) Session(ref string) (session.Session, error) {
	return byRef[session.Session](q, sessions, q.sessions, ref, "deleted_at = 0")
}

// AnySession is Session that also finds deleted ones.
func (q Queries) AnySession(ref string) (session.Session, error) {
	return byRef[session.Session](q, sessions, q.sessions, ref, "")
}

// SessionFilter narrows a list of sessions.
type SessionFilter struct {
	ProjectID string
	States    []session.State
	Archived  bool
	// Runs leaves out the plain sessions.
	Runs bool
}

// Sessions lists a page of sessions.
func (q Queries) Sessions(filter SessionFilter, page Page) (List[session.Session], error) {
	rows := q.sessions().Where("deleted_at = 0 AND (archived_at <> 0) = ?", filter.Archived)
	if filter.ProjectID != "" {
		rows = rows.Where("sessions.project_id = ?", filter.ProjectID)
	}
	if filter.Runs {
		rows = rows.Where("progress IS NOT NULL")
	}
	if len(filter.States) > 0 {
		rows = rows.Where("sessions.state IN ?", filter.States)
	}
	return paged[session.Session](q, sessions, rows, page)
}

// SaveSession adds or changes a session.
func (tx *Tx) SaveSession(s session.Session) error {
	tx.Touch(feed.Sessions, s.ID)
	return tx.db.Save(&s).Error
}

// EditSession reads a session, lets edit change it, and stores it.
func (tx *Tx) EditSession(id string, edit func(*session.Session)) (session.Session, error) {
	s, err := tx.AnySession(id)
	if err != nil {
		return s, err
	}
	edit(&s)
	return s, tx.SaveSession(s)
}

// Withdraw removes a session that never launched, with its start and its workspace's record.
func (tx *Tx) Withdraw(s session.Session) error {
	tx.Touch(feed.Sessions, s.ID)
	tx.Touch(feed.Worktrees, s.WorkspaceID)
	// The failures that had joined it still need a session.
	err := tx.db.Exec("UPDATE events SET state = 'waiting', reason = '', attached = 0, session_id = '' WHERE session_id = ? AND session_id <> '' AND attached", s.ID).Error
	if err != nil {
		return err
	}
	for _, row := range [][2]string{{"sessions", s.ID}, {"starts", s.StartID}, {"workspaces", s.WorkspaceID}} {
		if err := tx.db.Exec("DELETE FROM "+row[0]+" WHERE id = ?", row[1]).Error; err != nil {
			return err
		}
	}
	return nil
}

// PurgeSessions drops the conversations of sessions deleted before a time. The rows stay, since they are
// how their saved work is found.
func (tx *Tx) PurgeSessions(before stamp.Time) error {
	for _, name := range []string{"messages", "requests"} {
		err := tx.db.Exec("DELETE FROM "+name+" WHERE session_id IN (SELECT id FROM sessions WHERE deleted_at BETWEEN 1 AND ?)", before).Error
		if err != nil {
			return err
		}
	}
	return nil
}

// Untouched reports whether a session has never launched and holds only its prompt, so that nothing is
// lost if it is withdrawn.
func (q Queries) Untouched(sessionID string) (untouched bool, err error) {
	err = q.db.Raw(`SELECT NOT EXISTS (SELECT 1 FROM attempts WHERE session_id = ?)
		AND NOT EXISTS (SELECT 1 FROM messages WHERE session_id = ? LIMIT 1 OFFSET 1)`, sessionID, sessionID).Scan(&untouched).Error
	return untouched, err
}

// Attempts lists the runs of a session's process, oldest first.
func (q Queries) Attempts(sessionID string) ([]session.Attempt, error) {
	return all[session.Attempt](q.db.Where("session_id = ?", sessionID).Order("seq"))
}

// OpenAttempts lists the attempts whose process has not been seen to end.
func (q Queries) OpenAttempts() ([]session.Attempt, error) {
	return all[session.Attempt](q.db.Where("ended_at = 0"))
}

// SaveAttempt adds or changes an attempt.
func (tx *Tx) SaveAttempt(a session.Attempt) error {
	tx.Touch(feed.Sessions, a.SessionID)
	return tx.db.Save(&a).Error
}

// CostSince sums the cost of the attempts that were at work at or after a time.
func (q Queries) CostSince(since stamp.Time) (usd float64, err error) {
	err = q.spentSince(since).Scan(&usd).Error
	return usd, err
}

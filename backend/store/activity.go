package store

import (
	"database/sql"

	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// Work is one start of a trigger's, with what came of it.
type Work struct {
	At      stamp.Time
	State   session.State
	CostUSD float64
}

// WorkSince lists what a trigger has started since a time. A job or a macro run that has not ended is working.
func (q Queries) WorkSince(triggerID string, since stamp.Time) ([]Work, error) {
	return all[Work](q.db.Table("starts st").Joins("LEFT JOIN sessions s ON s.start_id = st.id").
		Where("st.trigger_id = ? AND st.created_at >= ?", triggerID, since).
		Select("st.created_at AS at, COALESCE(s.state, NULLIF(st.outcome, ''), ?) AS state, COALESCE(s.cost_usd, 0) AS cost_usd", session.Working))
}

// SessionsSince lists the sessions that have done something since a time, or wait for the user, newest first.
func (q Queries) SessionsSince(since stamp.Time, limit int) ([]session.Session, error) {
	waiting, err := all[session.Session](q.sessions().Where("sessions.state = ?", session.NeedsYou).Order("sessions.seq DESC").Limit(limit))
	if err != nil || len(waiting) == limit {
		return waiting, err
	}
	rest, err := all[session.Session](q.sessions().Where("+deleted_at = 0 AND active_at >= ? AND +sessions.state <> ?", since, session.NeedsYou).
		Order("active_at DESC").Limit(limit - len(waiting)))
	return append(waiting, rest...), err
}

// AskingSince counts the sessions that have come to need the user since a time, and still do.
func (q Queries) AskingSince(since stamp.Time) (int, error) {
	return count(q.db.Table("sessions").Where("state = ? AND +active_at >= ?", session.NeedsYou, since))
}

// Tally counts what has happened since a time.
type Tally struct {
	// Started counts the sessions and runs that triggers started.
	Started   int `json:"started"`
	Finished  int `json:"finished"`
	Failed    int `json:"failed"`
	NeedsYou  int `json:"needsYou"`
	MacroRuns int `json:"macroRuns"`
	Jobs      int `json:"jobs"`
	Skipped   int `json:"skipped"`
}

// TallySince counts what has happened since a time.
func (q Queries) TallySince(since stamp.Time) (t Tally, err error) {
	err = q.db.Raw(`WITH made AS (SELECT kind, COUNT(*) AS n FROM starts WHERE principal = 'trigger' AND admitted_at >= @since GROUP BY kind),
			ended AS (SELECT state, COUNT(*) AS n FROM sessions WHERE active_at >= @since AND deleted_at = 0 GROUP BY +state)
		SELECT (SELECT COALESCE(SUM(n), 0) FROM made WHERE kind IN ('session', 'pipeline')) AS started,
			(SELECT COALESCE(SUM(n), 0) FROM made WHERE kind = 'macro') AS macro_runs,
			(SELECT COUNT(*) FROM starts WHERE kind = 'job' AND created_at >= @since) AS jobs,
			(SELECT COALESCE(SUM(n), 0) FROM ended WHERE state = 'finished') AS finished,
			(SELECT COALESCE(SUM(n), 0) FROM ended WHERE state = 'failed') AS failed,
			(SELECT COUNT(*) FROM sessions WHERE state = 'needs-you') AS needs_you,
			(SELECT COUNT(*) FROM events INDEXED BY events_skipped WHERE seen_at >= @since AND state = 'skipped' AND NOT attached) AS skipped`, sql.Named("since", since)).Scan(&t).Error
	return t, err
}

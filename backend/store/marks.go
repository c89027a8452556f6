package store

import (
	"database/sql"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// The marks that work leaves. An event about the same thing, at the same time, is that work's doing.

// ServerMark is left by acting on an MCP server.
func ServerMark(name string) string { return "server/" + strings.ToLower(name) }

// CommitMark is left by making a commit.
func CommitMark(sha string) string { return "commit/" + sha }

// GitHubMark is left by a command that may have changed any card as the user.
const GitHubMark = "github"

// CardMark is left by a command that names the card that it changes. It may be any repository's.
func CardMark(number string) string { return "card/" + number }

// CommandMarks are those that a shell line leaves by what it writes to GitHub.
func CommandMarks(line string) (marks []string) {
	cards, others := github.WrittenBy(line)
	if others || len(cards) > 100 {
		return []string{GitHubMark}
	}
	for _, number := range cards {
		marks = append(marks, CardMark(number))
	}
	return marks
}

// MergeMark is left by merging a pull request, which makes a commit that only GitHub knows of.
func MergeMark(projectID string) string { return "merge/" + projectID }

// Mark notes that a start's work has just touched something.
func (tx *Tx) Mark(startID, mark string) error {
	return tx.db.Exec("INSERT INTO marks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at", mark, startID, tx.Now, tx.Now).Error
}

// Marker returns the start that last left a mark between two times, or nothing.
func (q Queries) Marker(mark string, from, to stamp.Time) (startID string, err error) {
	err = q.db.Table("marks").Where("mark = ? AND at >= ? AND since <= ?", mark, from, to).Order("at DESC").Limit(1).Select("start_id").Scan(&startID).Error
	return startID, err
}

// Worker returns the start that was working on a subject between two times, or nothing.
func (q Queries) Worker(subject string, from, to stamp.Time) (startID string, err error) {
	err = q.db.Raw(`SELECT st.id FROM events e INDEXED BY events_by_subject JOIN starts st ON st.event_id = e.id AND st.event_id <> ''
		WHERE e.subject = @subject AND (st.kind IN (@job, @macro) AND st.admitted_at BETWEEN 1 AND @to AND (st.ended_at = 0 OR st.ended_at >= @from)
			OR EXISTS (SELECT 1 FROM sessions s JOIN attempts a ON a.session_id = s.id
				WHERE s.start_id = st.id AND a.started_at <= @to AND (a.ended_at = 0 OR a.ended_at >= @from)))
		ORDER BY st.seq DESC LIMIT 1`,
		sql.Named("subject", subject), sql.Named("job", session.StartsJob), sql.Named("macro", session.StartsMacro),
		sql.Named("from", from), sql.Named("to", to)).Scan(&startID).Error
	return startID, err
}

// Proposer returns the start whose session has a branch, or has opened a pull request, and has been active
// since a time, or nothing.
func (q Queries) Proposer(projectID, branch string, pull int, since stamp.Time) (startID string, err error) {
	err = q.db.Table("workspaces w").Joins("JOIN sessions s ON s.workspace_id = w.id").
		Where("w.project_id = ? AND w.kind = 'worktree' AND (w.branch = ? OR w.pull_number = ? AND w.pull_number <> 0)", projectID, branch, pull).
		Where("s.active_at >= ?", since).Order("s.seq DESC").Limit(1).Select("s.start_id").Scan(&startID).Error
	return startID, err
}

// PurgeMarks forgets the marks that are too old to explain an event.
func (tx *Tx) PurgeMarks() error {
	return tx.db.Exec("DELETE FROM marks WHERE at < ?", tx.Now.Add(-30*24*time.Hour)).Error
}

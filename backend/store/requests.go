package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/session"
)

var requests = table{name: "requests", noun: "request", command: "session show ID"}

// Request finds a request by its id or the start of it.
func (q Queries) Request(ref string) (session.Request, error) {
	return byRef[session.Request](q, requests, func() *gorm.DB { return q.db.Table("requests") }, ref, "")
}

// WaitingRequests lists what a session waits for, oldest first.
func (q Queries) WaitingRequests(sessionID string) ([]session.Request, error) {
	return all[session.Request](q.db.Where("session_id = ? AND state = ?", sessionID, session.RequestWaiting).Order("seq"))
}

// UnspentAllows lists the allows that a session's agent has yet to use, oldest first.
func (q Queries) UnspentAllows(sessionID string) ([]session.Request, error) {
	return all[session.Request](q.db.Where("session_id = ? AND unspent", sessionID).Order("seq"))
}

// SaveRequest adds or changes a request.
func (tx *Tx) SaveRequest(r session.Request) error {
	tx.Touch(feed.Sessions, r.SessionID)
	return tx.db.Save(&r).Error
}

// CloseRequests withdraws what a session waits for, and lets its unspent allows lapse.
func (tx *Tx) CloseRequests(sessionID string) error {
	tx.Touch(feed.Sessions, sessionID)
	return tx.db.Exec(`UPDATE requests SET unspent = 0, state = IIF(state = 'waiting', 'withdrawn', state)
		WHERE session_id = ? AND (unspent OR state = 'waiting')`, sessionID).Error
}

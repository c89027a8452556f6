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

// UnspentAnswers lists a session's answers at one stage of delivery, oldest first.
func (q Queries) UnspentAnswers(sessionID string, stage session.Delivery) ([]session.Request, error) {
	return all[session.Request](q.db.Where("session_id = ? AND delivery = ?", sessionID, stage).Order("seq"))
}

// SaveRequest adds or changes a request.
func (tx *Tx) SaveRequest(r session.Request) error {
	tx.Touch(feed.Sessions, r.SessionID)
	return tx.db.Save(&r).Error
}

// CloseRequests withdraws what a session waits for, and lets its unspent answers lapse.
func (tx *Tx) CloseRequests(sessionID string) error {
	if err := tx.WithdrawRequests(sessionID); err != nil {
		return err
	}
	return tx.db.Exec("UPDATE requests SET delivery = '' WHERE session_id = ? AND delivery <> ''", sessionID).Error
}

// WithdrawRequests withdraws what a session waits for, and keeps the answers that it has yet to use.
func (tx *Tx) WithdrawRequests(sessionID string) error {
	tx.Touch(feed.Sessions, sessionID)
	return tx.db.Exec("UPDATE requests SET state = 'withdrawn' WHERE session_id = ? AND state = 'waiting'", sessionID).Error
}

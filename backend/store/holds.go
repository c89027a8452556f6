package store

import (
	"switchboard/backend/feed"
	"switchboard/backend/hold"
)

// Holds lists what holds starts back.
func (q Queries) Holds() ([]hold.Hold, error) { return all[hold.Hold](q.db.Order("kind, scope")) }

// Hold stores a hold and reports whether it is new, which is when the user is told.
func (tx *Tx) Hold(h hold.Hold) (isNew bool, err error) {
	old, had, err := first[hold.Hold](tx.db.Where("kind = ? AND scope = ?", h.Kind, h.Scope))
	if err != nil || old == h {
		return false, err
	}
	tx.Touch(feed.Holds, "")
	return !had, tx.db.Exec("INSERT OR REPLACE INTO holds VALUES (?, ?, ?, ?, ?)", h.Kind, h.Scope, h.Summary, h.Message, h.Until).Error
}

// Release ends a hold, if there is one.
func (tx *Tx) Release(kind hold.Kind, scope string) error {
	result := tx.db.Exec("DELETE FROM holds WHERE kind = ? AND scope = ?", kind, scope)
	if result.RowsAffected > 0 {
		tx.Touch(feed.Holds, "")
	}
	return result.Error
}

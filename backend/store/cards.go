package store

import (
	"switchboard/backend/github"
)

// CardEdit is what one call of a card tool changes, or may have.
type CardEdit struct {
	Seq     int64 `gorm:"primaryKey"`
	Subject string
	Edits   []github.Edit `gorm:"serializer:json"`
}

// SaveCardEdit adds an edit, which then has its Seq, or changes one.
func (tx *Tx) SaveCardEdit(edit *CardEdit) error { return tx.db.Save(edit).Error }

// CardEdits lists the changes that the card tools have made to a subject, oldest first. They are never events.
func (q Queries) CardEdits(subject string) (edits []github.Edit, err error) {
	rows, err := all[CardEdit](q.db.Where("subject = ?", subject).Order("seq"))
	for _, row := range rows {
		edits = append(edits, row.Edits...)
	}
	return edits, err
}

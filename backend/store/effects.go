package store

import (
	"encoding/json"

	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/stamp"
)

// Effect is something that should be true outside the app.
type Effect struct {
	// Seq is new with every wish, so settling an old one cannot drop the one that replaced it.
	Seq      int64 `gorm:"primaryKey"`
	Key      string
	Kind     string
	Payload  []byte
	Failures int
	DueAt    stamp.Time
}

// Wish is the payload of an effect.
type Wish interface {
	// EffectKind names the handler that can make the wish true.
	EffectKind() string
}

// Want stores a wish, in place of any other with the same key.
func (tx *Tx) Want(key string, wish Wish) error { return tx.WantAt(tx.Now, key, wish) }

// WantAt is Want for a later time.
func (tx *Tx) WantAt(due stamp.Time, key string, wish Wish) error {
	payload, err := json.Marshal(wish)
	if err == nil {
		err = tx.Unwant(key)
	}
	if err != nil {
		return err
	}
	tx.Touch(feed.Effects, "")
	return tx.db.Create(&Effect{Key: key, Kind: wish.EffectKind(), Payload: payload, DueAt: due}).Error
}

// Unwant drops a wish that has not come true yet.
func (tx *Tx) Unwant(key string) error { return tx.db.Delete(&Effect{}, "key = ?", key).Error }

// NextEffect returns the effect of a kind that is due first.
func (q Queries) NextEffect(kind string) (Effect, bool, error) {
	return first[Effect](q.db.Where("kind = ?", kind).Order("due_at, seq"))
}

// DueEffects lists the effects of a kind that are due by a time, oldest first.
func (q Queries) DueEffects(kind string, by stamp.Time) ([]Effect, error) {
	return all[Effect](q.db.Where("kind = ? AND due_at <= ?", kind, by).Order("due_at, seq"))
}

// SettleEffect forgets an effect that is done.
func (tx *Tx) SettleEffect(e Effect) error { return tx.db.Delete(&e).Error }

// PostponeEffect counts a failure and sets the next try.
func (tx *Tx) PostponeEffect(e Effect, due stamp.Time) error {
	return tx.db.Model(&e).UpdateColumn("due_at", due).UpdateColumn("failures", gorm.Expr("failures + 1")).Error
}

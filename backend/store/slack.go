package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"switchboard/backend/chat"
	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// Slack returns the connection to Slack, whose ID is empty if there is none.
func (q Queries) Slack() (setup chat.Setup, err error) {
	var values []string
	if err = q.db.Table("slack_setup").Pluck("value", &values).Error; err == nil && len(values) > 0 {
		err = json.Unmarshal([]byte(values[0]), &setup)
	}
	return setup, err
}

// SaveSlack replaces the connection.
func (tx *Tx) SaveSlack(setup chat.Setup) error {
	value, err := json.Marshal(setup)
	tx.Touch(feed.Slack, "")
	return errors.Join(err, tx.db.Exec("INSERT OR REPLACE INTO slack_setup VALUES (1, ?)", string(value)).Error)
}

// ForgetSlack drops the connection, with its threads and what was still to be posted.
func (tx *Tx) ForgetSlack() error {
	tx.Touch(feed.Slack, "")
	return errors.Join(
		tx.db.Exec("DELETE FROM slack_setup; DELETE FROM slack_inbox; DELETE FROM slack_threads; DELETE FROM slack_posts").Error,
		tx.db.Delete(&Effect{}, "kind = ?", chat.Post{}.EffectKind()).Error)
}

// PruneSlack drops what is older than a time and belongs to no session that is still there.
func (tx *Tx) PruneSlack(before stamp.Time) error {
	const orphan = " WHERE created_at < ? AND session_id NOT IN (SELECT id FROM sessions)"
	return errors.Join(
		tx.db.Exec("DELETE FROM slack_inbox WHERE created_at < ? AND stage = ?", before, chat.Done).Error,
		tx.db.Exec("DELETE FROM slack_threads"+orphan, before).Error,
		tx.db.Exec("DELETE FROM slack_posts"+orphan, before).Error)
}

func (q Queries) inbox() *gorm.DB { return q.db.Table("slack_inbox") }

// Hear stores a message or a click, unless it is a repeat.
func (tx *Tx) Hear(h chat.Heard) error {
	h.Stage, h.CreatedAt = chat.Waiting, tx.Now
	return tx.inbox().Omit("seq").Clauses(clause.OnConflict{DoNothing: true}).Create(&h).Error
}

// Unhandled lists what has been heard and not dealt with, oldest first.
func (q Queries) Unhandled() ([]chat.Heard, error) {
	return all[chat.Heard](q.inbox().Where("stage IN ?", []chat.Stage{chat.Waiting, chat.Begun}).Order("seq"))
}

// BeginHeard notes that a command is about to run.
func (tx *Tx) BeginHeard(key string) error {
	return tx.db.Exec("UPDATE slack_inbox SET stage = ? WHERE key = ?", chat.Begun, key).Error
}

// FinishHeard forgets what was said. awaits is the repository that is still to be reported on, or empty.
func (tx *Tx) FinishHeard(key, awaits string) error {
	return tx.db.Exec("UPDATE slack_inbox SET stage = ?, said = '{}', awaits = ? WHERE key = ?", chat.Done, awaits, key).Error
}

// AwaitingRepos lists the commands that are owed a second reply.
func (q Queries) AwaitingRepos() ([]chat.Heard, error) {
	return all[chat.Heard](q.inbox().Where("awaits <> ''").Order("seq"))
}

func (q Queries) threads() *gorm.DB { return q.db.Table("slack_threads") }

// Thread returns what is known of a thread, which may be only its place.
func (q Queries) Thread(at chat.Place) (chat.Thread, error) {
	t, _, err := first[chat.Thread](q.threads().Where("channel = ? AND thread = ?", at.Channel, at.Thread))
	if t.Place = at; t.Shown == nil {
		t.Shown = map[string][]string{}
	}
	return t, err
}

// SaveThread adds or changes a thread.
func (tx *Tx) SaveThread(t chat.Thread) error {
	if t.CreatedAt == 0 {
		t.CreatedAt = tx.Now
	}
	return tx.threads().Save(&t).Error
}

// ThreadsOf lists the places of a session's threads.
func (q Queries) ThreadsOf(sessionID string) ([]chat.Place, error) {
	return all[chat.Place](q.threads().Where("session_id = ?", sessionID))
}

// UnsettledThreads lists the places of the threads whose session may have news for them.
func (q Queries) UnsettledThreads() ([]chat.Place, error) {
	return all[chat.Place](q.threads().Where(`session_id <> '' AND (settled_at = 0 OR EXISTS (SELECT 1 FROM sessions
		WHERE id = session_id AND deleted_at = 0 AND (active_at <> settled_at OR state IN ?)))`, session.Live()))
}

// Posted returns what is known of a post's message, which may be only its key.
func (q Queries) Posted(key string) (chat.Posted, error) {
	p, _, err := first[chat.Posted](q.db.Table("slack_posts").Where("key = ?", key))
	p.Key = key
	return p, err
}

// WantPost wishes for a message to be as the post says. Unless its summary is new, that is no sooner than gap after its last change.
func (tx *Tx) WantPost(post chat.Post, gap time.Duration) error {
	body, err := json.Marshal(post)
	if err != nil {
		return err
	}
	p, err := tx.Posted(post.Key)
	gist := fmt.Sprintf("%.8x/", sha256.Sum256([]byte(post.Summary)))
	digest := fmt.Sprintf("%s%x", gist, sha256.Sum256(body))
	if err != nil || p.Digest == digest {
		return err
	}
	key, due := "slack/"+post.Key, tx.Now
	if gap > 0 && strings.HasPrefix(p.Digest, gist) {
		// A small change must not put off a new summary that is still on its way.
		unsent, found, err := first[Effect](tx.db.Where("key = ?", key))
		if err != nil {
			return err
		}
		if due = p.SentAt.Add(gap); found {
			due = min(due, unsent.DueAt)
		}
	}
	p.Digest, p.SessionID, p.CreatedAt = digest, post.Session, tx.Now
	return errors.Join(tx.db.Table("slack_posts").Save(&p).Error, tx.WantAt(max(tx.Now, due), key, post))
}

// NotePost stores that Slack has a post's message under a ts, or with none that it may have it.
func (tx *Tx) NotePost(key, ts string) error {
	return tx.db.Exec("UPDATE slack_posts SET tried = 1, ts = ?, sent_at = ? WHERE key = ?", ts, tx.Now, key).Error
}

package store

import (
	"slices"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/session"
)

type messageBody struct {
	Seq   int64 `gorm:"primaryKey"`
	Text  string
	Extra session.Extra `gorm:"serializer:json"`
}

// Window picks a run of a conversation. With nothing set, it is the newest messages.
type Window struct {
	// Limit is 100 when it is zero.
	Limit int `json:"limit,omitzero"`
	// Before and After are the Seq of the message next to the run, which is not part of it.
	Before int64 `json:"before,omitzero"`
	After  int64 `json:"after,omitzero"`
	// ChangedSince asks for the messages written after this Rev, new or not, oldest write first.
	ChangedSince *int64 `json:"changedSince,omitzero"`
}

// FromStart as a Window's After asks for the oldest messages.
const FromStart = -1

// Transcript is a run of a conversation, with large messages clipped.
type Transcript struct {
	Messages []session.Message `json:"messages"`
	// More is true when the window's limit cut the run short.
	More bool `json:"more"`
	// Rev is what to pass as ChangedSince to miss nothing.
	Rev int64 `json:"rev"`
}

func (q Queries) messages(sessionID string) *gorm.DB {
	return q.db.Table("messages").Where("session_id = ?", sessionID)
}

func (q Queries) lastRev(sessionID string) (rev int64, err error) {
	err = q.messages(sessionID).Select("COALESCE(MAX(rev), 0)").Scan(&rev).Error
	return rev, err
}

// Messages reads a run of a session's conversation.
func (q Queries) Messages(sessionID string, w Window) (Transcript, error) {
	size, err := Page{Limit: w.Limit}.size()
	if err != nil {
		return Transcript{}, err
	}
	// Read first: a write that lands between the two queries is then sent twice, not lost.
	rev, err := q.lastRev(sessionID)
	if err != nil {
		return Transcript{}, err
	}
	rows, backwards := q.messages(sessionID).Limit(size+1), false
	switch {
	case w.ChangedSince != nil:
		rows = rows.Where("rev > ?", *w.ChangedSince).Order("rev")
	case w.After != 0:
		rows = rows.Where("seq > ?", w.After).Order("seq")
	case w.Before > 0:
		rows, backwards = rows.Where("seq < ?", w.Before).Order("seq DESC"), true
	default:
		rows, backwards = rows.Order("seq DESC"), true
	}
	found, err := all[session.Message](rows)
	t := Transcript{Messages: found[:min(size, len(found))], More: len(found) > size, Rev: rev}
	if backwards {
		slices.Reverse(t.Messages)
	}
	if w.ChangedSince != nil && t.More {
		t.Rev = t.Messages[size-1].Rev
	}
	return t, err
}

// Message returns the whole of one message.
func (q Queries) Message(sessionID string, seq int64) (session.Message, error) {
	m, ok, err := first[session.Message](q.messages(sessionID).Where("seq = ?", seq))
	if err == nil && !ok {
		err = fault.New(fault.NotFound, "The session has no message %d.", seq)
	}
	if err != nil {
		return m, err
	}
	return q.whole(m)
}

// MessageByKey returns the whole of the message that the driver knows by key.
func (q Queries) MessageByKey(sessionID, key string) (session.Message, bool, error) {
	m, ok, err := first[session.Message](q.messages(sessionID).Where("key = ? AND key <> ''", key))
	if ok {
		m, err = q.whole(m)
	}
	return m, ok, err
}

// OpenMessages lists, whole and in order, the messages that are pending or streaming.
func (q Queries) OpenMessages(sessionID string) ([]session.Message, error) {
	return q.wholes(q.db.Table("messages INDEXED BY messages_open").Select("*").Where("session_id = ? AND (pending OR streaming)", sessionID))
}

// UnansweredCalls lists, whole and in order, the calls that have no result.
func (q Queries) UnansweredCalls(sessionID string) ([]session.Message, error) {
	return q.wholes(q.db.Table("messages INDEXED BY messages_unanswered").Select("*").
		Where("session_id = ? AND kind = 'call' AND extra -> 'result' IS NULL", sessionID))
}

// Inputs lists, whole and in order, the prompt and the follow-ups of a session, or of a run's newest step.
func (q Queries) Inputs(sessionID string) ([]session.Message, error) {
	step := q.messages(sessionID).Where("kind = ?", session.MessageStep).Select("COALESCE(MAX(seq), 0)")
	return q.wholes(q.messages(sessionID).Where("kind = ? AND seq > (?)", session.MessageUser, step))
}

// FirstMessage returns the whole of a session's prompt, or of a run's task.
func (q Queries) FirstMessage(sessionID string) (m session.Message, err error) {
	if err := q.messages(sessionID).Order("seq").Take(&m).Error; err != nil {
		return m, err
	}
	return q.whole(m)
}

func (q Queries) wholes(rows *gorm.DB) ([]session.Message, error) {
	found, err := all[session.Message](rows.Order("seq"))
	for i := 0; err == nil && i < len(found); i++ {
		found[i], err = q.whole(found[i])
	}
	return found, err
}

func (q Queries) whole(m session.Message) (session.Message, error) {
	if !m.Clipped {
		return m, nil
	}
	var body messageBody
	err := q.db.Take(&body, "seq = ?", m.Seq).Error
	m.Text, m.Extra, m.Clipped = body.Text, body.Extra, false
	return m, err
}

// SaveMessage adds a message, or changes one that has a Seq. It takes the whole and clips it itself.
func (tx *Tx) SaveMessage(m *session.Message) error {
	rev, err := tx.lastRev(m.SessionID)
	if err != nil {
		return err
	}
	m.Rev = rev + 1
	if m.At == 0 {
		m.At = tx.Now
	}
	row := m.Clip()
	if err := tx.db.Save(&row).Error; err != nil {
		return err
	}
	m.Seq = row.Seq
	tx.Touch(feed.Messages, m.SessionID)
	if !row.Clipped {
		return nil
	}
	return tx.db.Save(&messageBody{Seq: m.Seq, Text: m.Text, Extra: m.Extra}).Error
}

// Say adds a message that is only text.
func (tx *Tx) Say(sessionID string, kind session.MessageKind, text string) error {
	return tx.SaveMessage(&session.Message{SessionID: sessionID, Kind: kind, Text: text})
}

// Tell adds a notice for the user that is also an input for the agent.
func (tx *Tx) Tell(sessionID, notice, input string) error {
	return tx.SaveMessage(&session.Message{
		SessionID: sessionID, Kind: session.MessageNotice, Key: uuid.NewString(), Pending: true,
		Text: notice, Extra: session.Extra{Tell: input},
	})
}

// Prompt adds a prompt or a follow-up for the agent.
func (tx *Tx) Prompt(sessionID, text string, images []agent.Image) error {
	return tx.SaveMessage(&session.Message{
		SessionID: sessionID, Kind: session.MessageUser, Key: uuid.NewString(), Pending: true,
		Text: text, Extra: session.Extra{Images: images},
	})
}

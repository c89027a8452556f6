package runner

import (
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// stream is a block of text that is still arriving.
type stream struct {
	message session.Message
	text    strings.Builder
}

func (r *run) gather(e agent.Text) {
	i := slices.IndexFunc(r.streams, func(s *stream) bool { return s.message.Key == e.Block })
	if i < 0 {
		kind := session.MessageText
		if e.Thinking {
			kind = session.MessageThinking
		}
		i, r.streams = len(r.streams), append(r.streams, &stream{message: session.Message{
			SessionID: r.id, Kind: kind, Key: e.Block, Parent: e.Parent, Streaming: true,
		}})
	}
	s := r.streams[i]
	if e.Final {
		s.text.Reset()
		s.message.Streaming = false
	}
	s.text.WriteString(e.Text)
}

// afterText makes a change in one write with the text gathered so far. The text goes first, since the order of
// storing is the order of the conversation. The streams move on only once the write has held: one that fails, as
// on a full disk, must neither lose text nor leave a block with a Seq that another message then gets.
func (r *run) afterText(write func(func(*store.Tx) error) error, change func(*store.Tx) error) error {
	stored := make([]session.Message, len(r.streams))
	err := write(func(tx *store.Tx) (err error) {
		for i, s := range r.streams {
			if stored[i], err = s.save(tx); err != nil {
				return err
			}
		}
		return change(tx)
	})
	if err != nil {
		return err
	}
	for i, s := range r.streams {
		s.message = stored[i]
	}
	r.streams = slices.DeleteFunc(r.streams, func(s *stream) bool { return !s.message.Streaming })
	return nil
}

// flush stores the text gathered so far.
func (r *run) flush() error {
	return r.afterText(r.Store.Jot, func(*store.Tx) error { return nil })
}

// save returns the block's message as it is stored. One that has outgrown what a page shows waits until it is
// whole, so that the cost of a frame stays bounded.
func (s *stream) save(tx *store.Tx) (session.Message, error) {
	m, text := s.message, s.text.String()
	if m.Streaming && (text == m.Text || m.Clip().Clipped) {
		return m, nil
	}
	if m.Text = text; m.Seq == 0 && strings.TrimSpace(text) == "" {
		return m, nil
	}
	err := tx.SaveMessage(&m)
	return m, err
}

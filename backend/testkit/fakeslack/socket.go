package fakeslack

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

type object = map[string]any

type envelope struct {
	ID      string `json:"envelope_id"`
	Type    string `json:"type"`
	Retry   int    `json:"retry_attempt"`
	Payload object `json:"payload"`
}

func (s *Server) link(w http.ResponseWriter, r *http.Request) {
	done := s.change()
	i := slices.Index(s.tickets, r.FormValue("ticket"))
	if i < 0 {
		done()
		http.Error(w, "a ticket opens one socket", http.StatusUnauthorized)
		return
	}
	s.tickets = slices.Delete(s.tickets, i, i+1)
	socket, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil)
	if err != nil {
		done()
		return
	}
	defer socket.Close()
	s.socket = socket
	_ = socket.WriteJSON(object{"type": "hello", "num_connections": 1})
	for i := range s.unacked {
		s.unacked[i].Retry++
		_ = socket.WriteJSON(s.unacked[i])
	}
	done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; _ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(time.Second)) {
			select {
			case <-time.After(5 * time.Second):
			case <-ctx.Done():
			}
		}
	}()
	for {
		var receipt envelope
		if socket.ReadJSON(&receipt) != nil {
			return
		}
		done := s.change()
		s.unacked = slices.DeleteFunc(s.unacked, func(e envelope) bool { return e.ID == receipt.ID })
		done()
	}
}

func (s *Server) push(kind string, payload object) {
	e := envelope{ID: "envelope-" + s.nextTS(), Type: kind, Payload: payload}
	if s.unacked = append(s.unacked, e); s.socket != nil {
		_ = s.socket.WriteJSON(e) // one that is lost is sent again over the next socket
	}
}

// Drop cuts the socket without a word.
func (s *Server) Drop() {
	defer s.change()()
	if s.socket != nil {
		_ = s.socket.NetConn().Close()
		s.socket = nil
	}
}

// Refresh asks the app for a new socket, as Slack does every few hours.
func (s *Server) Refresh() {
	defer s.change()()
	if s.socket != nil {
		_ = s.socket.WriteJSON(object{"type": "disconnect", "reason": "refresh_requested"})
		s.socket = nil
	}
}

// Acked waits until every envelope has its receipt.
func (s *Server) Acked(ctx context.Context) error {
	return s.wait(ctx, func() bool { return len(s.unacked) == 0 })
}

// Say posts a person's message, in Slack's markup, and returns its ts. With no thread it begins one.
func (s *Server) Say(user, channel, thread, text string) string {
	done := s.change()
	m := Message{Channel: channel, Thread: thread, TS: s.nextTS(), User: user, Text: text}
	s.messages = append(s.messages, m)
	done()
	s.Deliver(m)
	return m.TS
}

// Deliver sends the events of a message, under new ids. A mention in a channel makes two.
func (s *Server) Deliver(m Message) {
	defer s.change()()
	s.announce(m)
}

func (s *Server) announce(m Message) {
	send := func(subscription string, event object) {
		event["user"], event["channel"], event["ts"], event["event_ts"], event["text"] = m.User, m.Channel, m.TS, m.TS, m.Text
		if m.Thread != "" {
			event["thread_ts"] = m.Thread
		}
		if m.User == Bot {
			event["bot_id"] = "BBOT"
		}
		if slices.Contains(s.events, subscription) {
			s.push("events_api", object{"type": "event_callback", "team_id": "T1", "event_id": fmt.Sprint("Ev", s.count), "event": event})
		}
	}
	if m.Channel != Channel {
		send("message.im", object{"type": "message", "channel_type": "im"})
		return
	}
	send("message.channels", object{"type": "message", "channel_type": "channel"})
	if strings.Contains(m.Text, "<@"+Bot+">") {
		send("app_mention", object{"type": "app_mention"})
	}
}

// Click presses a button of a message as it was when it was read, which a stale screen also can.
func (s *Server) Click(user string, m Message, label string) error {
	defer s.change()()
	i := slices.IndexFunc(m.Buttons, func(b Button) bool { return b.Label == label })
	if i < 0 {
		return fmt.Errorf("there is no button %q in %+v", label, m.Buttons)
	}
	b := m.Buttons[i]
	s.push("interactive", object{
		"type": "block_actions", "user": object{"id": user}, "team": object{"id": "T1"}, "channel": object{"id": m.Channel},
		"container": object{"type": "message", "channel_id": m.Channel, "message_ts": m.TS, "thread_ts": m.Thread},
		"message":   object{"type": "message", "ts": m.TS, "thread_ts": m.Thread, "blocks": m.blocks},
		"actions":   []object{{"type": "button", "block_id": b.blockID, "action_id": b.actionID, "value": b.Value, "action_ts": s.nextTS()}},
	})
	return nil
}

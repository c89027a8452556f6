// Package fakeslack is Slack on loopback: one workspace, with the app that the manifest makes. It checks tokens,
// scopes and Block Kit's limits as Slack documents them, and sends each event until it has its receipt.
package fakeslack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"switchboard/backend/chat"
)

// What the workspace has. The bot is in Channel, and Direct is its conversation with any member.
const (
	BotToken = "xoxb-made-up-for-the-stand-in"
	AppToken = "xapp-made-up-for-the-stand-in"
	Bot      = "UBOT"
	Mention  = "<@" + Bot + "> "

	Maintainer = "UMAINTAINER"
	Teammate   = "UTEAMMATE"
	Stranger   = "USTRANGER"

	Channel = "C000000001"
	Direct  = "D000000001"
)

// Server is a running workspace. It is safe for concurrent use.
type Server struct {
	// Address is the Web API's.
	Address string
	web     *httptest.Server
	scopes  []string
	events  []string

	mu sync.Mutex // guards the rest
	// changed is closed and replaced at every change.
	changed  chan struct{}
	count    int
	messages []Message
	problems []error
	tickets  []string
	socket   *websocket.Conn
	unacked  []envelope
	faults   faults
	upstream http.Handler
}

// Message is a message as it is now.
type Message struct {
	Channel, Thread, TS, User string
	// Text has the text of every block.
	Text    string
	Buttons []Button
	// Edits counts its updates.
	Edits  int
	blocks json.RawMessage
}

// Button is a button of a message.
type Button struct{ Label, Value, actionID, blockID string }

// New starts a workspace.
func New() *Server {
	var manifest struct {
		OAuth    struct{ Scopes struct{ Bot []string } } `json:"oauth_config"`
		Settings struct {
			Subscriptions struct {
				Events []string `json:"bot_events"`
			} `json:"event_subscriptions"`
		}
	}
	err := json.Unmarshal([]byte(chat.Manifest), &manifest)
	s := &Server{changed: make(chan struct{}), scopes: manifest.OAuth.Scopes.Bot, events: manifest.Settings.Subscriptions.Events, problems: []error{err}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/{method}", s.call)
	routes.HandleFunc("GET /link", s.link)
	s.web = httptest.NewServer(routes)
	s.Address = s.web.URL + "/api/"
	return s
}

// Start is New for a test, which fails if Close does.
func Start(tb testing.TB) *Server {
	s := New()
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}

// Close ends the workspace. Its error has every call that was malformed, pinged somebody or came too soon after a 429.
func (s *Server) Close() error {
	s.Drop()
	s.web.Close()
	defer s.change()()
	return errors.Join(s.problems...)
}

// Env holds the tokens, in SLACK_BOT and SLACK_APP.
func (*Server) Env() []string { return []string{"SLACK_BOT=" + BotToken, "SLACK_APP=" + AppToken} }

// change locks the workspace, and returns what unlocks it and wakes those who wait.
func (s *Server) change() func() {
	s.mu.Lock()
	return func() {
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

func (s *Server) nextTS() string {
	s.count++
	return fmt.Sprintf("1700000000.%06d", s.count)
}

func (s *Server) wait(ctx context.Context, holds func() bool) error {
	for {
		s.mu.Lock()
		yes, changed := holds(), s.changed
		s.mu.Unlock()
		if yes {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Server) said(thread string) []Message {
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return m.User != Bot || m.Thread != thread })
}

// Said lists the bot's messages in a thread, or with no thread those outside any.
func (s *Server) Said(thread string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.said(thread)
}

// Await returns the first of Said that has a text, once there is one.
func (s *Server) Await(ctx context.Context, thread, text string) (found Message, err error) {
	var texts []string
	err = s.wait(ctx, func() bool {
		texts = nil
		for _, found = range s.said(thread) {
			if texts = append(texts, found.Text); strings.Contains(found.Text, text) {
				return true
			}
		}
		return false
	})
	if err != nil {
		return found, fmt.Errorf("waiting for %q in a thread that has %q: %w", text, texts, err)
	}
	return found, nil
}

// Scopes lists those that the manifest gives the bot.
func (s *Server) Scopes() []string { return slices.Clone(s.scopes) }

package fakeslack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

type faults struct {
	limited, lost int
	quietUntil    time.Time
	revoked       bool
	withheld      string
}

// Limit answers the next n calls about messages with a 429 and a second to wait.
func (s *Server) Limit(n int) {
	defer s.change()()
	s.faults.limited = n
}

// LoseAnswer makes the next post succeed, and its answer never arrive.
func (s *Server) LoseAnswer() {
	defer s.change()()
	s.faults.lost++
}

// Revoke has the bot token refused, or taken again.
func (s *Server) Revoke(revoked bool) {
	defer s.change()()
	s.faults.revoked = revoked
}

// Withhold takes one of the manifest's scopes from the bot token, or with "" none.
func (s *Server) Withhold(scope string) {
	defer s.change()()
	s.faults.withheld = scope
}

func (s *Server) granted() []string {
	return slices.DeleteFunc(s.Scopes(), func(scope string) bool { return scope == s.faults.withheld })
}

// Forward hands the calls with the bot token to another Slack, and keeps only Socket Mode.
func (s *Server) Forward(upstream http.Handler) {
	defer s.change()()
	s.upstream = upstream
}

func (s *Server) call(w http.ResponseWriter, r *http.Request) {
	defer s.change()()
	method := r.PathValue("method")
	if s.upstream != nil && method != "apps.connections.open" {
		s.upstream.ServeHTTP(w, r)
		return
	}
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	token = cmp.Or(token, r.PostFormValue("token"))
	if strings.HasPrefix(method, "chat.") {
		if time.Now().Before(s.faults.quietUntil) {
			s.problems = append(s.problems, fmt.Errorf("%s came before Retry-After had passed", method))
		}
		if s.faults.limited > 0 {
			s.faults.limited, s.faults.quietUntil = s.faults.limited-1, time.Now().Add(time.Second)
			w.Header().Set("Retry-After", "1")
			http.Error(w, `{"ok":false,"error":"ratelimited"}`, http.StatusTooManyRequests)
			return
		}
	}
	answer, refusal := s.answer(method, token, r.PostForm)
	if method == "chat.postMessage" && s.faults.lost > 0 {
		s.faults.lost--
		panic(http.ErrAbortHandler)
	}
	if refusal != "" {
		answer = object{"error": refusal}
	}
	answer["ok"] = refusal == ""
	w.Header().Set("Content-Type", "application/json")
	if token == BotToken {
		w.Header().Set("X-OAuth-Scopes", strings.Join(s.granted(), ","))
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Server) answer(method, token string, form url.Values) (_ object, refusal string) {
	channel := form.Get("channel")
	if strings.HasPrefix(channel, "U") && method == "chat.postMessage" {
		channel = Direct
	}
	scope := map[string]string{
		"chat.postMessage": "chat:write", "chat.update": "chat:write",
		"conversations.replies": map[bool]string{true: "im:history", false: "channels:history"}[channel == Direct],
	}[method]
	switch {
	case token == "":
		return nil, "not_authed"
	case token != BotToken && token != AppToken:
		return nil, "invalid_auth"
	case token == BotToken && s.faults.revoked:
		return nil, "token_revoked"
	case (token == AppToken) != (method == "apps.connections.open"):
		return nil, "not_allowed_token_type"
	case scope != "" && !slices.Contains(s.granted(), scope):
		return nil, "missing_scope"
	case scope != "" && channel != Channel && channel != Direct:
		return nil, "channel_not_found"
	}
	switch method {
	case "auth.test":
		return object{"team": "Acme", "team_id": "T1", "user": "switchboard", "user_id": Bot, "bot_id": "BBOT"}, ""
	case "apps.connections.open":
		s.tickets = append(s.tickets, s.nextTS())
		return object{"url": "ws" + strings.TrimPrefix(s.web.URL, "http") + "/link?ticket=" + s.tickets[len(s.tickets)-1]}, ""
	case "conversations.replies":
		var found []object
		for _, m := range s.messages {
			if m.Channel == channel && cmp.Or(m.Thread, m.TS) == form.Get("ts") {
				found = append(found, object{"type": "message", "user": m.User, "ts": m.TS, "blocks": m.blocks})
			}
		}
		return object{"messages": found, "has_more": false}, ""
	case "chat.postMessage", "chat.update":
		return s.post(method == "chat.update", channel, form)
	}
	s.problems = append(s.problems, fmt.Errorf("the app called %s", method))
	return nil, "unknown_method"
}

func (s *Server) post(update bool, channel string, form url.Values) (_ object, refusal string) {
	m := Message{Channel: channel, Thread: form.Get("thread_ts"), User: Bot, blocks: json.RawMessage(form.Get("blocks"))}
	if err := m.read(form, update); err != nil {
		s.problems = append(s.problems, fmt.Errorf("%w: %.500s", err, form.Get("blocks")))
		return nil, "invalid_blocks"
	}
	if !update {
		m.TS = s.nextTS()
		s.messages = append(s.messages, m)
		s.announce(m)
		return object{"channel": channel, "ts": m.TS}, ""
	}
	for i, was := range s.messages {
		if was.Channel == channel && was.TS == form.Get("ts") && was.User == Bot {
			m.TS, m.Thread, m.Edits = was.TS, was.Thread, was.Edits+1
			s.messages[i] = m
			return object{"channel": channel, "ts": m.TS}, ""
		}
	}
	return nil, "message_not_found"
}

type textObject struct {
	Type, Text string
	Verbatim   bool
}

type block struct {
	Type     string
	ID       string `json:"block_id"`
	Text     textObject
	Elements []struct {
		Type, Value string
		ID          string `json:"action_id"`
		Text        textObject
		Elements    []textObject
	}
}

var ping = regexp.MustCompile(`<[@!#]`)

func within(text string, most int) bool { return text != "" && utf8.RuneCountInString(text) <= most }

// read fills in the text and the buttons. It also refuses what Slack would take, and ping or unfurl.
func (m *Message) read(form url.Values, update bool) error {
	var blocks []block
	switch err := json.Unmarshal(m.blocks, &blocks); {
	case err != nil:
		return err
	case len(blocks) == 0 || len(blocks) > 50 || !within(form.Get("text"), 4000):
		return fmt.Errorf("a message has %d blocks and %d bytes of text", len(blocks), len(form.Get("text")))
	case ping.MatchString(form.Get("text")) || form.Get("link_names") != "" || form.Get("parse") == "full":
		return fmt.Errorf("the text %q can ping", form.Get("text"))
	case !update && (form.Get("unfurl_links") != "false" || form.Get("unfurl_media") != "false"):
		return fmt.Errorf("links would unfurl in %q", form.Get("text"))
	}
	var ids []string
	for _, b := range blocks {
		ok := len(b.ID) <= 255 && !slices.Contains(ids, b.ID)
		switch ids = append(ids, b.ID); b.Type {
		case "section":
			ok = ok && b.Text.Type == "mrkdwn" && b.Text.Verbatim && within(b.Text.Text, 3000) && !ping.MatchString(b.Text.Text)
			m.Text += b.Text.Text + "\n"
		case "rich_text", "actions":
			ok = ok && len(b.Elements) > 0 && len(b.Elements) <= 25
		default:
			ok = false
		}
		for _, e := range b.Elements {
			if b.Type == "actions" {
				ok = ok && e.Type == "button" && e.Text.Type == "plain_text" && within(e.Text.Text, 75) && within(e.Value, 2000) && !slices.Contains(ids, b.ID+e.ID)
				ids, m.Buttons = append(ids, b.ID+e.ID), append(m.Buttons, Button{e.Text.Text, e.Value, e.ID, b.ID})
			}
			for _, leaf := range e.Elements {
				ok = ok && e.Type == "rich_text_preformatted" && leaf.Type == "text" && leaf.Text != ""
				m.Text += leaf.Text + "\n"
			}
		}
		if !ok {
			return fmt.Errorf("the block %q is invalid or can ping", b.ID)
		}
	}
	return nil
}

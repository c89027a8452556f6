package slackapi

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"switchboard/backend/chat"
)

// Listener is told what comes over the socket, one thing at a time.
type Listener struct {
	BotID     string
	Connected func()
	// Hear must have stored what it wants when it returns. After an error Slack gets no receipt, and sends it again.
	Hear func(chat.Heard) error
}

// Listen holds a socket open, and opens another whenever that drops. It returns when one cannot be opened.
func (c *Client) Listen(ctx context.Context, l Listener) error {
	socket := socketmode.New(c.api)
	ctx, cancel := context.WithCancel(ctx)
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		failure = socket.RunContext(ctx)
	}()
	defer func() {
		cancel()
		<-ended
	}()
	for {
		select {
		case <-ended:
			return c.explain("app", failure)
		case event := <-socket.Events:
			request := event.Request
			switch data := event.Data.(type) {
			case *slack.ConnectionErrorEvent:
				// The library would wait up to five minutes, during which nobody is heard.
				return c.explain("app", data.ErrorObj)
			case *socketmode.ErrorBadMessage:
				// An envelope that the library cannot read still wants its receipt.
				_ = json.Unmarshal(data.Message, &request)
			}
			if event.Type == socketmode.EventTypeHello {
				l.Connected()
			}
			if request == nil || request.EnvelopeID == "" {
				continue
			}
			if heard, ok := read(request.Payload, l.BotID); ok {
				if err := l.Hear(heard); err != nil {
					return err
				}
			}
			if err := socket.AckCtx(ctx, request.EnvelopeID, nil); err != nil {
				return err
			}
		}
	}
}

type payload struct {
	Type  string
	Event struct {
		Type, Subtype, User, Channel, TS, Text string
		BotID                                  string `json:"bot_id"`
		ThreadTS                               string `json:"thread_ts"`
		ChannelType                            string `json:"channel_type"`
		Edited                                 *struct{}
		Files                                  []struct{}
	}
	User      struct{ ID string }
	Container struct {
		ChannelID string `json:"channel_id"`
		ThreadTS  string `json:"thread_ts"`
	}
	Message struct {
		ThreadTS string `json:"thread_ts"`
	}
	Actions []struct {
		Value string
		TS    string `json:"action_ts"`
	}
}

// read takes a person's new message or click from an envelope. Of a message it takes the text alone, and so
// nothing that was forwarded, unfurled or attached.
func read(raw []byte, botID string) (h chat.Heard, ok bool) {
	var p payload
	if json.Unmarshal(raw, &p) != nil {
		return h, false
	}
	if p.Type == "block_actions" && len(p.Actions) == 1 {
		h.Place = chat.Place{Channel: p.Container.ChannelID, Thread: cmp.Or(p.Container.ThreadTS, p.Message.ThreadTS)}
		h.Key, h.Said = h.Channel+"/"+p.Actions[0].TS+"/"+p.User.ID, chat.Said{User: p.User.ID, Click: new(chat.Click)}
		return h, json.Unmarshal([]byte(p.Actions[0].Value), h.Said.Click) == nil && h.Thread != ""
	}
	e := p.Event
	if e.Type != "app_mention" && e.Type != "message" || e.BotID != "" || e.Edited != nil || e.TS == "" ||
		!slices.Contains([]string{"", "thread_broadcast", "file_share"}, e.Subtype) {
		return h, false
	}
	// A mention also comes as a message, under another event id.
	h.Key, h.Place = e.Channel+"/"+e.TS, chat.Place{Channel: e.Channel, Thread: cmp.Or(e.ThreadTS, e.TS)}
	h.Said = chat.Said{User: e.User, Text: e.Text, Direct: e.ChannelType == "im", Files: len(e.Files) > 0}
	before, rest, _ := strings.Cut(e.Text, "<@"+botID)
	if label, after, closed := strings.Cut(rest, ">"); closed && (label == "" || label[0] == '|') {
		h.Said.Mention, h.Said.Text = true, before+strings.TrimLeft(after, ":, ")
	}
	return h, true
}

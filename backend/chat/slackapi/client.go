// Package slackapi talks to Slack: the Web API, and events over Socket Mode. Its errors are faults that say
// whether trying again can help, and hold no token.
package slackapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"switchboard/backend/chat"
	"switchboard/backend/fault"
	"switchboard/backend/prompt"
)

// Client is one Slack app in one workspace.
type Client struct {
	api    *slack.Client
	tokens chat.Tokens
}

// New connects to nothing yet. An empty address is Slack's own.
func New(address string, tokens chat.Tokens) *Client {
	// The token is in the body, which a redirect would carry along.
	web := &http.Client{Timeout: 20 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Client{slack.New(tokens.Bot, slack.OptionAppLevelToken(tokens.App), slack.OptionAPIURL(cmp.Or(address, slack.APIURL)), slack.OptionHTTPClient(web)), tokens}
}

// Test tries both tokens, and says whose bot it is.
func (c *Client) Test(ctx context.Context) (chat.Identity, error) {
	who, err := c.api.AuthTestContext(ctx)
	if err != nil {
		return chat.Identity{}, c.explain("bot", err)
	}
	// Slack passes a token whatever its scopes, and lists them in a header. Without these two the bot would be silent.
	if listed := who.Header.Get("X-OAuth-Scopes"); listed != "" {
		for _, scope := range []string{"app_mentions:read", "chat:write"} {
			if !slices.Contains(strings.Split(strings.ReplaceAll(listed, " ", ""), ","), scope) {
				return chat.Identity{}, fault.Field("botToken", "The bot token lacks the scope %s. Give the app the manifest's scopes, and install it again.", scope)
			}
		}
	}
	_, _, err = c.api.StartSocketModeContext(ctx)
	return chat.Identity{TeamID: who.TeamID, Team: who.Team, BotID: who.UserID, BotName: who.User}, c.explain("app", err)
}

// Send posts a message, or with a ts updates that one. It returns the message's ts.
func (c *Client) Send(ctx context.Context, post chat.Post, ts string) (_ string, err error) {
	options := []slack.MsgOption{
		slack.MsgOptionText(prompt.Line(post.Summary, 200), true), slack.MsgOptionBlocks(blocks(post)...),
		slack.MsgOptionParse(false), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl(),
	}
	if ts != "" {
		_, _, _, err = c.api.UpdateMessageContext(ctx, post.Channel, ts, options...)
		return ts, c.explain("bot", err)
	}
	if post.Thread != "" {
		options = append(options, slack.MsgOptionTS(post.Thread))
	}
	_, ts, err = c.api.PostMessageContext(ctx, post.Channel, options...)
	return ts, c.explain("bot", err)
}

// Find returns the ts of a post's message if its thread has one, for when Slack's answer was lost.
func (c *Client) Find(ctx context.Context, post chat.Post, botID string) (string, error) {
	ask := &slack.GetConversationRepliesParameters{ChannelID: post.Channel, Timestamp: post.Thread}
	for {
		messages, more, next, err := c.api.GetConversationRepliesContext(ctx, ask)
		for _, m := range messages {
			if m.User == botID && len(m.Blocks.BlockSet) > 0 && m.Blocks.BlockSet[0].ID() == blockID(post, 0) {
				return m.Timestamp, nil
			}
		}
		if err != nil || !more || next == "" {
			return "", c.explain("bot", err)
		}
		ask.Cursor = next
	}
}

func blockID(post chat.Post, n int) string { return fmt.Sprint(post.Key, "#", n) }

func blocks(post chat.Post) (blocks []slack.Block) {
	for i, part := range post.Parts {
		switch id := blockID(post, i); {
		case part.Code != "":
			blocks = append(blocks, slack.NewRichTextBlock(id, &slack.RichTextPreformatted{
				Type: slack.RTEPreformatted, Elements: []slack.RichTextSectionElement{slack.NewRichTextSectionTextElement(part.Code, nil)},
			}))
		case part.Prose != "":
			// Without verbatim, Slack makes mentions of @here and of names.
			blocks = append(blocks, slack.NewSectionBlock(slack.NewTextBlockObject(slack.MarkdownType, part.Prose, false, true), nil, nil, slack.SectionBlockOptionBlockID(id)))
		default:
			var buttons []slack.BlockElement
			for n, b := range part.Buttons {
				value, _ := json.Marshal(b.Click) // strings and numbers cannot fail
				label := slack.NewTextBlockObject(slack.PlainTextType, cmp.Or(prompt.Line(b.Label, 70), "…"), false, false)
				button := slack.NewButtonBlockElement(fmt.Sprint(b.Click.Deed, n), string(value), label)
				if b.Click.Deed == chat.Allow {
					button.Style = slack.StylePrimary
				}
				buttons = append(buttons, button)
			}
			blocks = append(blocks, slack.NewActionBlock(id, buttons...))
		}
	}
	return blocks
}

// limitError is a fault that knows how long Slack wants to be left alone.
type limitError struct {
	error
	wait time.Duration
}

func (e limitError) Unwrap() error { return e.error }

// Pause says how long to wait after the nth failure in a row: as long as Slack asked, or else ever longer.
func Pause(err error, failures int) time.Duration {
	if limit, ok := errors.AsType[limitError](err); ok {
		return max(limit.wait, time.Second)
	}
	return time.Second << min(failures-1, 5)
}

// explain makes a fault of an error in a call with the "bot" or the "app" token.
func (c *Client) explain(token string, err error) error {
	if err == nil {
		return nil
	}
	if limit, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return limitError{fault.New(fault.RateLimited, "Slack asks to be left alone for %s. Try again after that.", limit.RetryAfter), limit.RetryAfter}
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	cause := prompt.Line(strings.NewReplacer(c.tokens.Bot, "[hidden]", c.tokens.App, "[hidden]").Replace(err.Error()), 200)
	if _, answered := errors.AsType[slack.SlackErrorResponse](err); !answered {
		return fault.New(fault.Offline, "Slack cannot be reached (%s). Check the network.", cause)
	}
	switch cause {
	case "ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		return fault.New(fault.Unavailable, "Slack has trouble just now (%s). Try again in a moment.", cause)
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		return &fault.Error{Kind: fault.NeedsUser, Field: token + "Token", Message: fmt.Sprintf("Slack refuses the %s token (%s). Copy it again from the app's page, and enter it.", token, cause)}
	case "missing_scope":
		way := map[string]string{"bot": "Give the app the manifest's scopes, and install it again.", "app": "Make one with connections:write."}[token]
		return fault.Field(token+"Token", "The %s token lacks a scope. %s", token, way)
	case "channel_not_found", "not_in_channel", "is_archived":
		return fault.Field("to", "The bot cannot post there (%s). Check the ID, and invite the bot to the channel.", cause)
	}
	return fault.New(fault.Invalid, "Slack refused the call (%s). Compare the app's settings with `switchboard slack manifest`.", cause)
}

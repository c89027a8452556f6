package engine

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/chat"
	"switchboard/backend/chat/slackapi"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/notify"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/secret"
	"switchboard/backend/store"
)

var errNoSlack = fault.New(fault.Conflict, "Slack is not set up. Connect it in Settings, or with `switchboard slack connect`.")

// ConnectSlack is a Slack app's two tokens. Each is itself, which goes to the keyring, or ${NAME} for a
// variable of the engine's environment.
type ConnectSlack struct {
	BotToken string `json:"botToken"`
	AppToken string `json:"appToken"`
	// Owner is a member id. It can be left out when only the tokens change.
	Owner string `json:"owner,omitzero"`
	// Address is the Web API's, if it is not https://slack.com/api/.
	Address string `json:"address,omitzero"`
}

// HearInSlack names somebody who is heard, and replaces the parts of them that are set.
type HearInSlack struct {
	ID     string      `json:"id"`
	Name   *string     `json:"name,omitzero"`
	Grants *[]op.Grant `json:"grants,omitzero"`
}

// NotifyInSlack says where notifications also go: off, owner or a channel's id.
type NotifyInSlack struct {
	To string `json:"to"`
}

// SlackManifest is the JSON that makes the Slack app.
type SlackManifest struct {
	Text string `json:"text"`
}

// SlackManifest returns the app's manifest.
func (*Engine) SlackManifest(context.Context, None) (SlackManifest, error) {
	return SlackManifest{chat.Manifest}, nil
}

// Slack says how the connection stands, and who is heard.
func (e *Engine) Slack(context.Context, None) (chat.Setup, error) {
	setup, err := e.store.Slack()
	switch {
	case setup.ID == "":
		setup.State = chat.Off
	case !e.Running():
		setup.State, setup.Problem = chat.Stopped, ""
	}
	return setup, err
}

// ConnectSlack tries the tokens and, if Slack takes both, keeps them in place of any others.
func (e *Engine) ConnectSlack(ctx context.Context, in ConnectSlack) (chat.Setup, error) {
	next := chat.Setup{ID: store.NewID(), State: chat.Connecting}
	was, err := e.store.Slack()
	tokens, wrongToken := next.Take(chat.Tokens{Bot: in.BotToken, App: in.AppToken})
	owner, wrongOwner := chat.MemberID("owner", cmp.Or(in.Owner, was.Owner))
	address, wrongAddress := chat.CleanAddress(in.Address)
	if err := cmp.Or(err, wrongToken, wrongOwner, wrongAddress); err != nil {
		return next, err
	}
	next.Address = address
	if next.Identity, err = slackapi.New(address, tokens).Test(ctx); err != nil {
		return next, err
	}
	if owner == next.BotID {
		return next, fault.Field("owner", "That member ID is the bot's. Give your own.")
	}
	if err := next.Keep(ctx, tokens); err != nil {
		return next, err
	}
	next.Withhold()
	err = e.store.Write(func(tx *store.Tx) (err error) {
		if was, err = tx.Slack(); was.TeamID == next.TeamID {
			next.Owner, next.People, next.Notify = was.Owner, was.People, was.Notify
		} else if err == nil {
			err = tx.ForgetSlack()
		}
		next.SetOwner(owner)
		return errors.Join(err, tx.SaveSlack(next))
	})
	if err != nil {
		return next, errors.Join(err, next.Forget(ctx))
	}
	if err := was.Forget(ctx); err != nil {
		e.log.Warn("Slack's earlier tokens are still in the keyring", "error", err)
	}
	return e.Slack(ctx, None{})
}

func (e *Engine) slackClient(ctx context.Context) (*slackapi.Client, error) {
	setup, err := e.store.Slack()
	if err != nil || setup.ID == "" {
		return nil, cmp.Or(err, errNoSlack)
	}
	tokens, err := setup.Tokens(ctx)
	return slackapi.New(setup.Address, tokens), err
}

// TestSlack tries the tokens that are kept. If they work, a connection that had failed is tried again.
func (e *Engine) TestSlack(ctx context.Context, _ None) (Done, error) {
	client, err := e.slackClient(ctx)
	if err != nil {
		return Done{}, err
	}
	who, err := client.Test(ctx)
	if err != nil {
		return Done{}, err
	}
	_, err = e.editSlack(ctx, func(setup *chat.Setup) error {
		if setup.State == chat.Failed {
			setup.State, setup.Problem = chat.Connecting, ""
		}
		return nil
	})
	return Done{Message: "Both tokens work, for @" + who.BotName + " in " + who.Team + "."}, err
}

// DisconnectSlack forgets the tokens, the people and the threads. Sessions go on.
func (e *Engine) DisconnectSlack(ctx context.Context, _ None) (Done, error) {
	was, err := e.store.Slack()
	if err != nil || was.ID == "" {
		return Done{}, cmp.Or(err, errNoSlack)
	}
	if err := e.store.Write((*store.Tx).ForgetSlack); err != nil {
		return Done{}, err
	}
	if was.Forget(ctx) != nil {
		return Done{Message: "Slack is disconnected, but the keyring cannot be used and may still hold the tokens. Revoke them on the app's page."}, nil //nolint:nilerr // it is disconnected
	}
	return Done{Message: "Slack is disconnected."}, nil
}

func (e *Engine) editSlack(ctx context.Context, edit func(*chat.Setup) error) (chat.Setup, error) {
	err := e.store.Write(func(tx *store.Tx) error {
		setup, err := tx.Slack()
		if err != nil || setup.ID == "" {
			return cmp.Or(err, errNoSlack)
		}
		if err := edit(&setup); err != nil {
			return err
		}
		// Grants are among what the topic covers.
		tx.Touch(feed.Config, "")
		return tx.SaveSlack(setup)
	})
	if err != nil {
		return chat.Setup{}, err
	}
	return e.Slack(ctx, None{})
}

// HearInSlack adds somebody to those who are heard, or changes them.
func (e *Engine) HearInSlack(ctx context.Context, in HearInSlack) (chat.Setup, error) {
	return e.editSlack(ctx, func(setup *chat.Setup) error {
		id, err := chat.MemberID("id", in.ID)
		p, _ := setup.Person(id)
		p.Name, p.Grants = prompt.Line(*cmp.Or(in.Name, &p.Name), 80), *cmp.Or(in.Grants, &p.Grants)
		for _, grant := range p.Grants {
			if !slices.Contains(op.Chat.Grants(), grant) {
				return fault.Field("grants", "%q cannot be given in Slack. Use read, propose, session:write, session:answer, config:write or repo:write.", grant)
			}
		}
		setup.Put(p)
		return err
	})
}

// IgnoreInSlack stops hearing somebody.
func (e *Engine) IgnoreInSlack(ctx context.Context, in Ref) (chat.Setup, error) {
	return e.editSlack(ctx, func(setup *chat.Setup) error {
		id, err := chat.MemberID("id", in.ID)
		switch _, heard := setup.Person(id); {
		case err != nil:
			return err
		case !heard:
			return fault.New(fault.NotFound, "%s is not among those who are heard. `switchboard slack show` lists them.", id)
		case id == setup.Owner:
			return fault.New(fault.Conflict, "The owner is always heard. Connect again with another owner, or disconnect Slack.")
		}
		setup.Remove(id)
		return nil
	})
}

// NotifyInSlack sets where notifications also go. It says so there first, which shows that it can.
func (e *Engine) NotifyInSlack(ctx context.Context, in NotifyInSlack) (chat.Setup, error) {
	setup, err := e.store.Slack()
	to, wrong := setup.Destination(in.To)
	if err = cmp.Or(err, wrong); err == nil && to != "" {
		var client *slackapi.Client
		if client, err = e.slackClient(ctx); err == nil {
			_, err = client.Send(ctx, noticePost(to, "Switchboard's notifications come here from now on."), "")
		}
	}
	if err != nil {
		return setup, err
	}
	return e.editSlack(ctx, func(setup *chat.Setup) error {
		setup.Notify = to
		return nil
	})
}

func noticePost(to, text string) chat.Post {
	return chat.Post{Key: "notice/" + store.NewID(), Place: chat.Place{Channel: to}, Summary: text, Parts: chat.Paginate(chat.Prose(text))[0]}
}

// notifySlack reports whether the notices are on their way to Slack. Their bodies stay here, since one can quote a command's output.
func (e *Engine) notifySlack(notices []notify.Notice) (bool, error) {
	setup, err := e.store.Slack()
	if err != nil || setup.Notify == "" {
		return false, err
	}
	var titles []string
	hide := secret.Redactor(os.Environ())
	for _, n := range notices {
		titles = append(titles, cmp.Or(prompt.Line(hide(n.Title), 200), string(n.Kind)))
	}
	return true, e.store.Write(func(tx *store.Tx) error { return tx.WantPost(noticePost(setup.Notify, strings.Join(titles, "\n")), 0) })
}

// chatGrants lists what a person in Slack was given, in Settings and in config.yaml.
func (e *Engine) chatGrants(who principal.Principal) ([]op.Grant, error) {
	setup, err := e.store.Slack()
	p, _ := setup.Person(strings.TrimPrefix(string(who), "slack:"))
	return op.Among(slices.Concat(p.Grants, e.configuredGrants(who)), op.Chat.Grants()), err
}

// WithholdSlackTokens keeps the tokens' variables from every process that is started after it.
func (e *Engine) WithholdSlackTokens() error {
	setup, err := e.store.Slack()
	setup.Withhold()
	return err
}

// Parts gives a transport with records of its own what it needs to keep them.
func (e *Engine) Parts() (*store.Store, clockwork.Clock, *slog.Logger) {
	return e.store, e.clock, e.log
}

type alongsideKey struct{}

// Alongside returns a context in which a start or a follow-up also runs note, in the same write. No crash can
// then part the work from the caller's record that it was asked for.
func Alongside(ctx context.Context, note func(tx *store.Tx, sessionID string) error) context.Context {
	return context.WithValue(ctx, alongsideKey{}, note)
}

func alongside(ctx context.Context, tx *store.Tx, sessionID string) error {
	if note, ok := ctx.Value(alongsideKey{}).(func(*store.Tx, string) error); ok {
		return note(tx, sessionID)
	}
	return nil
}

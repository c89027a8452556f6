// Package slack is the chat transport. What people say is stored before Slack gets its receipt, and is then
// done as them, once. What Switchboard says is worked out from the sessions, and goes through the outbox.
package slack

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jonboulle/clockwork"
	"golang.org/x/sync/errgroup"

	"switchboard/backend/chat"
	"switchboard/backend/chat/slackapi"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/outbox"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Commands is the command line's tree, which imports this package's host and so is handed in.
type Commands interface {
	// Read returns the command line that words are, or false if they are a sentence.
	Read(words []string) ([]string, bool)
	// Run runs a command line for the principal in ctx, and returns what it printed. The session is the thread's, if it has one.
	Run(ctx context.Context, caller op.Caller, channel, sessionID string, args []string) string
	// Show returns all that an answer to a request would cover.
	Show(session.Request) string
}

// bridge is one pair of tokens at work.
type bridge struct {
	store    *store.Store
	clock    clockwork.Clock
	log      *slog.Logger
	caller   op.Caller
	commands Commands
	data     home.Dir
	// id and botID are those of the setup that it was made for.
	id, botID string
	client    *slackapi.Client
	// heard receives when the inbox has something new.
	heard chan struct{}
	// refused receives why Slack no longer takes the bot token.
	refused chan error
}

// Serve keeps Slack connected for as long as it is set up, until ctx ends. Until then it only waits on the feed.
func Serve(ctx context.Context, data home.Dir, e *engine.Engine, caller op.Caller, commands Commands) {
	records, clock, log := e.Parts()
	changes := records.Feed.Subscribe(feed.Slack)
	defer changes.Close()
	for ctx.Err() == nil {
		changes.Take()
		setup, err := records.Slack()
		if err == nil && setup.ID == "" {
			select {
			case <-changes.Ready():
			case <-ctx.Done():
			}
			continue
		}
		b := &bridge{store: records, clock: clock, log: log, caller: caller, commands: commands, data: data, id: setup.ID, botID: setup.BotID}
		b.heard, b.refused = make(chan struct{}, 1), make(chan error, 1)
		if err == nil {
			err = b.serve(ctx, setup)
		}
		if ctx.Err() != nil || errors.Is(err, errReplaced) {
			continue
		}
		// A locked keyring asks for its password at each try, so what needs the user is tried seldom.
		state, wait := chat.Connecting, 10*time.Second
		if needsUser(err) {
			state, wait = chat.Failed, 15*time.Minute
		}
		noted := b.note(state, err)
		changes.Take()
		// New tokens, or a test that passed, may have come before the Take. Either has changed the record.
		if now, err := records.Slack(); err != nil || now.ID == setup.ID && (now.State == state || !noted) {
			changes.Wait(ctx, clock, wait)
		}
	}
}

var errReplaced = errors.New("the tokens were replaced or removed")

func needsUser(err error) bool { return fault.Is(err, fault.NeedsUser, fault.Invalid) }

func (b *bridge) serve(ctx context.Context, setup chat.Setup) error {
	b.note(chat.Connecting, nil)
	tokens, err := setup.Tokens(ctx)
	if err != nil {
		return err
	}
	b.client = slackapi.New(setup.Address, tokens)
	posts := outbox.Worker[chat.Post]{
		Store: b.store, Clock: b.clock, Log: b.log, Deliver: b.deliver,
		// deliver waits out whatever can pass, to keep the order.
		Retry: func(err error, _ int) (time.Duration, bool) { return time.Minute, !fault.Is(err, fault.Invalid) },
	}
	parts, ctx := errgroup.WithContext(ctx)
	for _, part := range []func(context.Context) error{b.untilReplaced, b.untilRefused, b.listen, b.handleInbox, b.mirror, posts.Serve} {
		parts.Go(func() error { return part(ctx) })
	}
	return parts.Wait()
}

func (b *bridge) untilReplaced(ctx context.Context) error {
	changes := b.store.Feed.Subscribe(feed.Slack)
	defer changes.Close()
	for {
		if _, err := changes.Next(ctx); err != nil {
			return err
		}
		if setup, err := b.store.Slack(); err == nil && setup.ID != b.id {
			return errReplaced
		}
	}
}

// untilRefused ends the connection once nothing can be posted, so that no work starts which could not be reported.
func (b *bridge) untilRefused(ctx context.Context) error {
	select {
	case err := <-b.refused:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// note stores how the connection stands, and reports whether it could. It logs a problem once.
func (b *bridge) note(state chat.State, cause error) bool {
	var problem string
	if cause != nil {
		problem = fault.From(cause).Message
	}
	err := b.store.Jot(func(tx *store.Tx) error {
		setup, err := tx.Slack()
		if err != nil || setup.ID == "" || setup.ID != b.id || setup.State == state && setup.Problem == problem {
			return err
		}
		if setup.State, setup.Problem = state, problem; cause != nil {
			b.log.Warn("Slack is not connected", "error", problem)
		}
		return tx.SaveSlack(setup)
	})
	if err != nil {
		b.log.Error("cannot store the state of the connection to Slack", "error", err)
	}
	return err == nil
}

func (b *bridge) listen(ctx context.Context) error {
	for failures := 1; ; failures++ {
		err := b.client.Listen(ctx, slackapi.Listener{BotID: b.botID, Hear: b.hear, Connected: func() {
			failures = 1
			b.note(chat.Connected, nil)
		}})
		if ctx.Err() != nil || needsUser(err) {
			return err
		}
		b.note(chat.Connecting, err)
		if err := b.sleep(ctx, slackapi.Pause(err, failures)); err != nil {
			return err
		}
	}
}

func (b *bridge) sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-b.clock.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// deliver makes a message what its post says. It gives up only on what Slack refuses for good.
func (b *bridge) deliver(ctx context.Context, posts []chat.Post) error {
	post := posts[0]
	known, err := b.store.Posted(post.Key)
	if err != nil {
		return err
	}
	note := func(ts string) error {
		return b.store.Jot(func(tx *store.Tx) error { return tx.NotePost(post.Key, ts) })
	}
	if !known.Tried {
		if err := note(""); err != nil {
			return err
		}
	}
	for failures, unsure := 1, known.Tried; ; failures++ {
		var ts string
		if err = nil; unsure && known.TS == "" && post.Thread != "" {
			known.TS, err = b.client.Find(ctx, post, b.botID)
		}
		if err == nil || fault.Is(err, fault.Invalid) {
			ts, err = b.client.Send(ctx, post, known.TS)
			unsure = !fault.Is(err, fault.RateLimited)
		}
		switch {
		case err == nil:
			return note(ts)
		case fault.Is(err, fault.Invalid):
			return err
		case fault.Is(err, fault.NeedsUser):
			// The post stays in the outbox, since the worker takes this for quitting.
			b.refused <- err
			<-ctx.Done()
			return ctx.Err()
		}
		if err := b.sleep(ctx, slackapi.Pause(err, failures)); err != nil {
			return err
		}
	}
}

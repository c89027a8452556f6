package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/store"
)

const (
	// lanes is how many threads are dealt with at once.
	lanes = 8
	// stale is the age past which a message that waited out a downtime is no longer acted on.
	stale = 24 * time.Hour
	// commandLimit ends a command that hangs, such as a repository's tests.
	commandLimit = time.Hour
)

// hear stores what is meant for Switchboard, from somebody who is heard. Of anything else it keeps nothing.
func (b *bridge) hear(h chat.Heard) error {
	setup, err := b.store.Slack()
	if _, named := setup.Person(h.Said.User); err != nil || !named {
		return err
	}
	if !h.Said.Mention && !h.Said.Direct && h.Said.Click == nil {
		// In this order, since a message leaves the inbox only once its thread is stored.
		open, err := b.store.Unhandled()
		t, unread := b.store.Thread(h.Place)
		ours := t.CreatedAt != 0 || slices.ContainsFunc(open, func(other chat.Heard) bool { return other.Place == h.Place })
		// A reply that begins with somebody else's name is for them.
		if err := cmp.Or(err, unread); err != nil || !ours || strings.HasPrefix(h.Said.Text, "<@") {
			return err
		}
	}
	if err := b.store.Write(func(tx *store.Tx) error { return tx.Hear(h) }); err != nil {
		return err
	}
	select {
	case b.heard <- struct{}{}:
	default:
	}
	return nil
}

// handleInbox deals with each thread's messages in order. A slow command holds up only its own thread.
func (b *bridge) handleInbox(ctx context.Context) error {
	type outcome struct {
		at  chat.Place
		err error
	}
	busy, ended := map[chat.Place]bool{}, make(chan outcome, lanes)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for {
		open, err := b.store.Unhandled()
		if err != nil {
			return err
		}
		for _, h := range open {
			if !busy[h.Place] && len(busy) < lanes {
				busy[h.Place] = true
				running.Go(func() { ended <- outcome{h.Place, b.handle(ctx, h)} })
			}
		}
		select {
		case <-b.heard:
		case one := <-ended:
			if delete(busy, one.at); one.err != nil {
				return one.err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// turn is the handling of one message or click.
type turn struct {
	*bridge
	chat.Heard
	thread chat.Thread
	shown  veil
	reply  []chat.Part
}

// handle does what was asked, as the person who asked. A refusal is its reply, and only the store's failure is its error.
func (b *bridge) handle(ctx context.Context, h chat.Heard) error {
	setup, err := b.store.Slack()
	thread, unread := b.store.Thread(h.Place)
	shown, unlisted := b.veil(b.store.Queries)
	if err := cmp.Or(err, unread, unlisted); err != nil {
		return err
	}
	t := &turn{bridge: b, Heard: h, thread: thread, shown: shown}
	asked, cancel := context.WithTimeout(engine.Alongside(op.Via(principal.With(ctx, principal.Slack(h.Said.User)), op.Chat), t.took), commandLimit)
	defer cancel()
	switch _, named := setup.Person(h.Said.User); {
	case !named:
	case h.Stage == chat.Begun:
		t.say("Switchboard stopped while it ran this command, and has not run it again. Check whether it took effect.")
	case b.clock.Since(h.CreatedAt.Time()) > stale:
		t.say("Switchboard stopped before it got to this, more than a day ago. Send it again if you still want it.")
	case h.Said.Click != nil:
		err = t.click(asked, *h.Said.Click)
	default:
		err = t.message(asked)
	}
	if ctx.Err() != nil && (err != nil || t.Stage == chat.Begun) {
		return ctx.Err()
	}
	if err != nil {
		t.say(fault.From(err).Message)
	}
	return b.store.Jot(func(tx *store.Tx) error {
		if t.Awaits != "" {
			tx.Touch(feed.Residents, t.Awaits) // it may have settled already
		}
		return errors.Join(tx.FinishHeard(h.Key, t.Awaits), want(tx, chat.Post{Key: "reply/" + h.Key, Place: h.Place, Summary: "A reply from Switchboard", Parts: t.reply}))
	})
}

func (t *turn) say(text string) { t.reply = append(t.reply, chat.Prose(t.shown.publishable(text))...) }

// took is part of the write that starts a session or sends to one. The first session started in a thread is the thread's.
func (t *turn) took(tx *store.Tx, sessionID string) error {
	thread, err := tx.Thread(t.Place)
	s, unread := tx.Session(sessionID)
	if err = errors.Join(err, unread); err == nil && thread.SessionID == "" && s.CreatedAt == tx.Now {
		thread.SessionID, thread.Pending = sessionID, chat.Pending{}
		err = tx.SaveThread(thread)
	}
	return errors.Join(err, tx.FinishHeard(t.Key, ""))
}

// want wishes for as many messages as a post's parts take.
func want(tx *store.Tx, post chat.Post) (err error) {
	key := post.Key
	for i, parts := range chat.Paginate(post.Parts) {
		post.Key, post.Parts = fmt.Sprint(key, "/", i), parts
		err = errors.Join(err, tx.WantPost(post, 0))
	}
	return err
}

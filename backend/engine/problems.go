package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/config"
	"switchboard/backend/feed"
	"switchboard/backend/notify"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/ci"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// tellOfFailures lets each session hear of the failures that were attached to it.
func (e *Engine) tellOfFailures(ctx context.Context) error {
	changes := e.store.Feed.Subscribe(feed.Events, feed.Changes, feed.Sessions)
	defer changes.Close()
	for ctx.Err() == nil {
		changes.Take()
		untold, err := e.store.UntoldFailures()
		for i := 0; err == nil && i < len(untold); i++ {
			err = e.tellOfFailure(ctx, untold[i])
		}
		if err != nil {
			return err
		}
		changes.Wait(ctx, e.clock, time.Hour)
	}
	return nil
}

// tellOfFailure always notes a failure in the conversation. The agent is told only while it works, and only of a
// workflow that is new to it or has passed in between, since more of the same would cost money and say nothing.
func (e *Engine) tellOfFailure(ctx context.Context, failure trigger.Event) error {
	told, err := e.failureNews(ctx, failure)
	if err != nil {
		return err
	}
	return e.store.Write(func(tx *store.Tx) error {
		s, err := tx.AnySession(failure.SessionID)
		if err != nil {
			return err
		}
		note := fmt.Sprintf("%s (%s), which counts as the same problem.", failure.Title, failure.Label)
		if told != "" && s.State.Active() && s.Progress == nil {
			return errors.Join(tx.Tell(s.ID, note, told), tx.Told(failure))
		}
		if s.State == session.Finished {
			err = tx.Want("attached/"+s.ID, notify.Notice{Kind: config.NoticeFinished, Session: s.ID, Title: "CI still fails", Body: failure.Title + ". “" + s.Title + "” has finished, and waits for your review."})
		}
		return errors.Join(err, tx.Say(s.ID, session.MessageNotice, note), tx.Told(failure))
	})
}

func (e *Engine) failureNews(ctx context.Context, failure trigger.Event) (string, error) {
	known, err := e.store.KnownFailures(failure)
	repeats := slices.ContainsFunc(known, func(k trigger.Event) bool { return !ci.PassedBetween(k.Found, failure.Found) })
	if err != nil || repeats || !failure.SessionState.Active() {
		return "", err
	}
	t, err := e.store.Trigger(failure.TriggerID)
	if err != nil || t.Filter.CI == nil {
		return "", nil //nolint:nilerr // the trigger is gone or watches something else, so the note has to do
	}
	p, err := e.store.ProjectOf(t)
	if err != nil {
		return "", err
	}
	// Without its log, the failure is still worth naming.
	found, _ := e.sources[source.KindCI].Context(ctx, source.About{Repo: trigger.RepoOf(p.Source(), failure.Found), Filter: t.Filter, Event: failure.Found})
	text := prompt.Fill("The workflow {{event.workflow}} has also failed, on commit {{event.commit}}. Treat it as part of your task.", failure.Found.Fields)
	return prompt.WithContext(text, &found), ctx.Err()
}

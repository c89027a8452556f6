package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/notify"
	"switchboard/backend/session"
)

const (
	// burst is how long a notice waits for others of its kind.
	burst = time.Second
	// viewLasts bounds how long a window that died without a word keeps a session silent.
	viewLasts = 30 * time.Minute
)

type view struct {
	sessionID string
	since     time.Time
}

// Viewing names the session that is in view in a focused window, or none.
type Viewing struct {
	Session string `json:"session"`
}

// Viewing notes what the user is looking at.
func (e *Engine) Viewing(_ context.Context, in Viewing) (None, error) {
	e.viewing.Store(&view{in.Session, e.clock.Now().Round(0)})
	return None{}, nil
}

// notify shows the notices that are still news, one for each kind.
func (e *Engine) notify(ctx context.Context, notices []notify.Notice) error {
	settings, err := e.store.Settings()
	if err != nil {
		return err
	}
	for _, kind := range config.NoticeKind("").Values() {
		news := slices.DeleteFunc(slices.Clone(notices), func(n notify.Notice) bool { return n.Kind != kind || !e.isNews(n) })
		// After a sleep, a notice and its reminder come due together.
		news = slices.DeleteFunc(slices.Clone(news), func(n notify.Notice) bool {
			return n.Reminder && slices.ContainsFunc(news, func(first notify.Notice) bool { return !first.Reminder && first.Session == n.Session })
		})
		if loudness := settings.Loudness(kind); len(news) > 0 && loudness != config.Off {
			merged := notify.Merge(news)
			merged.Sound = loudness == config.Sound
			// A machine with no desktop must not send Slack the same news at every retry.
			inSlack, failed := e.notifySlack(news)
			if unshown := e.options.Notify(ctx, merged); !inSlack {
				failed = errors.Join(failed, unshown)
			}
			err = errors.Join(err, failed)
		}
	}
	return err
}

func (e *Engine) isNews(n notify.Notice) bool {
	if n.Session == "" {
		return true
	}
	if v := e.viewing.Load(); v != nil && v.sessionID == n.Session && e.clock.Since(v.since) < viewLasts {
		return false
	}
	s, err := e.store.Session(n.Session)
	return err == nil && (n.Kind != config.NoticeNeedsYou || s.State == session.NeedsYou)
}

// TestNotification names the kind of notice to try. It is needs-you when empty.
type TestNotification struct {
	Kind config.NoticeKind `json:"kind,omitzero"`
}

// TestNotification shows a notification now, with the sound that its kind has.
func (e *Engine) TestNotification(ctx context.Context, in TestNotification) (Done, error) {
	kind := cmp.Or(in.Kind, config.NoticeNeedsYou)
	if !slices.Contains(kind.Values(), kind) {
		return Done{}, fault.Field("kind", "There is no notification %q. Use started, needs-you, finished, failed or trouble.", kind)
	}
	settings, err := e.store.Settings()
	if err != nil {
		return Done{}, err
	}
	test := notify.Notice{Kind: kind, Title: "Switchboard can reach you", Body: "This is how a notification looks.", Sound: settings.Loudness(kind) == config.Sound}
	if err := e.options.Notify(ctx, test); err != nil {
		return Done{}, fault.New(fault.NeedsUser, "The system did not take the notification (%v). Check that a notification service runs and that Switchboard may use it.", err)
	}
	return Done{Message: "Sent. If you saw nothing, check the system's Do Not Disturb and its settings for Switchboard."}, nil
}

package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	// offlineRetry is how soon an unreachable host is tried again.
	offlineRetry = 10 * time.Second
	// usageRetry is how long a usage limit holds when the program gives no reset time.
	usageRetry = 10 * time.Minute
	// mostSetbacks is how often a start may meet a passing failure before it fails.
	mostSetbacks = 8
)

// holdFor returns the hold that a failure calls for, or nothing if it is the session's own.
func (r *run) holdFor(ctx context.Context, failure *agent.Failure) (*hold.Hold, error) {
	if failure == nil {
		return nil, nil
	}
	profile := r.choices.Profile
	who := "Claude"
	if profile != "" {
		who = fmt.Sprintf("Claude (%s)", profile)
	}
	switch failure.Cause {
	case agent.CauseSignedOut:
		return &hold.Hold{Kind: hold.SignIn, Scope: profile, Summary: who + " is signed out",
			Message: failure.Message + "\n\nOnce signed in, choose Try again or run `switchboard queue retry`."}, nil
	case agent.CauseUsageLimit:
		until := failure.ResetsAt
		if !until.After(r.Clock.Now()) {
			until = r.Clock.Now().Add(usageRetry)
		}
		return &hold.Hold{Kind: hold.Usage, Scope: profile, Until: stamp.Of(until), Message: failure.Message,
			Summary: "usage limit until " + clockTime(until, r.Clock.Now())}, nil
	case agent.CauseUnreachable:
		host, err := r.host()
		if err != nil {
			return nil, err
		}
		// The model's silence is ours to wait out if we slept through it, or cannot reach GitHub either.
		if r.slept || (host != "" && fault.Is(r.GitHub.Client(host).Ping(ctx), fault.Offline)) {
			return r.offline(host, "offline", "This computer seems to be offline."), nil
		}
	default:
	}
	return nil, nil
}

func clockTime(t, now time.Time) string {
	if t.Sub(now) > 20*time.Hour {
		return t.Local().Format("Mon 15:04")
	}
	return t.Local().Format("15:04")
}

func (r *run) host() (string, error) {
	s, err := r.Store.AnySession(r.id)
	if err != nil {
		return "", err
	}
	p, err := r.Store.Project(s.ProjectID)
	return p.Host, err
}

func (r *run) offline(host, summary, cause string) *hold.Hold {
	until := stamp.Of(r.Clock.Now().Add(offlineRetry))
	if host != "" {
		until = max(until, stamp.Of(r.GitHub.Client(host).PausedUntil()))
	}
	return &hold.Hold{Kind: hold.Offline, Scope: host, Summary: summary, Until: until, Message: cause + "\n\nThe queue goes on by itself."}
}

// holdSession puts a session back in the queue. What it asked dies with its process, and is asked again.
func holdSession(tx *store.Tx, s session.Session, h hold.Hold) error {
	s.Apply(session.Hold, h.Summary)
	return errors.Join(tx.SaveSession(s), tx.WithdrawRequests(s.ID), dispatch.Hold(tx, h))
}

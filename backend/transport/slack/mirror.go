package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

const (
	// cardGap keeps several working sessions within Slack's 50 updates a minute.
	cardGap = 10 * time.Second
	// remembered is how long a message's key is kept, which is far longer than Slack repeats it for.
	remembered = 30 * 24 * time.Hour
)

// mirror keeps each thread as its session is. It rereads both, so a restart and a change take the same path.
func (b *bridge) mirror(ctx context.Context) error {
	changes := b.store.Feed.Subscribe(feed.Sessions, feed.Residents, feed.Projects)
	defer changes.Close()
	var pruned time.Time
	for {
		batch, err := changes.Next(ctx)
		if err == nil && b.clock.Since(pruned) > stale {
			pruned = b.clock.Now()
			err = b.store.Jot(func(tx *store.Tx) error { return tx.PruneSlack(tx.Now.Add(-remembered)) })
		}
		if err == nil && op.Touches(batch, feed.Residents, feed.Projects) {
			err = b.reportRepos(ctx)
		}
		if err != nil {
			return err
		}
		places, err := b.changed(batch)
		for _, at := range places {
			err = errors.Join(err, b.store.Jot(func(tx *store.Tx) error { return b.reflect(tx, at) }))
		}
		if err != nil {
			return err
		}
	}
}

func (b *bridge) changed(batch feed.Batch) (places []chat.Place, err error) {
	if batch.Reset || slices.Contains(batch.Changes, feed.Change{Topic: feed.Sessions}) {
		return b.store.UnsettledThreads()
	}
	for _, change := range batch.Changes {
		if change.Topic == feed.Sessions {
			more, unread := b.store.ThreadsOf(change.ID)
			places, err = append(places, more...), errors.Join(err, unread)
		}
	}
	return places, err
}

// reflect wishes for a thread's card, answers and requests.
func (b *bridge) reflect(tx *store.Tx, at chat.Place) error {
	t, err := tx.Thread(at)
	if err != nil || t.SessionID == "" {
		return err
	}
	s, err := tx.Session(t.SessionID)
	if fault.Is(err, fault.NotFound) {
		s, err = session.Session{ID: t.SessionID, State: session.Stopped, Title: "This session was deleted", ActiveAt: tx.Now}, nil
	}
	waiting, unread := tx.WaitingRequests(s.ID)
	v, unlisted := b.veil(tx.Queries)
	if err := errors.Join(err, unread, unlisted); err != nil {
		return err
	}
	// A resident's binding names the repository itself.
	where := s.Binding
	if where == "" && s.ProjectID != "" {
		p, err := tx.Project(s.ProjectID)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
		where = cmp.Or(p.Repo, p.Name)
	}
	gap := time.Duration(0)
	if s.State == session.Working {
		gap = cardGap
	}
	if err := errors.Join(tx.WantPost(card(v, t, s, where), gap), tell(tx, v, &t, s)); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(t.Shown)) {
		r, err := tx.Request(id)
		if err == nil && r.State == session.RequestWaiting {
			continue
		}
		if delete(t.Shown, id); err == nil {
			err = tx.WantPost(b.request(v, t, r), 0)
		}
		if err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
	}
	for _, r := range waiting {
		if _, shown := t.Shown[r.ID]; !shown {
			t.Shown[r.ID] = nil
		}
		err = errors.Join(err, tx.WantPost(b.request(v, t, r), 0))
	}
	if t.SettledAt = s.ActiveAt; s.State.Live() {
		t.SettledAt = 0
	}
	return errors.Join(err, tx.SaveThread(t))
}

// tell posts each turn's last words and each failure, from where the thread was left. What the agent says on its
// way to a call is not an answer, and what tools give back is never posted.
func tell(tx *store.Tx, v veil, t *chat.Thread, s session.Session) (err error) {
	var last *session.Message
	post := func(m session.Message, summary string, parts []chat.Part) {
		err = errors.Join(err, want(tx, chat.Post{Key: fmt.Sprint("said/", t.Channel, "/", t.Thread, "/", m.Seq), Place: t.Place, Summary: summary, Parts: parts}))
	}
	answer := func() {
		if last != nil {
			text := v.publishable(last.Text)
			post(*last, text, chat.Markdown(text))
		}
		last = nil
	}
	seen := t.Told
	for more := true; more; {
		page, unread := tx.Messages(s.ID, store.Window{After: cmp.Or(seen, store.FromStart)})
		if more = page.More; unread != nil {
			return unread
		}
		for _, m := range page.Messages {
			if last != nil && last.Streaming && s.State.Live() {
				more = false
				break
			}
			switch seen = m.Seq; {
			case m.Parent != "":
			case m.Kind == session.MessageText:
				last = &m
			case m.Kind == session.MessageCall:
				last = nil
			case m.Kind == session.MessageUser:
				answer()
			case m.Kind == session.MessageError:
				last = nil
				text := "It failed. " + v.cause(m.Text) + " Mention me with `session show` for more. Any other reply lets it try again."
				post(m, text, chat.Prose(text))
			}
		}
	}
	if !s.State.Live() {
		answer()
	}
	if t.Told = seen; last != nil {
		t.Told = last.Seq - 1
	}
	return err
}

func warming(r engine.Onboarded) bool { return r.Busy || r.State == resident.RepoOnboarding }

// settled is what a repository is once it is no longer warming.
func settled(r engine.Onboarded) string {
	if r.WarmResidents == 0 {
		return "ready"
	}
	return "warm"
}

// reportRepos gives `repo onboard` its second reply.
func (b *bridge) reportRepos(ctx context.Context) error {
	owed, err := b.store.AwaitingRepos()
	if len(owed) == 0 {
		return err
	}
	v, err := b.veil(b.store.Queries)
	if err != nil {
		return err
	}
	for _, h := range owed {
		r, unread := api.GetRepo.Call(principal.With(ctx, principal.User), b.caller, engine.RepoRef{Repo: h.Awaits})
		state := map[resident.RepoState]string{resident.RepoFailed: "has failed", resident.RepoOnboarding: "is not " + settled(r) + " yet", resident.RepoCold: "is ready, without a resident"}[r.State]
		text, key, awaits := fmt.Sprintf("%s %s. %s", r.Repo, cmp.Or(state, "is "+string(r.State)), r.Reason), "settled/", ""
		switch {
		case fault.Is(unread, fault.NotFound):
			text = "The repository was offboarded before it was ready."
		case unread != nil:
			return unread
		case r.Busy:
			continue
		case warming(r):
			// It waits for the user's approval, which can take days.
			key, awaits = "waits/", h.Awaits
		}
		text = v.publishable(text)
		err = errors.Join(err, b.store.Jot(func(tx *store.Tx) error {
			return errors.Join(tx.FinishHeard(h.Key, awaits), want(tx, chat.Post{Key: key + h.Key, Place: h.Place, Summary: text, Parts: chat.Prose(text)}))
		}))
	}
	return err
}

package followup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/engine/keeper"
	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/ci"
	"switchboard/backend/source/issues"
	"switchboard/backend/store"
)

// pull is what is remembered of a pull request between looks. All of it may be lost in a restart.
type pull struct {
	store.Followed
	client  *github.Client
	status  github.Kept[github.PullStatus]
	checks  ci.Checks
	reviews *issues.Reviews

	lookedAt time.Time
	// requests is how many the last look took, and failure its error. streak counts those in a row.
	requests int
	failure  error
	streak   int
}

func newPull(key store.Followed, client *github.Client) *pull {
	reviews := issues.NewReviews(client, key.Repo, key.Number)
	return &pull{Followed: key, client: client, reviews: reviews, checks: ci.Checks{Client: client, Repo: key.Repo, Trusted: reviews.Trusted}}
}

// causes are the reasons for a round.
type causes struct {
	// failedOn is the head commit, if checks have failed on it.
	failedOn string
	requests []issues.ChangeRequest
}

func checksKey(commit string) string { return "checks/" + commit }

func reviewKey(r issues.ChangeRequest) string { return fmt.Sprint("reviews/", r.ID) }

func (c causes) keys() (keys []string) {
	if c.failedOn != "" {
		keys = append(keys, checksKey(c.failedOn))
	}
	for _, request := range c.requests {
		keys = append(keys, reviewKey(request))
	}
	return keys
}

// bearOut reports whether every cause of a round is among these.
func (c causes) bearOut(round store.Round) bool {
	return !slices.ContainsFunc(round.Causes, func(key string) bool { return !slices.Contains(c.keys(), key) })
}

// without leaves out what a round has already answered.
func (c causes) without(rounds []store.Round) causes {
	for _, round := range rounds {
		if slices.Contains(round.Causes, checksKey(c.failedOn)) {
			c.failedOn = ""
		}
		c.requests = slices.DeleteFunc(slices.Clone(c.requests), func(r issues.ChangeRequest) bool { return slices.Contains(round.Causes, reviewKey(r)) })
	}
	return c
}

// String is such as "checks failed on 9f31c2a and @teammate asked for changes".
func (c causes) String() string {
	var parts, logins []string
	if c.failedOn != "" {
		parts = append(parts, fmt.Sprintf("checks failed on %.7s", c.failedOn))
	}
	for _, request := range c.requests {
		if login := "@" + request.Login; !slices.Contains(logins, login) {
			logins = append(logins, login)
		}
	}
	if len(logins) > 0 {
		parts = append(parts, english.WordSeries(logins, "and")+" asked for changes")
	}
	return strings.Join(parts, " and ")
}

// look reads a pull request and does what it calls for.
func (f *Follower) look(ctx context.Context, p *pull) error {
	// Read first: only what GitHub says after a session's end can tell what its work has left to do.
	s, err := f.Store.AnySession(p.SessionID)
	if err != nil {
		return err
	}
	rounds, err := f.Store.Rounds(s.ID)
	if err != nil {
		return err
	}
	if err := p.refresh(ctx); err != nil {
		return err
	}
	queued := slices.IndexFunc(rounds, func(r store.Round) bool { return r.AdmittedAt == 0 && s.State == session.Queued })
	if end := keeper.EndOf(p.status.Value); end != "" {
		if queued >= 0 {
			if err := f.callOff(rounds[queued], ended(end)); err != nil {
				return err
			}
		}
		return f.Store.Write(func(tx *store.Tx) error { return finish(tx, p.Followed, end) })
	}
	if !resting(s) && queued < 0 {
		return nil
	}
	standing, err := p.causes(ctx)
	if err != nil {
		return err
	}
	if queued < 0 {
		return f.answer(ctx, p, s, standing.without(rounds))
	}
	if !standing.bearOut(rounds[queued]) {
		return f.callOff(rounds[queued], movedOn)
	}
	return nil
}

func (p *pull) refresh(ctx context.Context) error {
	return p.status.Refresh(ctx, p.client, github.PullPath(p.Repo, p.Number))
}

func (p *pull) causes(ctx context.Context) (c causes, err error) {
	p.requests += 1 + p.reviews.Pages()
	failed, err := p.checks.Look(ctx, p.status.Value)
	if err != nil {
		return c, err
	}
	if failed {
		c.failedOn = p.status.Value.Head.Commit
	}
	c.requests, err = p.reviews.Look(ctx)
	return c, err
}

// answer starts a round for causes that are new, if one may start. If it must wait, the next look finds them again.
func (f *Follower) answer(ctx context.Context, p *pull, s session.Session, c causes) error {
	if len(c.keys()) == 0 {
		return nil
	}
	switch way, err := wayFor(f.Store.Queries, s); {
	case err != nil || way.waits:
		return err
	case way.closed != "":
		return f.tellClosed(s, c, way)
	}
	found, err := p.context(ctx, c)
	if err != nil {
		return err
	}
	return f.Store.Write(func(tx *store.Tx) error { return f.begin(tx, s, c, found) })
}

func (p *pull) context(ctx context.Context, c causes) (source.Context, error) {
	var summaries, texts []string
	add := func(part source.Context, err error) error {
		summaries, texts = append(summaries, part.Summary), append(texts, part.Text)
		return err
	}
	var err error
	if c.failedOn != "" {
		err = add(p.checks.Context(ctx))
	}
	if err == nil && len(c.requests) > 0 {
		err = add(p.reviews.Context(ctx, c.requests))
	}
	return source.Context{Summary: strings.Join(summaries, ", and then "), Text: strings.Join(texts, "\n\n")}, err
}

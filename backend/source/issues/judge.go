package issues

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

// note is what a trigger last made of an issue. It saves reading the same history twice.
type note struct {
	// Version is the issue's as it was judged, or empty if it has stopped matching since.
	Version string `json:"version,omitzero"`
	// Key is that of the spell that it was in, if its history was read.
	Key string `json:"key,omitzero"`
	// SeenAt is set when the issue changed so close to the baseline, which saw it, that the time alone
	// cannot put the change before that.
	SeenAt time.Time `json:"seenAt,omitzero"`
}

// candidate is an issue that a trigger picks.
type candidate struct {
	issue issue
	watch source.Watch
	rule  rule
	last  note
	// stem is the start of its keys. The rule is part of it, so that an edited filter has spells of its own.
	stem string
}

func (c candidate) key(s spell) string { return c.stem + strconv.FormatInt(s.after, 10) }

// firstKey is the key of the issue's first spell. A baseline reads no history, so it files what it sees under this.
func (c candidate) firstKey() string { return c.key(spell{}) }

func (r *reading) judge(ctx context.Context, i issue) error {
	if !i.open() {
		delete(r.state.Notes, i.Number)
		return nil
	}
	for _, watch := range r.Watches {
		c := candidate{issue: i, watch: watch, rule: r.rules[watch.TriggerID], last: r.state.Notes[i.Number][watch.TriggerID]}
		c.stem = fmt.Sprintf("%s/%s/", subject(r.Identity(), i.Number),
			repolist.Digest([]string{strings.ToLower(c.rule.label), strings.ToLower(c.rule.assignee)}))
		var err error
		switch {
		case c.rule.mismatch(i) != "":
			r.note(c, note{Key: c.last.Key})
		case repolist.IsBaseline(watch):
			err = r.see(ctx, c)
		default:
			err = r.examine(ctx, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// see reports a match to a baseline. It reads the history only of an issue that the trigger has
// reported before and that changed while it was paused, where the key decides whether there is a new row.
func (r *reading) see(ctx context.Context, c candidate) error {
	next, key := note{}, c.firstKey()
	if strings.HasPrefix(c.last.Key, c.stem) && r.Has(c.watch, c.last.Key) {
		key = c.last.Key
		if c.last.Version != c.issue.version() {
			s, err := r.spell(ctx, c)
			if err != nil {
				return err
			}
			if !s.over && !s.silent {
				key = c.key(s)
			}
		}
		next = note{Version: c.issue.version(), Key: key}
	} else if !c.issue.UpdatedAt.Before(r.First.Asked.Add(-lag)) {
		next = note{Version: c.issue.version(), SeenAt: r.Answered}
	}
	r.note(c, next)
	r.report(c, key, c.issue.UpdatedAt, r.trust.evident(c.issue.writing), false)
	return nil
}

// examine reports a match if its spell is new to the trigger.
func (r *reading) examine(ctx context.Context, c candidate) error {
	seen, baseline := r.Has(c.watch, c.firstKey()), c.watch.Baseline
	if c.last.Version == c.issue.version() || seen && c.last == (note{}) && c.issue.UpdatedAt.Before(baseline) {
		return nil
	}
	s, err := r.spell(ctx, c)
	if err != nil {
		return err
	}
	// Dating a new label from the issue's creation would put it before the baseline, and lose it.
	doubtful := s.over || s.unexplained && !seen && s.began.Before(baseline)
	if doubtful && r.First.Asked.Sub(c.issue.UpdatedAt) < lag {
		r.state.Again = true
		return nil
	}
	if s.over {
		return nil
	}
	key := c.key(s)
	r.note(c, note{Version: c.issue.version(), Key: key, SeenAt: c.last.SeenAt})
	if s.silent || r.Has(c.watch, key) || seen && (s.began.Before(baseline) || !s.began.After(c.last.SeenAt)) {
		return nil
	}
	me, err := r.Client.Viewer(ctx)
	if err != nil {
		return err
	}
	trusted := c.watch.Filter.Issues.Anyone
	if !trusted && c.watch.Filter.Issues.TrustMyLabel && !r.trust.evident(c.issue.writing) {
		// The label's entry may reach the history after the issue is listed, and without it nobody vouches.
		if s.unexplained && r.First.Asked.Sub(c.issue.UpdatedAt) < lag {
			r.note(c, c.last)
			r.state.Again = true
			return nil
		}
		trusted = strings.EqualFold(s.labeller, me)
	}
	if !trusted {
		if trusted, err = r.trust.check(ctx, c.issue.writing); err != nil {
			return err
		}
	}
	r.report(c, key, s.began, trusted, strings.EqualFold(s.actor, me))
	return nil
}

// spell reads the issue's history once for all triggers. An issue that has gone is in a spell that is over.
func (r *reading) spell(ctx context.Context, c candidate) (spell, error) {
	history, read := r.histories[c.issue.Number]
	if !read {
		var err error
		history, err = r.Client.History(ctx, r.state.Repo.Name, c.issue.Number)
		if github.Gone(err) {
			return spell{over: true}, nil
		} else if err != nil {
			return spell{}, err
		}
		edits, err := r.own(c.issue.Number)
		if err != nil {
			return spell{}, err
		}
		history.MarkOwn(edits)
		r.histories[c.issue.Number] = history
	}
	return c.rule.latest(c.issue, history), nil
}

func (r *reading) note(c candidate, n note) {
	notes := r.state.Notes[c.issue.Number]
	if notes == nil {
		notes = map[string]note{}
		r.state.Notes[c.issue.Number] = notes
	}
	notes[c.watch.TriggerID] = n
	if n == (note{}) {
		delete(notes, c.watch.TriggerID)
	}
	if len(notes) == 0 {
		delete(r.state.Notes, c.issue.Number)
	}
}

func (r *reading) report(c candidate, key string, at time.Time, trusted, mine bool) {
	event := c.issue.event(r.Identity(), r.state.Repo)
	event.Key, event.At, event.Mine = key, at, mine
	if !trusted && !c.watch.Filter.Issues.Anyone {
		event.Distrust = byStranger
	}
	r.events[c.watch.TriggerID] = append(r.events[c.watch.TriggerID], event)
}

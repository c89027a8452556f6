package issues

import (
	"context"
	"slices"

	"switchboard/backend/github"
	"switchboard/backend/source"
)

// retrial judges issues again, as a look after each of their changes would have.
type retrial struct {
	*Replay
	watch source.Watch
	rule  rule
}

func retry(ctx context.Context, back source.Retrospect) (t retrial, err error) {
	t.watch = back.Watch()
	if t.Replay, err = NewReplay(ctx, back); err != nil {
		return t, err
	}
	if t.rule, err = resolve(ctx, t.Client, t.watch.Filter.Issues); t.rule.label == "" {
		t.rule.states = t.watch.StateLabels
	}
	return t, err
}

func (t retrial) events(ctx context.Context, life Life) ([]source.Event, error) {
	if life.Card.PullRequest != nil {
		return nil, nil
	}
	id, opened := t.watch.TriggerID, *t.Reading
	r := &reading{
		Reading: &opened, state: &state{Notes: map[int]map[string]note{}}, trust: t.Cards.trust,
		rules: map[string]rule{id: t.rule}, histories: map[int]github.History{}, events: map[string][]source.Event{},
	}
	r.state.Repo = t.Repository()
	r.Known = func(_, key string) bool {
		return slices.ContainsFunc(r.events[id], func(e source.Event) bool { return e.Key == key })
	}
	for i, change := range life.Changes {
		// No look comes between two changes of one second.
		if i+1 < len(life.Changes) && life.Changes[i+1].At.Equal(change.At) {
			continue
		}
		then, history := life.After(i+1), life.Changes[:i+1]
		if t.rule.mismatch(then.issue) == "" {
			if t.rule.latest(then.issue, history).began.Before(t.watch.Baseline) {
				continue
			}
			if err := t.Acquaint(ctx, then, t.watch.Filter.Issues.Anyone); err != nil {
				return nil, err
			}
		}
		r.histories[then.Number] = history
		if err := r.judge(ctx, then.issue); err != nil {
			return nil, err
		}
	}
	return r.events[id], nil
}

// Past implements source.Historian.
func (s *Source) Past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	t, err := retry(ctx, back)
	if err != nil {
		return source.Past{}, err
	}
	return t.Run(ctx, t.rule.label, t.rule.assignee, func(life Life) ([]source.Event, error) { return t.events(ctx, life) })
}

// Explain implements source.Explainer.
func (s *Source) Explain(ctx context.Context, back source.Retrospect, number int64) (source.Explained, error) {
	t, err := retry(ctx, back)
	if err != nil {
		return source.Explained{}, err
	}
	return t.Explain(ctx, number, func(life Life) ([]source.Event, error) { return t.events(ctx, life) }, func(c *Card) string {
		switch lacks := c.Lacks(t.rule.label, t.rule.assignee); {
		case c.PullRequest != nil:
			return "it is a pull request, and the trigger watches issues"
		case lacks == "" && !c.open():
			return "it is closed"
		default:
			return lacks
		}
	})
}

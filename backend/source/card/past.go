package card

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
)

// relabelled judges each time that a card got the trigger's label, as the card was then.
func relabelled(ctx context.Context, replay *issues.Replay, watch source.Watch) func(issues.Life) ([]source.Event, error) {
	return func(life issues.Life) ([]source.Event, error) {
		// The life has this computer's own edits marked already.
		opened := *replay.Reading
		opened.Own = nil
		r := &reading{Reading: &opened, cards: replay.Cards, events: map[string][]source.Event{}}
		for i, change := range life.Changes {
			if change.Event != github.Labeled || change.Own || !strings.EqualFold(change.Label.Name, watch.Filter.Card.Label) {
				continue
			}
			then := life.After(i + 1)
			if err := replay.Acquaint(ctx, then, watch.Filter.Card.Anyone); err != nil {
				return nil, err
			}
			if err := r.judge(ctx, issues.Entry{Change: change, Card: then}, true); err != nil {
				return nil, err
			}
		}
		return r.events[watch.TriggerID], nil
	}
}

func reopen(ctx context.Context, back source.Retrospect) (replay *issues.Replay, assignee string, err error) {
	if replay, err = issues.NewReplay(ctx, back); err == nil {
		assignee, err = scope(back.Watch().Filter).Assignee(ctx, replay.Client)
	}
	return replay, assignee, err
}

// Past implements source.Historian.
func (s *Source) Past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	label := back.Watch().Filter.Card.Label
	if label == "" {
		return source.Past{}, fault.New(fault.Invalid, "GitHub's list of past events does not say which status a card moved to, so there is no history to test this on. A trigger on a label has one.")
	}
	replay, assignee, err := reopen(ctx, back)
	if err != nil {
		return source.Past{}, err
	}
	return replay.Run(ctx, label, assignee, relabelled(ctx, replay, back.Watch()))
}

// Explain implements source.Explainer.
func (s *Source) Explain(ctx context.Context, back source.Retrospect, number int64) (source.Explained, error) {
	replay, assignee, err := reopen(ctx, back)
	if err != nil {
		return source.Explained{}, err
	}
	f := back.Watch().Filter.Card
	if f.Label != "" {
		return replay.Explain(ctx, number, relabelled(ctx, replay, back.Watch()), func(c *issues.Card) string { return c.Lacks(f.Label, assignee) })
	}
	card, told, err := replay.Fetch(ctx, number)
	if err != nil {
		return told, err
	}
	items, err := replay.Client.Items(ctx, replay.Repository().Name, card.Number)
	told.Mismatch = fmt.Sprintf("it is not in %s on %s", f.Status, f.Board)
	for _, item := range items {
		if inColumn(item, f) {
			told.Mismatch = cmp.Or(card.Lacks("", assignee), fmt.Sprintf("it is in %s, but no check has seen it move there", f.Status))
		}
	}
	return told, err
}

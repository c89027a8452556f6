package comment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/source/repolist"
)

// rejudge returns the event of a comment, if it has one.
func rejudge(ctx context.Context, replay *issues.Replay, watch source.Watch, c comment) ([]source.Event, error) {
	r := &reading{Reading: replay.Reading, cards: replay.Cards, events: map[string][]source.Event{}}
	err := r.judge(ctx, c, true)
	return r.events[watch.TriggerID], err
}

// Past implements source.Historian.
func (s *Source) Past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	replay, err := issues.NewReplay(ctx, back)
	if err != nil {
		return source.Past{}, err
	}
	watch := back.Watch()
	comments, short, err := github.Chronicle[[]comment, comment]{
		Address: replay.Path("/issues/comments?sort=created&direction=desc&per_page=100"), Most: repolist.MostOfHistory, Stamp: comment.Stamp,
		Entries: func(page []comment) []comment {
			for i, c := range page {
				if len(orders(c.Body)) == 0 {
					page[i].Body = "" // it calls nothing, and need not be kept
				}
			}
			return page
		},
	}.Since(ctx, back.Visit, watch.Baseline)
	if err != nil {
		return source.Past{}, err
	}
	past := repolist.Began(back, short, "comments")
	past.Notes = []string{"Cards are taken as they are now, and a comment that has since been edited or deleted does not count."}
	for _, c := range comments {
		number, _ := strconv.Atoi(path.Base(c.IssueURL))
		names, err := meant(back.Look, c)
		if err != nil {
			return past, err
		}
		if c.CreatedAt.Before(past.From) || !names[watch.Filter.Comment.Name] || !back.Wants(replay.Cards.Subject(number)) {
			continue
		}
		events, err := github.LookUp(ctx, back.Visit, fmt.Sprint("comment/", c.ID, c.UpdatedAt, scope(watch.Filter)), func(ctx context.Context) ([]source.Event, error) {
			return rejudge(ctx, replay, watch, c)
		})
		if errors.Is(err, github.ErrAllowance) {
			past.From, past.RanOut = c.CreatedAt, "each comment's card takes a request, and a backtest has no more to spend"
			break
		} else if err != nil {
			return past, err
		}
		past.Events = append(past.Events, events...)
	}
	slices.Reverse(past.Events)
	return past, nil
}

// Explain implements source.Explainer, for the last comment on a card that calls the trigger.
func (s *Source) Explain(ctx context.Context, back source.Retrospect, number int64) (source.Explained, error) {
	replay, err := issues.NewReplay(ctx, back)
	if err != nil {
		return source.Explained{}, err
	}
	card, told, err := replay.Fetch(ctx, number)
	if err != nil {
		return told, err
	}
	watch, name := back.Watch(), back.Watch().Filter.Comment.Name
	var last comment
	pages := 0
	err = github.Walk(ctx, replay.Client, github.IssuePath(replay.Repository().Name, card.Number)+"/comments?per_page=100", func(page []comment) bool {
		for _, c := range page {
			if called(c.Body, []string{name})[name] {
				last = c
			}
		}
		pages++
		return pages < 30
	})
	if told.Mismatch = fmt.Sprintf("no comment on it begins a line with %s %s, outside quotes and code", command, name); err != nil || last.ID == 0 {
		return told, err
	}
	me, err := replay.Client.Viewer(ctx)
	if err != nil {
		return told, err
	}
	names, err := meant(back.Look, last)
	if err != nil {
		return told, err
	}
	events, err := rejudge(ctx, replay, watch, last)
	switch {
	case len(events) > 0:
		told.Event, told.Mismatch = &events[0], ""
	case !names[name]:
		told.Mismatch = "the comment calls a trigger with a longer name"
	case !strings.EqualFold(last.Author.Login, me):
		told.Mismatch = fmt.Sprintf("the comment is by @%s, and only your own count", repolist.Line(cmp.Or(last.Author.Login, "ghost")))
	case last.UpdatedAt.After(last.CreatedAt):
		told.Mismatch = "the comment was edited, and an edited one starts nothing"
	case watch.Filter.Comment.Mine && card.Lacks("", me) != "":
		told.Mismatch = card.Lacks("", me)
	default:
		told.Mismatch = "Switchboard wrote the comment itself"
	}
	return told, err
}

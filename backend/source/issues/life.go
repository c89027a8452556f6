package issues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

// Life is a card as it is now, with the changes that led there from some time on.
type Life struct {
	Card    *Card
	Changes github.History
}

// After returns the card as it was after the first n changes. Its title and text are today's.
func (l Life) After(n int) *Card {
	then := *l.Card
	then.Labels, then.Assignees = slices.Clone(then.Labels), slices.Clone(then.Assignees)
	// Going all the way back and then forward keeps a label that has since been deleted, which leaves no change.
	for _, c := range slices.Backward(l.Changes) {
		then.apply(c, false)
	}
	for _, c := range l.Changes[:n] {
		then.apply(c, true)
		then.UpdatedAt = c.At
	}
	return &then
}

// apply makes a change, or takes it back.
func (i *issue) apply(c github.Change, forward bool) {
	switch c.Event {
	case github.Labeled, github.Unlabeled:
		if i.Labels = slices.DeleteFunc(i.Labels, rule{label: c.Label.Name}.isLabel); forward == (c.Event == github.Labeled) {
			i.Labels = append(i.Labels, c.Label)
		}
	case github.Assigned, "unassigned":
		if i.Assignees = slices.DeleteFunc(i.Assignees, rule{assignee: c.Assignee.Login}.isAssignee); forward == (c.Event == github.Assigned) {
			i.Assignees = append(i.Assignees, c.Assignee)
		}
	case "closed", "reopened":
		if i.State = "closed"; forward == (c.Event == "reopened") {
			i.State = "open"
		}
	}
}

// Replay is a look back at a repository's cards.
type Replay struct {
	*repolist.Reading
	Cards Cards

	back source.Retrospect
	// lives are by subject.
	lives map[string]Life
	// unasked is true once a look-up has been past the allowance.
	unasked bool
}

// NewReplay begins a look back.
func NewReplay(ctx context.Context, back source.Retrospect) (*Replay, error) {
	opened, err := repolist.Reopen(ctx, back)
	return &Replay{Reading: opened, Cards: NewCards(opened.Client, back.Repo.Host, opened.Repository()), back: back, lives: map[string]Life{}}, err
}

// Run gives judge the life of each card that has changed, the last changed first, and collects the events. label and
// assignee are what the filter asks for, if anything.
func (r *Replay) Run(ctx context.Context, label, assignee string, judge func(Life) ([]source.Event, error)) (source.Past, error) {
	cards := map[int]*Card{}
	entries, short, err := github.Chronicle[[]Entry, Entry]{
		Address: r.Path("/issues/events?per_page=100"), Most: repolist.MostOfHistory,
		Stamp: Entry.Stamp,
		// Every entry brings its whole card, of which one copy is enough.
		Entries: func(page []Entry) []Entry {
			for i, h := range page {
				if h.Card != nil {
					cards[h.Card.Number] = cmp.Or(cards[h.Card.Number], h.Card)
					page[i].Card = cards[h.Card.Number]
				}
			}
			return page
		},
	}.Since(ctx, r.back.Visit, r.back.Watch().Baseline)
	past := repolist.Began(r.back, short, "issue events")
	if err != nil {
		return past, err
	}
	for _, subject := range r.gather(entries, past.From) {
		life := r.lives[subject]
		if err := r.settle(life); err != nil {
			return past, err
		}
		events, err := judge(life)
		if err != nil {
			return past, err
		}
		past.Events = append(past.Events, events...)
	}
	slices.SortStableFunc(past.Events, func(a, b source.Event) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(len(a.Subject), len(b.Subject)), cmp.Compare(a.Subject, b.Subject))
	})
	past.Lapsed = r.lapsed(label, assignee)
	if len(past.Events) == 0 {
		past.Notes, err = r.doubts(ctx, label, assignee)
	}
	if r.unasked {
		past.Notes = append(past.Notes, "To save requests, GitHub was not asked about every author and pull request. An author who is not plainly a collaborator then counts as a stranger.")
	}
	return past, err
}

// gather sorts entries into lives, and returns their subjects.
func (r *Replay) gather(entries []Entry, from time.Time) (subjects []string) {
	for _, h := range entries {
		if h.Card == nil || h.At.Before(from) {
			continue
		}
		subject := r.Cards.Subject(h.Card.Number)
		if !r.back.Wants(subject) {
			continue
		}
		life, known := r.lives[subject]
		if !known {
			card := *h.Card
			life.Card, subjects = &card, append(subjects, subject)
		}
		life.Changes = append(life.Changes, h.Change)
		r.lives[subject] = life
	}
	return subjects
}

// settle puts a life's changes in order, and marks this computer's own.
func (r *Replay) settle(life Life) error {
	slices.SortFunc(life.Changes, func(a, b github.Change) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	edits, err := r.Edits(r.Cards.Subject(life.Card.Number))
	life.Changes.MarkOwn(edits)
	return err
}

// Fetch reads one card, and describes it.
func (r *Replay) Fetch(ctx context.Context, number int64) (*Card, source.Explained, error) {
	card, err := r.Cards.Get(ctx, int(number))
	if err != nil || card == nil {
		return nil, source.Explained{}, cmp.Or[error](err, fault.New(fault.NotFound, "%s has no issue or pull request %d. Check the number.", r.Repository().Name, number))
	}
	return card, source.Explained{Title: card.event("", r.Repository()).Title, URL: card.URL}, nil
}

// Explain gives judge the whole life of one card. If that has no event, mismatch says why.
func (r *Replay) Explain(ctx context.Context, number int64, judge func(Life) ([]source.Event, error), mismatch func(*Card) string) (source.Explained, error) {
	card, told, err := r.Fetch(ctx, number)
	if err != nil {
		return told, err
	}
	life := Life{Card: card}
	if life.Changes, err = r.Client.History(ctx, r.Repository().Name, card.Number); err != nil {
		return told, err
	}
	if err := r.settle(life); err != nil {
		return told, err
	}
	events, err := judge(life)
	if told.Mismatch = mismatch(card); told.Mismatch == "" && len(events) > 0 {
		told.Event = &events[len(events)-1]
	} else if told.Mismatch == "" {
		told.Mismatch = "its history has no change by someone else than Switchboard that made it match"
	}
	return told, err
}

// Acquaint looks up what judging a card would ask GitHub, within the allowance. Past that, the author is a
// stranger and a pull request is from a fork.
func (r *Replay) Acquaint(ctx context.Context, c *Card, anyone bool) (err error) {
	if login := c.Author.Login; !anyone && !r.Cards.trust.evident(c.writing) {
		r.Cards.trust.asked[login], err = github.LookUp(ctx, r.back.Visit, "trust/"+login, func(ctx context.Context) (bool, error) {
			return newTrust(r.Client, r.Repository().Name).check(ctx, c.writing)
		})
	}
	if err == nil && c.PullRequest != nil {
		c.head, err = github.LookUp(ctx, r.back.Visit, fmt.Sprint("head/", c.Number), func(ctx context.Context) (*head, error) {
			_, err := r.Cards.event(ctx, c, true, false)
			if github.Gone(err) {
				return nil, nil //nolint:nilnil // it has no head
			}
			return c.head, err
		})
	}
	if errors.Is(err, github.ErrAllowance) {
		r.unasked, err = true, nil
	}
	c.head = cmp.Or(c.head, &head{base: r.Repository().DefaultBranch, fork: true})
	return err
}

// doubts says which of a filter's label and assignee may be mistyped.
func (r *Replay) doubts(ctx context.Context, label, assignee string) (notes []string, err error) {
	wanted, repo := rule{label: label, assignee: assignee}, r.Repository().Name
	labelled, assigned := label == "", assignee == ""
	for _, life := range r.lives {
		for _, c := range life.Changes {
			labelled, assigned = labelled || wanted.isLabel(c.Label), assigned || wanted.isAssignee(c.Assignee)
		}
	}
	if !labelled {
		// A refusal is not kept, so a label that the user makes next is found.
		_, err = github.LookUp(ctx, r.back.Visit, "label/"+label, func(ctx context.Context) (github.Label, error) {
			return r.Client.Label(ctx, repo, label)
		})
		if github.Gone(err) {
			notes = append(notes, fmt.Sprintf("%s has no label named %s.", repo, label))
		} else if err != nil && !errors.Is(err, github.ErrAllowance) {
			return nil, err
		}
	}
	if !assigned {
		notes = append(notes, fmt.Sprintf("Nothing in %s was assigned to @%s in that time.", repo, assignee))
	}
	return notes, nil
}

// lapsed returns Recheck as it would have answered at a time, for a filter that asks for a label, an assignee or both.
func (r *Replay) lapsed(label, assignee string) func(source.Event, time.Time) string {
	return func(e source.Event, at time.Time) string {
		life := r.lives[e.Subject]
		made := slices.IndexFunc(life.Changes, func(c github.Change) bool { return c.At.After(at) })
		if made < 0 {
			made = len(life.Changes)
		}
		then := life.After(made)
		// Switchboard's own edits do not count.
		for _, c := range life.Changes[:made] {
			if c.Own && !c.At.Before(e.At) {
				then.apply(c, c.Event != github.Unlabeled)
			}
		}
		d, _, _ := detailOf(source.About{Event: e}) // it was made a moment ago
		if d.Closed {
			then.State = "open"
		}
		return strings.Replace(rule{label: label, assignee: assignee}.mismatch(then.issue), "the issue", "the "+d.noun(), 1)
	}
}

// Lacks names the label or the assignee that a card does not have, or nothing. An empty one is not asked for.
func (c *Card) Lacks(label, assignee string) string {
	switch {
	case label != "" && !c.HasLabel(label):
		return fmt.Sprintf("it does not have the %s label", label)
	case assignee != "" && !slices.ContainsFunc(c.Assignees, rule{assignee: assignee}.isAssignee):
		return "it is not assigned to @" + assignee
	}
	return ""
}

// Assignee is the login that a scope asks for, or nothing.
func (s Scope) Assignee(ctx context.Context, client *github.Client) (string, error) {
	if !s.Mine {
		return "", nil
	}
	return client.Viewer(ctx)
}

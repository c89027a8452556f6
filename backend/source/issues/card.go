package issues

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

// Card is an issue or a pull request. It decodes from either as REST gives an issue.
type Card struct {
	issue
	// head is nil for an issue, and until it is needed.
	head *head
}

// head is where a pull request's code is.
type head struct {
	branch, base string
	fork, merged bool
}

// CardOf is the card that a board holds.
func CardOf(content github.Content) *Card {
	c := &Card{issue: issue{
		writing: writing{Author: user{Login: content.AuthorLogin()}, Association: content.AuthorAssociation, Body: content.Body, CreatedAt: content.CreatedAt},
		Number:  content.Number, Title: content.Title, State: "open", URL: content.URL, Assignees: content.Assignees.Nodes,
	}}
	if content.Closed {
		c.State = "closed"
	}
	if content.Type == "PullRequest" {
		c.PullRequest = &struct{}{}
		c.head = &head{branch: content.HeadRefName, base: content.BaseRefName, fork: content.IsCrossRepository, merged: content.Merged}
	}
	return c
}

// HasLabel reports whether the card has a label, in any letter case.
func (c *Card) HasLabel(name string) bool {
	return slices.ContainsFunc(c.Labels, rule{label: name}.isLabel)
}

// Entry is one of a repository's issue events.
type Entry struct {
	github.Change
	Card *Card `json:"issue"`
}

// Stamp implements repolist.Entry.
func (e Entry) Stamp() (int64, time.Time) { return e.ID, e.At }

// Cards makes the events of one repository's cards, with the subjects and the trust that its issues have.
type Cards struct {
	identity string
	repo     github.Repository
	trust    trust
}

// NewCards makes a Cards for one look or one call. It sends nothing.
func NewCards(client *github.Client, host string, repo github.Repository) Cards {
	return Cards{identity: repolist.Identity(host, repo), repo: repo, trust: newTrust(client, repo.Name)}
}

// Subject is that of a card's events, whatever their source.
func (cs Cards) Subject(number int) string { return subject(cs.identity, number) }

// Get reads a card. It is nil if the card has gone.
func (cs Cards) Get(ctx context.Context, number int) (*Card, error) {
	var c Card
	answer, err := cs.trust.client.Get(ctx, github.IssuePath(cs.repo.Name, number), "", &c)
	if github.Gone(err) || answer.Moved {
		return nil, nil //nolint:nilnil // as documented
	}
	return &c, err
}

// Scope says which cards a trigger takes.
type Scope struct {
	// Mine keeps to those that are assigned to gh's account, and Anyone trusts every author.
	Mine, Anyone bool
}

// Happening is something that happened to a card.
type Happening struct {
	// Key tells it from the card's others.
	Key string
	At  time.Time
	// Mine is true if gh's account did it.
	Mine   bool
	Fields map[string]string
}

// Report adds a happening to a trigger's events, unless the trigger has it or does not take the card.
func (cs Cards) Report(ctx context.Context, r *repolist.Reading, events map[string][]source.Event, watch source.Watch, scope Scope, c *Card, h Happening) error {
	key := cs.Subject(c.Number) + "/" + h.Key
	if r.Has(watch, key) || slices.ContainsFunc(events[watch.TriggerID], func(e source.Event) bool { return e.Key == key }) {
		return nil
	}
	if scope.Mine {
		me, err := r.Client.Viewer(ctx)
		if err != nil || !slices.ContainsFunc(c.Assignees, rule{assignee: me}.isAssignee) {
			return err
		}
	}
	event, err := cs.event(ctx, c, scope.Anyone, !repolist.IsBaseline(watch))
	if github.Gone(err) {
		return nil
	} else if err != nil {
		return err
	}
	event.Key, event.At, event.Mine = key, h.At, h.Mine
	maps.Copy(event.Fields, h.Fields)
	events[watch.TriggerID] = append(events[watch.TriggerID], event)
	return nil
}

// Event describes a card as it is now, without a key or a time.
func (cs Cards) Event(ctx context.Context, c *Card, anyone bool) (source.Event, error) {
	return cs.event(ctx, c, anyone, true)
}

// event asks GitHub about the author only with ask, which a baseline goes without.
func (cs Cards) event(ctx context.Context, c *Card, anyone, ask bool) (event source.Event, err error) {
	event = c.event(cs.identity, cs.repo)
	trusted := anyone || cs.trust.evident(c.writing)
	if !trusted && ask {
		if trusted, err = cs.trust.check(ctx, c.writing); err != nil {
			return event, err
		}
	}
	if !trusted {
		event.Distrust = byStranger
	}
	if c.PullRequest == nil {
		return event, nil
	}
	if c.head == nil {
		var pull github.PullStatus
		if _, err := cs.trust.client.Get(ctx, github.PullPath(cs.repo.Name, c.Number), "", &pull); err != nil {
			return event, err
		}
		c.head = &head{branch: pull.Head.Branch, base: pull.Base.Branch, fork: pull.Head.Repo.ID != cs.repo.ID, merged: pull.Merged}
	}
	switch {
	case c.head.merged:
		event.Base = c.head.base
	case c.head.fork || !c.open():
		// A closed pull request's branch is often deleted, and then its ref is all that is left.
		event.Base, event.ForkPull = c.head.base, c.Number
	default:
		event.Base = c.head.branch
	}
	event.Fields["branch"] = repolist.Line(event.Base)
	return event, nil
}

// Standing reads the card of an event, and says why it no longer calls for work, if it does not. Closing the
// card is no reason if it was closed already, or within grace of the event.
func Standing(ctx context.Context, client *github.Client, about source.About, scope Scope, grace time.Duration) (card github.Issue, reason string, err error) {
	d, _, err := detailOf(about)
	if err != nil {
		return card, "", err
	}
	card, gone, err := client.Issue(ctx, about.Repo.Name, d.Number)
	switch {
	case err != nil || gone != "":
		return card, strings.Replace(gone, "issue", d.noun(), 1), err
	case card.State != "open" && !d.Closed && (grace == 0 || card.ClosedAt.Sub(about.Event.At) > grace):
		return card, fmt.Sprintf("the %s was closed", d.noun()), nil
	case !scope.Mine:
		return card, "", nil
	}
	me, err := client.Viewer(ctx)
	if err == nil && !card.AssignedTo(me) {
		reason = fmt.Sprintf("the %s is no longer assigned to @%s", d.noun(), me)
	}
	return card, reason, err
}

package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

const (
	// longestChain is how many starts in a row may each be caused by the one before.
	longestChain = 3
	// clockSlack covers GitHub's whole seconds, and a clock that is a little off.
	clockSlack = 3 * time.Second
	// pushSlack is how long a server may take to tell of a change that a call made.
	pushSlack = time.Second
	// workflowSlack is how long a board may take to place a new pull request under the user's login. What the user
	// does to it later is their own doing.
	workflowSlack = time.Minute
	// longestCI is how long after a merge its failure can come.
	longestCI = time.Hour
	// aLoop is the reason of the event that the loop breaker stops.
	aLoop = "it would go on with a loop"
)

// causeOf returns the start whose work brought an event about, or nothing.
func causeOf(q store.Queries, t trigger.Trigger, e trigger.Event) (startID string, err error) {
	var tries []func() (string, error)
	marker := func(mark string, from, to stamp.Time) {
		tries = append(tries, func() (string, error) { return q.Marker(mark, from, to) })
	}
	proposer := func(branch string, pull int, since stamp.Time) {
		tries = append(tries, func() (string, error) { return q.Proposer(t.ProjectID, branch, pull, since) })
	}
	from, to := cmp.Or(stamp.Of(e.Found.After), e.At), e.At
	number, _ := strconv.Atoi(e.Found.Fields["number"])
	switch {
	case e.Kind == source.KindCI:
		marker(store.CommitMark(e.Found.Fields["commit"]), 0, e.SeenAt.Add(longestCI))
		proposer(e.Found.Base, 0, 0)
		marker(store.MergeMark(t.ProjectID), from.Add(-longestCI), to.Add(clockSlack))
	case e.Kind == source.KindMCP:
		marker(store.ServerMark(t.Filter.MCP.Server), from.Add(-pushSlack), to)
	case e.Found.Mine:
		from, to = from.Add(-clockSlack), to.Add(clockSlack)
		tries = append(tries, func() (string, error) { return q.Worker(e.Subject, from, to) })
		marker(store.CardMark(strconv.Itoa(number)), from, to)
		marker(store.GitHubMark, from, to)
		proposer("", number, from.Add(-workflowSlack))
	case e.Kind.OnCards():
		proposer("", number, 0)
	}
	for i := 0; i < len(tries) && startID == "" && err == nil; i++ {
		startID, err = tries[i]()
	}
	return startID, err
}

// chainBehind lists the events whose starts led to an event, oldest first. A person's start begins a chain, and
// so does turning the trigger on.
func chainBehind(q store.Queries, t trigger.Trigger, e trigger.Event) (chain []trigger.Event, err error) {
	for id := e.CauseID; id != "" && len(chain) < longestChain; {
		start, err := q.Start(id)
		if errors.Is(err, store.ErrNoStart) || err == nil && start.CreatedAt < t.BaselineAt {
			break
		}
		if err != nil {
			return nil, err
		}
		if id = start.ParentID; start.EventID == "" {
			continue
		}
		link, err := q.Event(start.EventID)
		if fault.Is(err, fault.NotFound) {
			break
		}
		if err != nil {
			return nil, err
		}
		if chain, id = append(chain, link), link.CauseID; start.Principal != principal.Trigger {
			break
		}
	}
	slices.Reverse(chain)
	return chain, nil
}

// breakLoop pauses the trigger if an event that is about to start would make a chain too long.
func breakLoop(tx *store.Tx, t trigger.Trigger, e trigger.Event) (broke bool, err error) {
	chain, err := chainBehind(tx.Queries, t, e)
	if err != nil || len(chain) < longestChain {
		return false, err
	}
	var links []string
	for _, link := range chain {
		links = append(links, fmt.Sprintf("“%s” (%s %s)", prompt.Line(link.Title, 50), link.StartKind, cmp.Or(link.SessionID, link.StartID)))
	}
	return true, PauseAndTell(tx, t, fmt.Sprintf("This looks like a loop. The work on each of these caused the next: %s → “%s”, which was not started. Change what the work does, then resume.",
		strings.Join(links, " → "), prompt.Line(e.Title, 50)))
}

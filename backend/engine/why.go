package engine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/coverage"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// AskWhy names a trigger, and an issue, a pull request or a run by its number or its address.
type AskWhy struct {
	ID   string `json:"id"`
	What string `json:"what"`
}

// Why says why something did or did not start.
type Why struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Started bool   `json:"started"`
	Answer  string `json:"answer"`
	// Event is the stored event that the answer comes from, if there is one.
	Event *trigger.Event `json:"event,omitzero"`
}

// Why explains what a trigger made of one issue, pull request or run.
func (e *Engine) Why(ctx context.Context, in AskWhy) (why Why, err error) {
	t, err := e.store.Trigger(in.ID)
	if err != nil {
		return why, err
	}
	explainer, ok := e.sources[t.Filter.Kind].(source.Explainer)
	if !ok {
		return why, fault.New(fault.Invalid, "%s watches no issues or runs. `switchboard trigger events %s` lists what it has seen.", t.Name, t.ID)
	}
	p, err := e.store.ProjectOf(t)
	if err != nil {
		return why, err
	}
	number, addressed, err := numberIn(in.What, p, t.Filter.Kind)
	if err != nil {
		return why, err
	}
	stored, err := e.store.EventsAbout(t.ID, t.Filter.Kind, number, addressed)
	if err != nil {
		return why, err
	}
	if len(stored) > 0 {
		why, err = e.whyStored(t, stored[0])
		why.Answer += namesake(stored, number)
		return why, err
	}
	var told source.Explained
	err = e.lookBack(ctx, rehearsal{id: t.ID, draft: t.Draft, project: p, since: time.Unix(0, 0)}, 0, func(back source.Retrospect) (err error) {
		told, err = explainer.Explain(github.Urgent(ctx), back, number)
		return err
	})
	if err == nil && addressed && t.Filter.Kind == source.KindCI && !strings.HasSuffix(told.URL, fmt.Sprint("/", number)) {
		return why, fault.New(fault.NotFound, "%s has no run at that address. It may have been deleted.", p.Repo)
	}
	why = Why{Title: told.Title, URL: told.URL, Answer: "It did not start: " + told.Mismatch + "."}
	if err != nil || told.Event == nil {
		return why, err
	}
	if stored, err = e.store.EventsKeyed(t.ID, told.Event.Key); err == nil && len(stored) > 0 {
		same, err := e.whyStored(t, stored[0])
		why.Event, why.Answer = same.Event, fmt.Sprintf("A workflow that fails on a commit is one event, and that was %s. %s", stored[0].Label, same.Answer)
		return why, err
	}
	missed, missedErr := e.missed(t, stamp.Of(told.Event.At), false)
	why.Answer = "It matches, but " + cmp.Or(missed, "no check has reported it yet") + "." + distrusted(*told.Event)
	return why, cmp.Or(err, missedErr)
}

// namesake points to a run of another workflow that has the same number as the first of some events.
func namesake(events []trigger.Event, number int64) string {
	for _, other := range events {
		if other.Kind == source.KindCI && other.URL != events[0].URL {
			return fmt.Sprintf(" Another workflow has a run %d too: %s (%s).", number, other.Title, other.URL)
		}
	}
	return ""
}

// distrusted warns of a stranger's text, since the answer comes with a way to start it.
func distrusted(found source.Event) string {
	if found.Distrust == "" {
		return ""
	}
	return " It would be skipped in any case: " + found.Distrust + "."
}

// numberIn reads a number, an event's label, or an address in the project's repository. The address is never fetched.
func numberIn(what string, p project.Project, kind source.Kind) (number int64, addressed bool, err error) {
	const shape = `^(?:(?i:ci |issue |pull request )?#?(\d{1,18})|(?:https?://)?([^/]+/[^/]+/[^/]+)/(issues|pull|actions/runs)/(\d{1,18})(?:[/?#].*)?)$`
	m := regexp.MustCompile(shape).FindStringSubmatch(strings.TrimSpace(what))
	noun := "an issue or a pull request"
	if kind == source.KindCI {
		noun = "a run"
	}
	switch {
	case m == nil || m[3] != "" && (m[3] == "actions/runs") != (kind == source.KindCI):
		return 0, false, fault.Field("what", "%q does not name %s. Give its number, or its address on GitHub.", prompt.Line(what, 100), noun)
	case m[2] != "" && !strings.EqualFold(m[2], p.Host+"/"+p.Repo):
		return 0, false, fault.Field("what", "That is in %s, and the trigger watches %s/%s. Give %s from there.", prompt.Line(m[2], 100), p.Host, p.Repo, noun)
	}
	number, err = strconv.ParseInt(m[1]+m[4], 10, 64)
	return number, m[4] != "", err
}

func (e *Engine) whyStored(t trigger.Trigger, event trigger.Event) (Why, error) {
	why := Why{Title: event.Title, URL: event.URL, Started: event.State == trigger.Started, Event: &event}
	switch event.State {
	case trigger.Started:
		why.Answer = fmt.Sprintf("It matched, and started a %s.", cmp.Or(string(event.StartKind), "session"))
	case trigger.Waiting, trigger.Queued:
		why.Answer = "It matched, and waits: " + cmp.Or(event.Reason, "no slot is free yet") + "."
	case trigger.Skipped, trigger.Replaced:
		why.Answer = "It matched, and was skipped: " + strings.TrimSuffix(event.Reason, ".") + "."
	case trigger.Seen:
		missed, err := e.missed(t, event.At, true)
		why.Answer = "It matched, but " + cmp.Or(missed, "it was there before the trigger began to listen") + ". It was marked as seen." + distrusted(event.Found)
		return why, err
	}
	return why, nil
}

// missed says why a trigger did not hear of something when it happened, or nothing if it was listening.
// seen is true if a check has found it since.
func (e *Engine) missed(t trigger.Trigger, at stamp.Time, seen bool) (string, error) {
	if at < t.CreatedAt {
		return "it came before the trigger was made", nil
	}
	spans, err := e.covered(t.ID, at, at+1)
	if err != nil {
		return "", err
	}
	gap := map[coverage.State]string{
		coverage.Off: "Switchboard was not running", coverage.Asleep: "the computer was asleep", coverage.Offline: "the computer was offline",
		coverage.RateLimited: "GitHub's rate limit held the checks", coverage.Failing: "the trigger's checks were failing", coverage.Paused: "the trigger was paused",
	}[spans[0].State]
	switch before := t.BaselineAt == 0 || at < t.BaselineAt; {
	case gap != "" && (seen || before || t.Paused):
		return "it came while " + gap, nil
	case gap != "":
		return "it came while " + gap + ", and no check has caught up on it yet", nil
	case before:
		return "it came before the trigger began to listen with this filter", nil
	}
	return "", nil
}

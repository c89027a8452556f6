package backtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/condition"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// What is assumed of work when the user's own says nothing.
const (
	defaultSession = 15 * time.Minute
	defaultMacro   = 10 * time.Second
)

// Usual is what the user's own finished sessions have been like.
type Usual struct {
	// Takes is the median of Sessions.
	Sessions int
	Takes    time.Duration
	// CostUSD is the mean of the Priced ones, which are those that reported a cost.
	Priced  int
	CostUSD float64
}

// Backtest is what a trigger would have done.
type Backtest struct {
	// Reading is set, and nothing else is, while there is more history to read.
	Reading *Headway   `json:"reading,omitzero"`
	From    stamp.Time `json:"from,omitzero"`
	To      stamp.Time `json:"to,omitzero"`
	// RanOut says why From is later than was asked, if it is.
	RanOut     string `json:"ranOut,omitzero"`
	WouldStart int    `json:"wouldStart"`
	// WouldSkip includes the events that were replaced, and WouldWait those that are not decided by To.
	WouldSkip int `json:"wouldSkip"`
	WouldWait int `json:"wouldWait"`
	// Days are those of the engine's own clock, and Busiest is the one with the most starts.
	Days    []Daily `json:"days"`
	Busiest *Daily  `json:"busiest,omitzero"`
	// CostUSD is an estimate from the user's own sessions, and is left out if there are none.
	CostUSD float64  `json:"costUsd,omitzero"`
	Assumed []string `json:"assumed"`
	// Events are oldest first.
	Events []Decided `json:"events"`
}

// Headway is how far history has been read.
type Headway struct {
	Entries int `json:"entries"`
	// Percent is of the time that was asked for.
	Percent int `json:"percent"`
}

// Daily counts one day's starts, and the events of that day that started nothing.
type Daily struct {
	Date    string `json:"date"`
	Started int    `json:"started"`
	Skipped int    `json:"skipped"`
}

// Run replays a history up to now, and sums it up. The setup's Takes and CostUSD come from what is usual.
func Run(setup Setup, usual Usual, past source.Past, now time.Time) Backtest {
	setup.Takes, setup.CostUSD = max(cmp.Or(usual.Takes, defaultSession), time.Second), usual.CostUSD
	if setup.Draft.Starts() == session.StartsMacro {
		setup.Takes = defaultMacro
	}
	r := Backtest{From: stamp.Of(past.From), To: stamp.Of(now), RanOut: past.RanOut, Assumed: slices.Concat(past.Notes, assumed(setup, usual))}
	r.Events = Replay(setup, past, r.To)
	index := map[string]int{}
	for at := past.From.Local(); len(r.Days) == 0 || r.Days[len(r.Days)-1].Date < dateOf(r.To); {
		index[dateOf(stamp.Of(at))], r.Days = len(r.Days), append(r.Days, Daily{Date: dateOf(stamp.Of(at))})
		at = time.Date(at.Year(), at.Month(), at.Day()+1, 12, 0, 0, 0, time.Local)
	}
	// GitHub's clock may be ahead of this one.
	dayOf := func(at stamp.Time) *Daily { return &r.Days[index[dateOf(min(at, r.To))]] }
	for i, e := range r.Events {
		switch e.State {
		case trigger.Started:
			r.WouldStart++
			dayOf(e.StartedAt).Started++
			if r.Events[i].Reason = "at once"; e.StartedAt > e.At {
				r.Events[i].Reason = "after waiting " + span(e.StartedAt.Sub(e.At))
			}
		case trigger.Waiting, trigger.Queued:
			r.WouldWait++
			r.Events[i].Reason = cmp.Or(e.Reason, "no slot is free yet")
		default:
			r.WouldSkip++
			dayOf(e.At).Skipped++
		}
	}
	for i, d := range r.Days {
		if d.Started > 0 && (r.Busiest == nil || d.Started >= r.Busiest.Started) {
			r.Busiest = &r.Days[i]
		}
	}
	_, usd, _ := setup.capped()
	r.CostUSD = usd * float64(r.WouldStart)
	return r
}

func dateOf(at stamp.Time) string { return at.Time().Local().Format(time.DateOnly) }

func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return english.Plural(int(d.Round(time.Second).Seconds()), "second", "")
	case d < 2*time.Hour:
		return english.Plural(int(d.Round(time.Minute).Minutes()), "minute", "")
	}
	return english.Plural(int(d.Round(time.Hour).Hours()), "hour", "")
}

func assumed(setup Setup, usual Usual) (lines []string) {
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	starts := setup.Draft.Starts()
	noun := strings.NewReplacer("pipeline", "run", "macro", "macro run").Replace(string(starts))
	switch {
	case starts == session.StartsMacro:
		say("A macro run takes %s.", span(setup.Takes))
	case starts == session.StartsJob:
		say("A job is taken at once, and done in %s.", span(setup.Takes))
	case usual.Sessions == 0:
		say("A %s takes %s. That is a default, since you have no finished %[1]ss yet.", noun, span(setup.Takes))
	case usual.Sessions == 1:
		say("A %s takes %s, as your one finished %[1]s did.", noun, span(setup.Takes))
	default:
		say("A %s takes %s, the median of your last %s.", noun, span(setup.Takes), english.Plural(usual.Sessions, "finished "+noun, ""))
	}
	switch {
	case !starts.HasSession():
	case usual.Priced == 0:
		say("There is no estimate of the cost, since it comes only from your own past %ss. Caps on spend were not applied.", noun)
	case usual.Priced == 1:
		say("A %s costs $%.2f, as the agent estimated for the one of yours that has a cost.", noun, usual.CostUSD)
	default:
		say("A %s costs $%.2f, the average of your own last %s as the agents estimated it.", noun, usual.CostUSD, english.Plural(usual.Priced, noun, ""))
	}
	if takes, _, stopped := setup.capped(); stopped {
		say("The trigger's cap stops each %s after %s.", noun, span(takes))
	}
	if _, partly := condition.UnmetByFields(setup.Draft.OnlyIf, setup.Draft.Filter.Kind.Fields(), nil); partly {
		say("Conditions on a resource or on the event's text were assumed true.")
	}
	say("Switchboard was listening all the time, nothing else was running, and the work changed nothing that came after.")
	return lines
}

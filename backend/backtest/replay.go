// Package backtest plays a source's history against a trigger. It is pure. Every decision is package admission's
// or the source's; this stands in for the store, the clock and the agents.
package backtest

import (
	"slices"
	"time"

	"switchboard/backend/admission"
	"switchboard/backend/condition"
	"switchboard/backend/config"
	"switchboard/backend/job"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// day is the time over which the limits count.
const day = 24 * time.Hour

// Setup is a trigger, and what is assumed around it.
type Setup struct {
	Draft    trigger.Draft
	Slots    int
	Settings config.Settings
	// Takes and CostUSD are those of every start, before the trigger's caps on a session.
	Takes   time.Duration
	CostUSD float64
}

// capped returns how long a start lasts and what it costs, and whether a cap stops it.
func (s Setup) capped() (takes time.Duration, usd float64, stopped bool) {
	takes, usd = s.Takes, s.CostUSD
	if !s.Draft.Starts().HasSession() {
		return takes, 0, false
	}
	share, budget := 1.0, s.Draft.Budget
	if budget.SessionMinutes > 0 {
		share = min(share, float64(budget.SessionMinutes)/takes.Minutes())
	}
	if budget.SessionUSD > 0 && usd > 0 {
		share = min(share, budget.SessionUSD/usd)
	}
	return time.Duration(share * float64(takes)), share * usd, share < 1
}

// Decided is what would have become of an event.
type Decided struct {
	// Key names the event for a preview or a trial.
	Key    string             `json:"key"`
	Title  string             `json:"title"`
	Label  string             `json:"label"`
	URL    string             `json:"url"`
	At     stamp.Time         `json:"at"`
	State  trigger.EventState `json:"state"`
	Reason string             `json:"reason"`
	// StartedAt is later than At if it had to wait.
	StartedAt stamp.Time `json:"startedAt,omitzero"`
}

// work is a start. It goes by the ID of its event.
type work struct {
	*trigger.Event
	// began and ends are zero while it is in the queue.
	began, ends stamp.Time
	// failures are its own event and those that were attached.
	failures []*trigger.Event
}

// replay implements admission.Facts.
type replay struct {
	Setup
	past   source.Past
	now    stamp.Time
	line   admission.Line
	events map[string]*trigger.Event
	began  map[string]stamp.Time
	// works are those that have not ended, or did so within a day, oldest first.
	works []*work
}

// Replay returns what would have become of each event by a time, oldest first.
func Replay(setup Setup, past source.Past, until stamp.Time) []Decided {
	r := &replay{
		Setup: setup, past: past, events: map[string]*trigger.Event{}, began: map[string]stamp.Time{},
		line: admission.Line{AtOnce: setup.Slots, MayWait: setup.Draft.MayWait, Baseline: stamp.Of(past.From)},
	}
	for i, found := range past.Events {
		if i == 0 || !found.At.Equal(past.Events[i-1].At) { // what happened together is found by one look
			r.runTo(stamp.Of(found.At))
		}
		r.arrive(found)
	}
	r.runTo(max(until, r.now))
	outcomes := make([]Decided, len(past.Events))
	for i, found := range past.Events {
		e := r.events[found.Key]
		outcomes[i] = Decided{Key: found.Key, Title: found.Title, Label: found.Label, URL: found.URL, At: e.At, State: e.State, Reason: e.Reason, StartedAt: r.began[e.ID]}
	}
	return outcomes
}

// runTo stops at every moment at which a slot or a limit comes free.
func (r *replay) runTo(end stamp.Time) {
	for r.settle(); r.now < end; r.settle() {
		next := end
		for _, w := range r.works {
			for _, at := range []stamp.Time{w.ends, w.began.Add(day), w.ends.Add(day) + 1} {
				if w.began != 0 && at > r.now {
					next = min(next, at)
				}
			}
		}
		r.now = next
		r.works = slices.DeleteFunc(r.works, func(w *work) bool { return !r.open(w) && r.now.Sub(w.ends) > day })
	}
}

func (r *replay) open(w *work) bool { return w.began == 0 || w.ends > r.now }

func (r *replay) arrive(found source.Event) {
	e := trigger.Event{ID: found.Key, Subject: found.Subject, Kind: r.Draft.Filter.Kind, At: stamp.Of(found.At), Found: found}
	r.events[e.ID] = &e
	var barred string
	if !r.line.Before(e) && found.Distrust == "" {
		if barred, _ = condition.UnmetByFields(r.Draft.OnlyIf, e.Kind.Fields(), found.Fields); barred == "" {
			barred, _ = admission.Bar(r.Draft, &e, r) // a replay's facts never fail
		}
	}
	var replaced []trigger.Event
	e, replaced = r.line.Arrive(e, barred, r.now)
	for _, old := range replaced {
		*r.events[old.ID] = old
	}
	if e.State == trigger.Queued {
		r.claim(&e)
	}
}

func (r *replay) claim(e *trigger.Event) {
	w := &work{Event: e, failures: []*trigger.Event{e}}
	e.State, r.works = trigger.Queued, append(r.works, w)
	if !r.Draft.Starts().HasSession() {
		r.begin(w)
	}
}

func (r *replay) begin(w *work) {
	takes, _, _ := r.capped()
	w.began, w.ends = r.now, r.now.Add(takes)
}

// settle does all that can be done now.
func (r *replay) settle() {
	for again := true; again; again = r.launch() {
		r.line.Busy = 0
		for _, w := range r.works {
			if r.open(w) {
				r.line.Busy++
			}
		}
		for next, ok := r.line.Next(); ok; next, ok = r.line.Next() {
			e := r.events[next.ID]
			if e.Reason, _ = admission.BarTurn(e, r); e.Reason == "" {
				r.claim(e)
			} else {
				e.State = trigger.Skipped
				r.line.Busy--
			}
		}
		if r.Draft.Starts().HasSession() {
			r.admit()
		}
	}
}

func (r *replay) admit() {
	_, usd, _ := r.capped()
	gate, each := admission.Gate{Settings: r.Settings}, session.Session{Automatic: true, TriggerName: r.Draft.Name}
	for _, w := range r.works {
		if w.began == 0 {
			continue
		}
		if r.open(w) {
			gate.Active = append(gate.Active, each)
		} else {
			gate.SpentUSD += usd
		}
		if r.now.Sub(w.began) < day {
			gate.Today++
		}
	}
	for _, w := range r.works {
		if w.began == 0 {
			verdict := gate.Admit(admission.Candidate{Session: each, First: true, DayUSD: r.Draft.Budget.DayUSD, SpentUSD: gate.SpentUSD})
			if w.Reason = verdict.Reason; w.Reason == "" {
				r.begin(w)
			}
		}
	}
}

// launch checks the reason of each start that has just left the queue, and reports whether it withdrew any.
func (r *replay) launch() (withdrew bool) {
	r.works = slices.DeleteFunc(r.works, func(w *work) bool {
		if w.began == 0 || w.State != trigger.Queued {
			return false
		}
		if r.past.Lapsed != nil {
			w.Reason = r.past.Lapsed(w.Found, r.now.Time())
		}
		if w.Reason == "" {
			w.State, r.began[w.ID] = trigger.Started, r.now
			return false
		}
		w.State, withdrew = trigger.Skipped, true
		for _, e := range w.failures[1:] { // they still need a session
			e.State, e.Reason, e.Attached = trigger.Waiting, "", false
			r.line.Return(*e)
		}
		return true
	})
	return withdrew
}

func (r *replay) Attach(e *trigger.Event) error {
	if !r.Draft.OneProblem {
		return nil
	}
	_, _, stopped := r.capped()
	var open []admission.Failure
	for _, w := range r.works {
		for _, f := range w.failures {
			this := admission.Failure{Event: f.Found, SessionID: w.ID}
			// Whether it has passed is the costly question, and so the last.
			if (r.open(w) || !stopped && r.now.Sub(w.ends) < admission.Review) &&
				admission.SameProblem([]admission.Failure{this}, e.Found) != "" && r.past.Passed(f.Found, r.now.Time()) == "" {
				open = append(open, this)
			}
		}
	}
	slices.SortStableFunc(open, func(a, b admission.Failure) int { return a.At.Compare(b.At) })
	slices.Reverse(open)
	id := admission.SameProblem(open, e.Found)
	for _, w := range r.works {
		if w.ID == id {
			e.Attached, w.failures = true, append(w.failures, e)
		}
	}
	return nil
}

func (r *replay) Busy(e trigger.Event) (bool, error) {
	open, _, err := r.LastWork(e.Subject)
	return open && admission.OneSession(r.Draft, e), err
}

func (*replay) WaitsElsewhere(string) (bool, error) { return false, nil }

func (r *replay) LastWork(subject string) (open bool, ended stamp.Time, _ error) {
	for _, w := range r.works {
		if w.Subject == subject && r.open(w) {
			open = true
		} else if w.Subject == subject {
			ended = max(ended, w.ends)
		}
	}
	return open, ended, nil
}

func (r *replay) JobCap() (string, error) {
	within := func(span time.Duration) (n int) {
		for _, w := range r.works {
			if r.now.Sub(w.began) < span {
				n++
			}
		}
		return n
	}
	return job.Capped(within(time.Hour), within(day)), nil
}

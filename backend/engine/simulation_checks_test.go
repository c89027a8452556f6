package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/job"
	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// calm ends every fault, gives the engine as long as its longest pauses take, and checks it.
func (w *week) calm() {
	w.stormy, w.crashAt = false, 0
	// What a fault has put off must not wait for the clock to come round again.
	if w.chance(2) {
		w.jump(-w.upTo(30 * time.Hour))
	}
	w.heal()
	for _, d := range []time.Duration{61 * time.Minute, 31 * time.Minute, time.Minute} {
		w.pass(d)
		w.resumeTriggers()
	}
	w.pass(2 * time.Second)
	w.check(false)
}

// drain lifts the limits for a day and ends each session as it comes, after which nothing may still wait its turn.
func (w *week) drain() {
	w.limits.AutoPerDay, w.limits.MacrosPerDay, w.limits.AutoAtOnce = 10_000, 10_000, 100
	ask(w, w.engine.UpdateSettings, w.limits)
	for again := true; again; again = slices.ContainsFunc(w.work, func(work *simWork) bool { return work.state.Live() }) {
		w.endSessions(1)
		w.pass(2 * time.Second)
	}
	w.pass(2 * time.Second)
	w.check(true)
}

func whatOf(e trigger.Event) string {
	var resource struct{ Text string }
	switch e.Kind {
	case source.KindCI:
		return e.Found.Fields["commit"]
	case source.KindMCP:
		_ = json.Unmarshal(e.Found.Detail, &resource)
		return resource.Text
	default:
		return e.Found.Fields["number"]
	}
}

// happeningOf goes by what an event says that it is about, and not by its key.
func (w *week) happeningOf(e trigger.Event) *happening {
	for _, h := range w.triggerOf(e).happenings {
		if h.what == whatOf(e) && (e.Kind == source.KindCI || e.Kind == source.KindMCP || h.at.Equal(e.Found.At)) {
			return h
		}
	}
	return nil
}

func (w *week) check(drained bool) {
	w.note("check")
	db := w.engine.store
	jobs, err := db.Jobs("", "", store.Page{Limit: 10_000})
	require.NoError(w.t, err)
	for _, t := range w.triggers {
		list, err := db.Events(t.ID, store.Page{Limit: 10_000})
		require.NoError(w.t, err)
		events := list.Items
		heard, seen, waiting := map[*happening]trigger.Event{}, map[string]bool{}, 0
		for i := range events {
			e, err := db.Event(events[i].ID)
			require.NoError(w.t, err)
			if events[i] = e; e.State == trigger.Waiting && !e.ByHand {
				waiting++
			}
			h := w.happeningOf(e)
			switch _, again := heard[h]; {
			case e.State == trigger.Seen:
				seen[whatOf(e)] = true
			case h == nil || again:
				w.t.Errorf("twice: %s has an event too many: %s at %v", t.Name, e.Title, e.Found.At)
			default:
				heard[h] = e
			}
		}
		if waiting > t.MayWait {
			w.t.Errorf("limit: %s has %d waiting, of %d", t.Name, waiting, t.MayWait)
		}
		for _, h := range t.happenings {
			e, has := heard[h]
			switch {
			case has && !w.fair(h, e, drained):
				w.t.Errorf("lost: %v is %s (%s), and its session is %q", h, e.State, e.Reason, e.SessionState)
			case has:
				w.checkJobs(h, e, jobs.Items)
			case h.undone, !h.at.After(t.deafUntil) && seen[h.what], w.swallowed(h, heard):
			default:
				w.t.Errorf("lost: %v has no event", h)
			}
		}
		if t.Starts() == session.StartsMacro {
			w.checkMacro(t, events, drained)
		}
		if t.Writes.StateLabels {
			w.checkLabels(t, heard)
		}
	}
	if w.t.Failed() {
		w.t.FailNow()
	}
}

// swallowed reports whether a label was put on again just before the claim for an earlier event took it off.
func (w *week) swallowed(h *happening, heard map[*happening]trigger.Event) bool {
	return h.trigger.Writes.StateLabels && !slices.Contains(h.trigger.repo.Labels(h.card.number), h.trigger.Name) &&
		slices.ContainsFunc(h.card.happenings, func(other *happening) bool { return heard[other].ID != "" })
}

// fair reports whether what has become of an event has its ground in what happened.
func (w *week) fair(h *happening, e trigger.Event, drained bool) bool {
	t, says := h.trigger, func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(e.Reason, word) })
	}
	shared := h.card != nil && len(h.card.happenings) > 1
	switch {
	case e.SessionState == session.Queued:
		return !drained && w.full()
	case e.State == trigger.Started && t.Starts().HasSession():
		return slices.ContainsFunc(w.work, func(work *simWork) bool { return work.of == h })
	case e.State == trigger.Started:
		return true
	case e.State == trigger.Replaced:
		return shared || h.card == nil && len(t.happenings) > 1
	case e.State == trigger.Waiting && e.ByHand:
		return e.SeenAt.Time().Sub(e.Found.At) > day
	case e.State != trigger.Skipped:
		return !drained && e.State == trigger.Waiting
	case says("already waiting"):
		return len(t.happenings) > t.AtOnce+t.MayWait
	case says("already has a session", "this trigger's work on the card"):
		return shared
	case says("was paused"):
		return !h.at.After(t.deafUntil)
	case says("was closed"):
		return h.card.closed
	case says("has since passed"):
		return h.undone
	case says("jobs an hour"):
		return len(t.happenings) > job.MostPerHour
	}
	return false
}

// full reports whether the app's limits let no further session start.
func (w *week) full() bool {
	live := 0
	for _, work := range w.work {
		if work.state.Live() {
			live++
		}
	}
	// A start that was let out of the queue counts for the day even if its reason has since gone.
	today, err := w.engine.store.AutomaticStarts(w.engine.now().Add(-day))
	require.NoError(w.t, err)
	return live >= w.limits.AutoAtOnce || today >= w.limits.AutoPerDay
}

func (w *week) checkJobs(h *happening, e trigger.Event, jobs []job.Job) {
	if h.trigger.Job == nil || e.State != trigger.Started {
		return
	}
	var its, hour int
	for _, j := range jobs {
		if j.EventID == e.ID {
			its++
		}
		if j.TriggerID == e.TriggerID && j.State != job.Skipped && j.CreatedAt <= e.SeenAt && e.SeenAt.Sub(j.CreatedAt) < time.Hour {
			hour++
		}
	}
	if its != 1 {
		w.t.Errorf("twice, or lost: %v has %d jobs", h, its)
	}
	if hour > job.MostPerHour {
		w.t.Errorf("limit: %s made %d jobs in an hour", h.trigger.Name, hour)
	}
}

// checkMacro wants one notice from each run that finished, and at most one from a run that a fault cut short.
func (w *week) checkMacro(t *simTrigger, events []trigger.Event, drained bool) {
	least, most := map[string]int{}, map[string]int{}
	for _, e := range events {
		if e.State != trigger.Started {
			continue
		}
		run, err := w.engine.store.MacroRun(e.StartID)
		require.NoError(w.t, err)
		switch most[e.Found.Fields["title"]]++; {
		case run.State == macro.Finished:
			least[e.Found.Fields["title"]]++
		case run.State == macro.Interrupted, run.State == macro.Queued && !drained:
		case run.State == macro.Failed && w.everExpired && strings.Contains(run.Detail, "token"):
		case run.State == macro.Failed && t.Filter.Kind.OnGitHub() && run.EndedAt.Sub(run.CreatedAt) >= day:
		default:
			w.t.Errorf("lost: the run of %s for %s is %s: %s", t.Name, e.Title, run.State, run.Detail)
		}
	}
	for title := range most {
		if n := t.notices[title]; n < least[title] || n > most[title] {
			w.t.Errorf("twice, or lost: %s ran %d times for %s", t.Name, n, title)
		}
	}
}

// checkLabels wants each open issue to say how its work stands, or else to have the trigger's label still.
func (w *week) checkLabels(t *simTrigger, heard map[*happening]trigger.Event) {
	names := trigger.DefaultStateLabels()
	of := map[session.State]string{
		session.Working: names.Working, session.NeedsYou: names.NeedsInput, session.Finished: names.NeedsInput, session.Failed: names.Failed, session.Stopped: names.Failed,
	}
	for _, c := range t.repo.cards {
		// want has what the issue may show. Work that was claimed and given back has taken the earlier label with it.
		var want []string
		var busy bool
		for _, h := range c.happenings {
			e := heard[h]
			at := slices.IndexFunc(w.work, func(work *simWork) bool { return work.of == h })
			switch {
			case h.trigger != t:
			case at >= 0:
				want, busy = []string{of[w.work[at].state]}, w.work[at].state.Live()
			case e.SessionState == session.Queued || e.State == trigger.Waiting && !e.ByHand:
				want, busy = []string{names.Working}, true
			case !busy:
				want = append(want, "")
			}
		}
		if want == nil || c.closed {
			continue
		}
		labels := t.repo.Labels(c.number)
		shown := strings.Join(slices.DeleteFunc(slices.Clone(labels), func(l string) bool { return !slices.Contains(names.All(), l) }), ", ")
		if !slices.Contains(want, shown) || shown == "" && !slices.Contains(labels, t.Name) {
			w.t.Errorf("labels: %s#%d has %q, and should show one of %q. Its changes were %q", t.repo.Name(), c.number, labels, want, t.repo.Relabellings(c.number))
		}
	}
}

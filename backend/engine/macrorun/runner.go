// Package macrorun runs macros, and answers each waiting event's Only if.
//
// A step is on disk as begun before it does anything, and the same write ends the step before it. So after a
// crash exactly one step is in doubt. That one is reported, and nothing is ever done twice.
package macrorun

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/jonboulle/clockwork"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/feed"
	"switchboard/backend/hold"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/notify"
	"switchboard/backend/proc"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	// reconsider is how often runs past a cap are looked at, since no change announces that a day has passed.
	reconsider = 5 * time.Second
	holdScope  = "macros"
)

// Runner owns the runs of macros.
type Runner struct {
	Store    *store.Store
	Clock    clockwork.Clock
	Log      *slog.Logger
	Dispatch *dispatch.Dispatcher
	Servers  *mcp.Hub
	Sources  map[source.Kind]source.Source
	Notify   func(context.Context, notify.Notice) error
}

// Recover ends what a crashed engine left of each run. It must run before Serve, with the data folder's lock held.
func (r *Runner) Recover(ctx context.Context) error {
	live, err := r.Store.LiveMacroRuns()
	for _, run := range live {
		if err == nil && run.State == macro.Working {
			err = cmp.Or(proc.EndSurvivors(ctx, proc.Identity{}, marker(run.ID)), r.interrupt(run.ID))
		}
	}
	return err
}

// interrupt settles a run that nothing works on any more. One that had done nothing is queued again.
func (r *Runner) interrupt(id string) error {
	return r.edit(id, func(tx *store.Tx, run *macro.MacroRun) error {
		if !run.Begun() {
			return requeue(tx, run, "")
		}
		detail := "Switchboard stopped between two steps. The rest were not run."
		if i := run.Current(); i >= 0 {
			run.Steps[i].State = macro.Interrupted
			detail = fmt.Sprintf("Switchboard stopped during step %d, which may or may not have had its effect. It is not repeated. Check, then run the macro again if need be.", i+1)
		}
		return fail(tx, run, macro.Interrupted, detail)
	})
}

// workers are the goroutines of one Serve, by what each works on.
type workers struct {
	sync.WaitGroup
	mu    sync.Mutex
	stops map[string]context.CancelFunc
}

// start runs work unless there is some under that key already, and calls done when the key is free again.
func (w *workers) start(ctx context.Context, key string, work func(context.Context), done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stops[key] != nil {
		return
	}
	ctx, stop := context.WithCancel(ctx)
	if w.stops == nil {
		w.stops = map[string]context.CancelFunc{}
	}
	w.stops[key] = stop
	w.Go(func() {
		work(ctx)
		stop()
		w.mu.Lock()
		delete(w.stops, key)
		w.mu.Unlock()
		done()
	})
}

// stopOthers stops the work whose key is not wanted, and returns the keys that are still at work.
func (w *workers) stopOthers(wanted func(key string) bool) map[string]bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	busy := map[string]bool{}
	for key, stop := range w.stops {
		if busy[key] = true; !wanted(key) {
			stop()
		}
	}
	return busy
}

// Serve runs macros until ctx ends, and returns once their commands are gone.
func (r *Runner) Serve(ctx context.Context) error {
	changes := r.Store.Feed.Subscribe(feed.Macros, feed.Settings, feed.Projects)
	defer changes.Close()
	var running workers
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A hold may be left from before the start.
	for capped := true; ctx.Err() == nil; {
		changes.Take()
		live, err := r.Store.LiveMacroRuns()
		if err != nil {
			return err
		}
		busy := running.stopOthers(func(id string) bool {
			return slices.ContainsFunc(live, func(run macro.MacroRun) bool { return run.ID == id })
		})
		var admitted []string
		if capped || slices.ContainsFunc(live, func(run macro.MacroRun) bool { return run.State == macro.Queued && !busy[run.ID] }) {
			// Losing this write loses nothing: the run is then still queued.
			err := r.Store.Jot(func(tx *store.Tx) (err error) {
				admitted, capped, err = admit(tx, busy)
				return err
			})
			if err != nil {
				return err
			}
		}
		for _, id := range admitted {
			running.start(ctx, id, func(ctx context.Context) { r.work(ctx, id) }, changes.Nudge)
		}
		wait := time.Hour
		if capped {
			wait = reconsider
		}
		changes.Wait(ctx, r.Clock, wait)
	}
	return nil
}

// admit lets queued runs begin as far as the caps allow. A queued run that is busy is waiting to try again.
func admit(tx *store.Tx, busy map[string]bool) (admitted []string, capped bool, err error) {
	live, liveErr := tx.LiveMacroRuns()
	settings, settingsErr := tx.Settings()
	today, err := tx.AutomaticMacroRuns()
	if err := cmp.Or(liveErr, settingsErr, err); err != nil {
		return nil, false, err
	}
	atOnce := 0
	for _, run := range live {
		if run.Automatic && run.State == macro.Working {
			atOnce++
		}
	}
	var limit string
	for _, run := range live {
		switch {
		case run.State != macro.Queued || busy[run.ID]:
			continue
		case !run.Automatic:
		case today >= settings.MacrosPerDay:
			limit = english.Plural(settings.MacrosPerDay, "automatic macro run", "") + " a day is the limit"
		case atOnce >= settings.AutoAtOnce:
			limit = english.Plural(settings.AutoAtOnce, "automatic macro run", "") + " at once is the limit"
		default:
			today, atOnce = today+1, atOnce+1
		}
		if run.Automatic && limit != "" {
			if run.Detail != limit {
				err = tx.CaptionMacroRun(run.ID, macro.Queued, limit)
			}
		} else {
			admitted = append(admitted, run.ID)
			err = cmp.Or(tx.CaptionMacroRun(run.ID, macro.Working, ""), setAdmitted(tx, run.ID, tx.Now))
		}
		if err != nil {
			return nil, false, err
		}
	}
	if limit == "" {
		return admitted, false, tx.Release(hold.Cap, holdScope)
	}
	return admitted, true, dispatch.Hold(tx, hold.Hold{Kind: hold.Cap, Scope: holdScope, Summary: limit,
		Message: "Further automatic runs wait and go on by themselves. Raise the limit in Settings to let them go now."})
}

func setAdmitted(tx *store.Tx, id string, at stamp.Time) error {
	start, err := tx.Start(id)
	if err != nil {
		return err
	}
	start.AdmittedAt = at
	return tx.SaveStart(start)
}

func requeue(tx *store.Tx, run *macro.MacroRun, why string) error {
	run.State, run.Detail = macro.Queued, why
	return cmp.Or(tx.MoveMacroRun(run), setAdmitted(tx, run.ID, 0))
}

// Stop ends a run that has not ended. Its worker then ends the step that is at work.
func Stop(tx *store.Tx, run *macro.MacroRun) error {
	if !run.State.Live() {
		return nil
	}
	run.State, run.Detail = macro.Stopped, ""
	if i := run.Current(); i >= 0 {
		run.Steps[i].State, run.Steps[i].EndedAt = macro.Stopped, tx.Now
	}
	return tx.MoveMacroRun(run)
}

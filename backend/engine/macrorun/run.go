package macrorun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/notify"
	"switchboard/backend/prompt"
	"switchboard/backend/store"
)

const (
	// retryAfter is the pause of an automatic run whose source cannot be asked just now, and retryFor how long that may go on.
	retryAfter = 10 * time.Second
	retryFor   = 24 * time.Hour
)

// errOver is the error of a change to a run that has been stopped, or has gone with its project.
var errOver = errors.New("the run is over")

// edit changes a run that is at work, in a write that is on disk when it returns.
func (r *Runner) edit(id string, change func(*store.Tx, *macro.MacroRun) error) error {
	return r.Store.Write(func(tx *store.Tx) error {
		run, err := tx.MacroRun(id)
		switch {
		case fault.Is(err, fault.NotFound), err == nil && run.State != macro.Working:
			return errOver
		case err != nil:
			return err
		}
		return change(tx, &run)
	})
}

// record is edit for what a run has done, which waits for room if the disk is full.
func (r *Runner) record(ctx context.Context, id string, change func(*store.Tx, *macro.MacroRun) error) error {
	return r.Store.WhenThereIsRoom(ctx, func() error { return r.edit(id, change) })
}

func fail(tx *store.Tx, run *macro.MacroRun, state macro.Outcome, detail string) error {
	run.State, run.Detail = state, prompt.Line(detail, 500)
	notice := notify.Notice{Kind: config.NoticeFailed, Title: "The macro " + run.Name + " failed", Body: run.Detail}
	return cmp.Or(tx.MoveMacroRun(run), tx.Want("macro/"+run.TriggerID, notice))
}

// work takes an admitted run to its end.
func (r *Runner) work(ctx context.Context, id string) {
	err := r.conduct(ctx, id)
	if err != nil && !errors.Is(err, errOver) {
		if ctx.Err() != nil {
			err = r.interrupt(id)
		} else {
			err = r.record(ctx, id, func(tx *store.Tx, run *macro.MacroRun) error {
				if i := run.Current(); i >= 0 {
					run.Steps[i].State = macro.Interrupted
				}
				return fail(tx, run, macro.Failed, err.Error())
			})
		}
	}
	if err != nil && !errors.Is(err, errOver) {
		r.Log.Error("the end of a macro's run could not be stored", "run", id, "error", err)
	}
}

func (r *Runner) conduct(ctx context.Context, id string) error {
	run, err := r.Store.MacroRun(id)
	if err != nil {
		return err
	}
	scene, against, err := r.prepare(ctx, run.Plan, run.Automatic)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case run.Automatic && fault.Is(err, fault.Offline, fault.Unavailable, fault.RateLimited) && r.Clock.Since(run.CreatedAt.Time()) < retryFor:
		return r.postpone(ctx, id, err)
	case err != nil:
		return err
	case against == "":
		return r.steps(ctx, run, scene)
	}
	return r.edit(id, func(tx *store.Tx, run *macro.MacroRun) error {
		if run.Automatic {
			return dispatch.SkipMacroRun(tx, *run, against)
		}
		run.State, run.Detail = macro.Skipped, against
		return tx.MoveMacroRun(run)
	})
}

// postpone queues a run again, so that it takes no place from another, and keeps its worker for the pause.
func (r *Runner) postpone(ctx context.Context, id string, cause error) error {
	err := r.edit(id, func(tx *store.Tx, run *macro.MacroRun) error {
		return requeue(tx, run, prompt.Line(cause.Error(), 500))
	})
	select {
	case <-r.Clock.After(retryAfter):
	case <-ctx.Done():
	}
	return err
}

// steps makes one write before each step and one after the last.
func (r *Runner) steps(ctx context.Context, run macro.MacroRun, scene macro.Scene) error {
	steps, redact := run.Plan.Steps, redactor(run.Plan.Steps)
	doubt, err := r.suspect(ctx, run)
	if err != nil {
		return err
	}
	var last outcome
	var done macro.Step
	var watched string
	for i := 0; ; i++ {
		goesOn := i < len(steps) && last.err == nil && ctx.Err() == nil
		var next macro.Filled
		var unfit error
		if goesOn {
			next, unfit = steps[i].Fill(scene)
			watched = doubt.before(ctx, steps[i])
		}
		err := r.record(ctx, run.ID, func(tx *store.Tx, now *macro.MacroRun) error {
			if i > 0 {
				last.record(&now.Steps[i-1], redact, tx.Now)
				if err := mark(tx, run, done); err != nil {
					return err
				}
			}
			switch {
			case last.err != nil:
				return failAt(tx, now, i-1)
			case i == len(steps):
				now.State = macro.Finished
			case unfit != nil:
				outcome{err: unfit}.record(&now.Steps[i], redact, tx.Now)
				return failAt(tx, now, i)
			case goesOn:
				record := &now.Steps[i]
				record.State, record.StartedAt, record.Did = macro.Working, tx.Now, macro.Cut(redact(next.Describe()), macro.MostRecorded)
				if err := mark(tx, run, next.Step); err != nil {
					return err
				}
			}
			return tx.MoveMacroRun(now)
		})
		if err != nil || !goesOn || unfit != nil {
			return cmp.Or(err, ctx.Err())
		}
		last, done = r.perform(ctx, run, next), next.Step
		if last.err != nil && ctx.Err() != nil {
			// The call may have got through before it was cut short.
			return cmp.Or(r.Store.Jot(func(tx *store.Tx) error { return mark(tx, run, done) }), ctx.Err())
		}
		if err := doubt.after(ctx, watched); err != nil {
			return err
		}
		last.keep(scene, steps[i].ResultName(i))
	}
}

func failAt(tx *store.Tx, run *macro.MacroRun, i int) error {
	return fail(tx, run, macro.Failed, fmt.Sprintf("Step %d: %s", i+1, run.Steps[i].Error))
}

package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// frame is how long streamed text is gathered before it is stored and announced.
const frame = 50 * time.Millisecond

// run is one life of a session's process, from preparing its workspace to recording how it ended. All but
// poke and abandon is used by its own goroutine alone.
type run struct {
	*Supervisor
	id, workspaceID string
	// turn is the session's when the run began. A pipeline's step gets a run of its own.
	turn  int
	pokes chan struct{}
	gone  chan struct{}
	// preparing ends when the session no longer wants a launch.
	preparing context.Context //nolint:containedctx // cancelled from outside, through abandon
	abandon   context.CancelFunc

	// step is the pipeline's step that the agent works on, or nil in a plain session.
	step *pipeline.Step
	// last is how the agent's newest turn ended.
	last     agent.TurnEnded
	process  agent.Process
	attempt  session.Attempt
	settings config.Settings
	// choices and rules are what the process has been given.
	choices session.Choices
	rules   []string
	// sent holds the keys of the inputs that this process has been given.
	sent map[string]bool
	// asks maps our ids of the requests that this process waits on to its own.
	asks map[string]ask
	// allowed says, for each call that the user has answered and that has not returned, whether they let it through.
	allowed map[string]bool
	// streams holds the blocks of text that still grow.
	streams []*stream

	// marked holds the commits that are known as its own, and ranCommand is true while there may be more.
	marked     map[string]bool
	ranCommand bool

	working    bool
	background int
	// quiet and waited count the seconds awake since the last sign of life, and since an ask came or went.
	quiet, waited int
	// worked counts the seconds of work that are not stored yet.
	worked int
	// defies is true when the user started it under a usage limit, which an answer then shows to be over.
	defies bool
	// slept is true when the computer has slept during this run.
	slept bool
	// end is set once the process has been told to stop, and says why.
	end *ending
}

type ask struct {
	driverID string
	subagent bool
}

func newRun(ctx context.Context, s *Supervisor, current session.Session) *run {
	r := &run{
		Supervisor: s, id: current.ID, workspaceID: current.WorkspaceID, turn: current.Turn(),
		pokes: make(chan struct{}, 1), gone: make(chan struct{}),
		sent: map[string]bool{}, asks: map[string]ask{}, allowed: map[string]bool{}, marked: map[string]bool{},
	}
	r.preparing, r.abandon = context.WithCancel(ctx)
	return r
}

// poke makes the run reread its session.
func (r *run) poke() {
	select {
	case r.pokes <- struct{}{}:
	default:
	}
}

func (r *run) live(ctx context.Context) {
	defer r.abandon()
	err := r.launch(r.preparing)
	if r.process != nil {
		r.converse(ctx, err)
		err = errors.Join(r.countWork(), r.conclude(ctx))
	} else if err != nil {
		err = r.notLaunched(ctx, err)
	}
	if unlessMovedOn(err) != nil {
		r.Log.Error("cannot record how a session ended", "session", r.id, "error", err)
		// The session still asks for a process. Without a pause, a full disk would launch it in a tight loop.
		select {
		case <-r.Clock.After(10 * time.Second):
		case <-ctx.Done():
		}
	}
}

// converse returns when the process and all its children are gone, or at once if it hands over to the next step.
func (r *run) converse(ctx context.Context, err error) {
	seconds := r.Clock.NewTicker(time.Second)
	defer seconds.Stop()
	lastTick, quit := r.Clock.Now(), ctx.Done()
	var flush <-chan time.Time
	r.poke()
	for {
		if err != nil {
			r.stop(stoppedBy(err))
		}
		if r.end != nil && r.end.handOver {
			r.leaving.Go(func() {
				for range r.process.Events() {
				}
			})
			return
		}
		select {
		case event := <-r.process.Events():
			if exited, ok := event.(agent.Exited); ok {
				r.stop(ending{failure: exited.Failure})
				return
			}
			if err = r.record(event); err == nil && r.ranCommand {
				r.ranCommand, err = false, r.markCommits(ctx)
			}
			if _, spent := event.(agent.Usage); spent && err == nil {
				err = r.keepToBudget()
			}
			if len(r.streams) > 0 && flush == nil {
				flush = r.Clock.After(frame)
			}
		case <-flush:
			flush, err = nil, r.flush()
		case <-r.pokes:
			err = r.sync(ctx)
		case <-seconds.Chan():
			now := r.Clock.Now()
			// Deadlines count ticks, of which none come in sleep. The wall clock goes on, and shows the gap.
			r.slept = r.slept || now.Round(0).Sub(lastTick.Round(0)) > 30*time.Second
			lastTick, err = now, r.tick()
		case <-quit:
			quit, err = nil, nil
			r.stop(ending{quit: true})
		}
	}
}

// unlessMovedOn drops the error of a change that came too late to matter.
func unlessMovedOn(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// stop ends the process. The first reason stands.
func (r *run) stop(why ending) {
	if r.end == nil {
		r.end = &why
		r.process.Stop()
	}
}

// tick parks a session that has waited long enough, and gives up on one that has been silent too long.
func (r *run) tick() error {
	r.quiet++
	r.waited++
	if r.end != nil {
		return nil
	}
	if len(r.asks) == 0 {
		if r.worked++; r.worked >= workGrain {
			if err := cmp.Or(r.countWork(), r.keepToBudget()); err != nil || r.end != nil {
				return err
			}
		}
	}
	silent := r.quiet >= r.settings.SilenceSeconds
	switch {
	case len(r.asks) > 0:
		if r.mayPark(silent) {
			r.stop(ending{})
		}
	case !silent:
	case r.working:
		r.stop(failed(agent.CauseUnreachable, agentName(r.choices)+" gave no sign of life for "+(time.Duration(r.quiet)*time.Second).String()+", so it was stopped. Retry to let it carry on."))
	default:
		return errors.Join(r.Store.Jot(func(tx *store.Tx) error {
			return tx.Say(r.id, session.MessageNotice, agentName(r.choices)+" had finished, so what it left running in the background was ended.")
		}), r.done())
	}
	return nil
}

// mayPark is false while work would be lost with the process.
func (r *run) mayPark(silent bool) bool {
	for _, a := range r.asks {
		if a.subagent {
			return false
		}
	}
	return r.waited >= r.settings.ParkSeconds && (silent || (r.background == 0 && len(r.allowed) == 0))
}

package engine

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/notify"
	"switchboard/backend/outbox"
	"switchboard/backend/principal"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
)

var (
	simSeed     = flag.Uint64("sim.seed", 5, "the first seed of the simulation")
	simSeeds    = flag.Uint64("sim.seeds", 1, "how many seeds to simulate")
	simRepos    = flag.Int("sim.repos", 1, "repositories in each week")
	simTriggers = flag.Int("sim.triggers", 8, "triggers in each week")
	simMoments  = flag.Int("sim.moments", 12, "moments in each week at which something happens")
	simReplays  = flag.Uint64("sim.replays", 1, "how many of the seeds to play twice, and compare")
	simTrace    = flag.Bool("sim.trace", false, "print all that happens")
)

// TestASimulatedWeek is not parallel, because it seeds the process's ids.
func TestASimulatedWeek(t *testing.T) {
	blank := filepath.Join(t.TempDir(), "blank.db")
	db, err := store.Open(t.Context(), blank, clockwork.NewRealClock())
	require.NoError(t, err)
	require.NoError(t, db.Close())
	database, err := os.ReadFile(blank)
	require.NoError(t, err)

	tally := map[string]int{}
	for seed := *simSeed; seed < *simSeed+*simSeeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			trace := simulate(t, seed, database, tally)
			if seed-*simSeed >= *simReplays || t.Failed() {
				return
			}
			// Each trace ends with its last check, so neither can be the beginning of the other.
			for i, line := range simulate(t, seed, database, map[string]int{}) {
				require.Equal(t, trace[i], line, "the seed does not replay the same after %q", trace[max(i-3, 0):i])
			}
		})
	}
	t.Log(tally)
}

// week is one simulation. The engine runs until all of it waits: for the fake clock, or at the gate, where each request
// stops. The week then lets one request go, so that a seed fixes the order of everything, and of every fault.
type week struct {
	t      *testing.T
	dice   *rand.Rand
	home   home.Dir
	timers *clockwork.FakeClock
	// truth is GitHub's clock, and wall the computer's, which can be wrong.
	truth, wall *shiftedClock
	github      *fakegithub.Server
	weather
	model

	// engine is nil while it is down. life ends with it, and parts are its goroutines.
	engine *Engine
	life   context.Context //nolint:containedctx // it is the simulated process
	end    context.CancelFunc
	parts  sync.WaitGroup
	// launching has the sessions whose launch is under way.
	launching      sync.Map
	sessionChanges *feed.Reader

	mu      sync.Mutex // guards waiting, trace and tally
	waiting []waiter
	trace   []string
	tally   map[string]int
}

// idle begins the name of a turn that the engine may take once or twice, as its wake-ups happen to merge. Those go
// first, and throw no dice.
const idle = " "

type waiter struct {
	name string
	turn chan struct{}
}

// shiftedClock has a time that can jump without its timers noticing.
type shiftedClock struct {
	clockwork.Clock
	shift atomic.Int64
}

func (c *shiftedClock) Now() time.Time                  { return c.Clock.Now().Add(time.Duration(c.shift.Load())) }
func (c *shiftedClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

func simulate(t *testing.T, seed uint64, database []byte, tally map[string]int) []string {
	cryptotest.SetGlobalRandom(t, seed)
	w := &week{dice: rand.New(rand.NewPCG(seed, 0)), home: home.Dir(t.TempDir()), github: fakegithub.InMemory(), tally: tally}
	path, err := w.home.Database()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, database, 0o600))
	synctest.Test(t, func(t *testing.T) {
		w.t, w.timers = t, clockwork.NewFakeClockAt(time.Date(2030, 3, 4, 9, 0, 0, 0, time.UTC))
		w.truth = &shiftedClock{Clock: w.timers}
		w.wall = &shiftedClock{Clock: w.truth}
		w.github.SetClock(w.truth)
		defer func() {
			if t.Failed() {
				t.Logf("Replay with -sim.seed %d -sim.repos %d -sim.triggers %d -sim.moments %d -sim.trace", seed, *simRepos, *simTriggers, *simMoments)
			}
		}()
		defer w.serveResources()()
		defer w.crash()
		w.play()
		require.Empty(t, w.github.Problems())
	})
	return w.trace
}

func (w *week) play() {
	w.boot()
	w.furnish()
	// Half of the pauses are seconds long, where the races are. The others fill the week.
	began, moments := w.truth.Now(), *simMoments
	for moment := range moments {
		pause := w.upTo(20 * time.Second)
		if w.chance(2) {
			pause += w.upTo(max(7*day-w.truth.Since(began), 0) * 4 / time.Duration(moments-moment+3))
		}
		w.stir(pause)
		for range 1 + w.dice.IntN(1+len(w.triggers)/3) {
			w.happen()
		}
		w.pass(pause)
		w.endSessions(3)
		if moment == moments/2 {
			w.calm()
		}
	}
	w.calm()
	w.pass(max(7*day-w.truth.Since(began), time.Second))
	w.drain()
}

func (w *week) chance(oneIn int) bool { return w.dice.IntN(oneIn) == 0 }

// upTo gives whole seconds, and at least one.
func (w *week) upTo(d time.Duration) time.Duration {
	return time.Duration(1+w.dice.Int64N(int64(d/time.Second)+1)) * time.Second
}

func pick[T any](w *week, from ...T) T { return from[w.dice.IntN(len(from))] }

// note adds to the trace. The format's first word is what the tally counts.
func (w *week) note(format string, args ...any) {
	line := w.truth.Now().Format("Mon 15:04:05 ") + fmt.Sprintf(format, args...)
	kind, _, _ := strings.Cut(format, " ")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tally[kind]++
	if w.trace = append(w.trace, line); *simTrace {
		fmt.Println(line)
	}
}

// boot starts the engine with the parts that events go through. The week plays the supervisor's part itself.
func (w *week) boot() {
	w.life, w.end = context.WithCancel(principal.With(context.Background(), principal.User))
	e, err := Open(w.life, Options{Home: w.home, Run: true, Clock: w.wall, Transport: w, Notify: w.notified})
	require.NoError(w.t, err)
	// The log file has a goroutine that never ends.
	*e.log = *slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: slog.LevelError}))
	w.engine, w.quietUntil, e.servers.Dial = e, time.Time{}, w.dial
	w.sessionChanges = e.Feed().Subscribe(feed.Sessions)
	sources := maps.Clone(e.sources)
	for kind, s := range sources {
		if kind != source.KindMCP { // whose reads stop at the gate, and share no lane
			sources[kind] = gated{s, w}
		}
	}
	e.watcher.Sources, e.macros.Sources = sources, sources
	notices := outbox.Worker[notify.Notice]{Store: e.store, Clock: e.clock, Log: e.log, Gather: burst, Deliver: func(context.Context, []notify.Notice) error { return nil }}
	for _, serve := range []func(context.Context) error{
		e.expireHolds, e.serveJobs, e.dispatch.Serve, e.labels.Serve, e.labels.Deliver, e.serveMacros, e.serveServers, notices.Serve, e.watcher.Serve,
	} {
		w.parts.Go(func() { e.keepUp(w.life, "simulated", serve) })
		synctest.Wait()
	}
}

// gated is a source that waits its turn before it asks anything, so that two parts never race for GitHub's lane.
type gated struct {
	source.Source
	week *week
}

func (g gated) Look(ctx context.Context, look source.Look) (source.Found, error) {
	name := "look " + look.Repo.Name
	if look.Repo.Host == "" {
		name = idle + name
	}
	if err := g.week.gate(ctx, name); err != nil {
		return source.Found{}, err
	}
	found, err := g.Source.Look(ctx, look)
	// Two triggers with one filter find the same event, and their rechecks need names that tell them apart.
	for id, events := range found.Events {
		found.Events[id] = slices.Clone(events)
		for i := range events {
			found.Events[id][i].BranchHint += " " + id
		}
	}
	return found, err
}

func (g gated) Recheck(ctx context.Context, about source.About) (string, error) {
	if err := g.week.gate(ctx, "recheck "+about.Event.Subject+about.Event.Key+about.Event.BranchHint); err != nil {
		return "", err
	}
	return g.Source.Recheck(ctx, about)
}

// Write takes the engine's errors, of which a living one may have none.
func (w *week) Write(line []byte) (int, error) {
	if w.life.Err() == nil {
		w.t.Errorf("the engine logged %s", line)
	}
	return len(line), nil
}

// crash closes the database first, so that the engine stores nothing on its way out.
func (w *week) crash() {
	if w.engine == nil {
		return
	}
	synctest.Wait()
	require.NoError(w.t, w.engine.store.Close())
	w.end()
	w.parts.Wait()
	require.NoError(w.t, w.engine.Close())
	synctest.Wait()
	w.engine, w.waiting, w.crashAt = nil, nil, 0
}

// gate returns when it is the caller's turn. All else then waits, so the caller may use the whole week.
func (w *week) gate(ctx context.Context, name string) error {
	turn := make(chan struct{})
	w.mu.Lock()
	w.waiting = append(w.waiting, waiter{name, turn})
	w.mu.Unlock()
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
		w.mu.Lock()
		defer w.mu.Unlock()
		w.waiting = slices.DeleteFunc(w.waiting, func(other waiter) bool { return other.turn == turn })
		return ctx.Err()
	}
}

// settle runs the engine until it has nothing to do at this time, or crashes.
func (w *week) settle() {
	for turns := 0; w.engine != nil; turns++ {
		require.Less(w.t, turns, 100_000, "the engine never comes to rest")
		synctest.Wait()
		if w.launchSessions() {
			continue
		}
		if len(w.waiting) == 0 {
			return
		}
		slices.SortStableFunc(w.waiting, func(a, b waiter) int { return cmp.Compare(a.name, b.name) })
		var i int
		if !strings.HasPrefix(w.waiting[0].name, idle) {
			if w.crashAt--; w.crashAt == 0 {
				w.note("crash in the middle")
				w.crash()
				return
			}
			if w.stormy && w.chance(100) {
				w.happen()
			}
			i = w.dice.IntN(len(w.waiting))
		}
		next := w.waiting[i]
		w.waiting = slices.Delete(w.waiting, i, i+1)
		close(next.turn)
	}
}

// pass jumps ahead, and then goes in short steps for as long as the engine writes to GitHub.
func (w *week) pass(d time.Duration) {
	for w.wrote = true; w.wrote; d = 2 * time.Second {
		w.wrote = false
		w.timers.Advance(d)
		w.noteSchedules()
		w.settle()
	}
	if w.engine != nil {
		w.noteListening()
	}
}

// ask is a call by the user.
func ask[In, Out any](w *week, handler func(context.Context, In) (Out, error), in In) (out Out) {
	var err error
	w.crashAt = 0
	w.parts.Go(func() { out, err = handler(w.life, in) })
	w.settle()
	require.NoError(w.t, err)
	return out
}

func (w *week) write(change func(*store.Tx) error) {
	require.NoError(w.t, w.engine.store.Write(change))
	synctest.Wait()
}

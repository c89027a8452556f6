// Package engine puts the parts together, and holds the handlers of the operations. Handlers store what
// the user wants; the watcher, the dispatcher and the supervisor reread the store and make it so.
package engine

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/engine/followup"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/engine/labels"
	"switchboard/backend/engine/macrorun"
	"switchboard/backend/engine/pool"
	"switchboard/backend/engine/runner"
	"switchboard/backend/engine/watch"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/home"
	"switchboard/backend/mcp"
	"switchboard/backend/notify"
	"switchboard/backend/outbox"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/ci"
	"switchboard/backend/source/comment"
	"switchboard/backend/source/issues"
	"switchboard/backend/source/schedule"
	"switchboard/backend/store"
	"switchboard/backend/version"
)

// Options says where an engine keeps its data and what it talks to. A part that is nil is the real one.
type Options struct {
	Home home.Dir
	// Run says that Serve will be called. Without it the engine only reads and saves.
	Run bool

	Clock     clockwork.Clock
	Driver    agent.Driver
	Transport http.RoundTripper
	Notify    func(context.Context, notify.Notice) error
}

// Engine is one data folder at work. Whoever opens it holds the folder's lock.
type Engine struct {
	options   Options
	clock     clockwork.Clock
	log       *slog.Logger
	logFile   io.Closer
	store     *store.Store
	github    *github.Hub
	driver    agent.Driver
	keeper    *keeper.Keeper
	dispatch  *dispatch.Dispatcher
	watcher   *watch.Watcher
	labels    *labels.Writer
	follower  *followup.Follower
	runner    *runner.Supervisor
	sources   map[source.Kind]source.Source
	config    *config.Loader
	servers   *mcp.Hub
	macros    *macrorun.Runner
	residents *pool.Pool
	backingUp sync.Mutex
	viewing   atomic.Pointer[view]
}

// Open opens the data folder and clears up after a crash.
func Open(ctx context.Context, options Options) (*Engine, error) {
	if options.Clock == nil {
		options.Clock = clockwork.NewRealClock()
	}
	if options.Driver == nil {
		options.Driver = realDriver(options.Home)
	}
	if options.Notify == nil {
		options.Notify = notify.Send
	}
	e := &Engine{options: options, clock: options.Clock, driver: options.Driver}
	path, err := options.Home.Database()
	if err != nil {
		return nil, err
	}
	if e.store, err = store.Open(ctx, path, e.clock); err != nil {
		return nil, err
	}
	e.log, e.logFile = options.Home.Log()
	e.github = github.NewHub(github.Options{Clock: e.clock, Transport: options.Transport})
	e.openConfig()
	e.keeper = &keeper.Keeper{Store: e.store, GitHub: e.github, DataDir: string(options.Home)}
	e.residents = &pool.Pool{Store: e.store, Clock: e.clock, Log: e.log, Home: options.Home, GitHub: e.github, Keeper: e.keeper}
	e.dispatch = &dispatch.Dispatcher{Store: e.store, Clock: e.clock, Home: options.Home, Config: e.config}
	e.watcher = &watch.Watcher{Store: e.store, Clock: e.clock, Log: e.log, GitHub: e.github, Dispatch: e.dispatch, Refs: e.residents}
	e.sources = map[source.Kind]source.Source{
		source.KindCI: ci.New(e.github), source.KindIssues: issues.New(e.github), source.KindCard: card.New(e.github), source.KindComment: comment.New(e.github),
		source.KindMCP: e.openServers(), source.KindSchedule: schedule.Source{}, source.KindHand: source.Hand{},
	}
	e.watcher.Sources = e.sources
	e.labels = &labels.Writer{Store: e.store, Clock: e.clock, Log: e.log, GitHub: e.github}
	e.follower = &followup.Follower{Store: e.store, Clock: e.clock, Log: e.log, GitHub: e.github}
	e.runner = &runner.Supervisor{
		Store: e.store, Clock: e.clock, Log: e.log, Home: options.Home,
		Driver: e.driver, GitHub: e.github, Sources: e.sources, Config: e.config, Keeper: e.keeper, Labels: e.labels, Recheck: e.follower.Recheck,
	}
	e.macros = &macrorun.Runner{
		Store: e.store, Clock: e.clock, Log: e.log, Dispatch: e.dispatch, Servers: e.servers, Sources: e.sources, Notify: options.Notify,
	}
	if err := e.clearUp(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// clearUp ends what a crash left running, and the jobs whose time ran out while no engine ran.
func (e *Engine) clearUp(ctx context.Context) error {
	sessions, macros := e.runner.Recover(ctx), e.macros.Recover(ctx)
	_, jobs := e.settleJobs()
	return errors.Join(sessions, macros, jobs)
}

// Close releases the database. Serve must have returned.
func (e *Engine) Close() error {
	e.servers.Close()
	return errors.Join(e.store.Close(), e.logFile.Close())
}

// Running reports whether the engine polls and launches.
func (e *Engine) Running() bool { return e.options.Run }

// Feed returns the change feed.
func (e *Engine) Feed() *feed.Feed { return &e.store.Feed }

// Serve polls, launches and notifies until ctx ends, and returns once every agent is gone.
func (e *Engine) Serve(ctx context.Context) error {
	e.log.Info("engine started", "version", version.Version)
	defer e.log.Info("engine stopped")
	notices := outbox.Worker[notify.Notice]{Store: e.store, Clock: e.clock, Log: e.log, Gather: burst, Deliver: e.notify, Retry: notify.Retry}
	if err := e.follower.Recover(); err != nil {
		e.log.Error("queued follow-ups were not taken back", "error", err)
	}
	var parts sync.WaitGroup
	for name, serve := range map[string]func(context.Context) error{
		"watcher":           e.watcher.Serve,
		"dispatcher":        e.dispatch.Serve,
		"supervisor":        e.runner.Serve,
		"notifications":     notices.Serve,
		"state labels":      e.labels.Serve,
		"issue writes":      e.labels.Deliver,
		"follow-up":         e.follower.Serve,
		"MCP servers":       e.serveServers,
		"macros":            e.serveMacros,
		"only if":           e.macros.Screen,
		"jobs":              e.serveJobs,
		"residents":         e.residents.Serve,
		"config.yaml":       e.serveConfig,
		"attached failures": e.tellOfFailures,
		"coverage":          e.keepCoverage,
		"backups":           e.keepBackups,
		"memory":            e.trimAfterWork,
		"holds":             e.expireHolds,
		"housekeeping":      e.keepHouse,
	} {
		parts.Go(func() { e.keepUp(ctx, name, serve) })
	}
	parts.Wait()
	return nil
}

// keepUp starts a part again after an error. Parts reread the store, so a restart loses nothing.
func (e *Engine) keepUp(ctx context.Context, name string, serve func(context.Context) error) {
	var last string
	for {
		if err := serve(ctx); err != nil && ctx.Err() == nil && err.Error() != last {
			last = err.Error()
			e.log.Error("a part of the engine failed and starts again", "part", name, "error", err)
		}
		select {
		case <-e.clock.After(2 * time.Second):
		case <-ctx.Done():
			return
		}
	}
}

// write is store.Write for a change that has a result.
func write[T any](e *Engine, change func(*store.Tx) (T, error)) (result T, err error) {
	err = e.store.Write(func(tx *store.Tx) (err error) {
		result, err = change(tx)
		return err
	})
	return result, err
}

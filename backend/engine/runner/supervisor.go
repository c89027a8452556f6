// Package runner gives each session that has work a process, and takes it away again.
//
// The database is the only channel into it. Operations store what the user wants (a message, an answer,
// a stop), and a session's run rereads that and acts on it. So a first launch, a resume after parking and
// a recovery after a crash are one path.
package runner

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"switchboard/backend/config"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/engine/labels"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/home"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
)

// Supervisor owns the agents' processes.
type Supervisor struct {
	Store   *store.Store
	Clock   clockwork.Clock
	Log     *slog.Logger
	Home    home.Dir
	Driver  agent.Driver
	GitHub  *github.Hub
	Sources map[source.Kind]source.Source
	Config  *config.Loader
	Keeper  *keeper.Keeper
	Labels  *labels.Writer
	// Recheck calls off a round of follow-up whose cause has gone.
	Recheck func(context.Context, store.Round) (calledOff bool, err error)

	// leaving counts the processes that are still exiting while their run's next step has begun.
	leaving sync.WaitGroup

	mu   sync.Mutex // guards runs and setbacks
	runs map[string]*run
	// setbacks counts, by session, the passing failures in a row that kept it from launching.
	setbacks map[string]int
}

// Serve launches sessions until ctx ends. Then it ends every process and leaves the sessions to be resumed.
func (s *Supervisor) Serve(ctx context.Context) error {
	changes := s.Store.Feed.Subscribe(feed.Sessions, feed.Triggers, feed.Settings)
	defer changes.Close()
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer s.leaving.Wait()
	defer running.Wait()
	defer cancel()
	for ctx.Err() == nil {
		if err := s.reconcile(ctx, changes, &running); err != nil {
			return err
		}
		changes.Wait(ctx, s.Clock, time.Hour)
	}
	return nil
}

func (s *Supervisor) reconcile(ctx context.Context, changes *feed.Reader, running *sync.WaitGroup) error {
	batch := changes.Take()
	// Held over the read: a run that ended between the read and the map would be started again.
	s.mu.Lock()
	defer s.mu.Unlock()
	live, err := s.Store.ActiveSessions()
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, current := range live {
		if r := s.runs[current.ID]; r != nil {
			wanted[r.id] = r.wanted(current)
		}
		if s.runs[current.ID] != nil || (current.State != session.Starting && current.State != session.Working) {
			continue
		}
		r := newRun(ctx, s, current)
		if s.runs == nil {
			s.runs, s.setbacks = map[string]*run{}, map[string]int{}
		}
		s.runs[r.id], wanted[r.id] = r, true
		running.Go(func() {
			r.live(ctx)
			s.mu.Lock()
			delete(s.runs, r.id)
			s.mu.Unlock()
			close(r.gone)
			changes.Nudge()
			s.measure(ctx, r.workspaceID)
		})
	}
	for id, r := range s.runs {
		if !wanted[id] {
			r.abandon()
		}
		if concerns(batch, id) {
			r.poke()
		}
	}
	return nil
}

func concerns(batch feed.Batch, sessionID string) bool {
	for _, change := range batch.Changes {
		if change.Topic != feed.Sessions || change.ID == sessionID {
			return true
		}
	}
	return batch.Reset
}

func (s *Supervisor) measure(ctx context.Context, workspaceID string) {
	if w, err := s.Store.Workspace(workspaceID); err == nil && !w.InUse {
		_, _ = s.Keeper.Measure(ctx, w) // a listing measures what has no size
	}
}

// Await returns once a session that has been stopped has no process left.
func (s *Supervisor) Await(ctx context.Context, id string) error {
	s.mu.Lock()
	r := s.runs[id]
	s.mu.Unlock()
	if r == nil {
		return nil
	}
	select {
	case <-r.gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// setback counts one more passing failure of a session, or forgets them.
func (s *Supervisor) setback(id string, failed bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !failed {
		delete(s.setbacks, id)
		return 0
	}
	s.setbacks[id]++
	return s.setbacks[id]
}

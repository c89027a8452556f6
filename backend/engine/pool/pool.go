// Package pool keeps the residents warm. It rereads the store and does what is missing: cloning, fetching,
// warming, following and deleting. A repository has one such job at a time, and a resident is stored as warm
// only after its last step, so whatever a crash interrupts is scrap.
package pool

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/config"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/feed"
	"switchboard/backend/github"
	"switchboard/backend/home"
	"switchboard/backend/notify"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/store"
)

const (
	// diskRecheck is how often free space is read while a resident waits for it.
	diskRecheck = 5 * time.Second
	// The pause after a failure that may pass doubles from firstPause to longestPause.
	firstPause, longestPause = 10 * time.Second, 10 * time.Minute
)

// Pool owns the residents' worktrees until a session takes them.
type Pool struct {
	Store  *store.Store
	Clock  clockwork.Clock
	Log    *slog.Logger
	Home   home.Dir
	GitHub *github.Hub
	Keeper *keeper.Keeper

	// mu guards the rest, and is held from reading the store to starting the job that follows from it.
	mu sync.Mutex
	// jobs and setbacks are by project id for a repository's job, and by tree for a scrap's.
	jobs     map[string]*job
	setbacks map[string]setback
	changes  *feed.Reader
}

type job struct {
	projectID string
	// wanted, if set, says whether the job should go on.
	wanted func(resident.Survey) bool
	// tree and log are those of a warming.
	tree   string
	log    *journal
	cancel context.CancelFunc
	done   chan struct{}
}

type setback struct {
	pause time.Duration
	until time.Time
}

// Serve keeps the residents warm until ctx ends, and returns once its commands are gone.
func (p *Pool) Serve(ctx context.Context) error {
	changes := p.Store.Feed.Subscribe(feed.Residents, feed.Projects, feed.Settings)
	defer changes.Close()
	p.mu.Lock()
	p.changes = changes
	p.mu.Unlock()
	defer p.halt(func(*job) bool { return true })
	for ctx.Err() == nil {
		changes.Take()
		nap, err := p.tendAll(ctx)
		if err != nil {
			return err
		}
		changes.Wait(ctx, p.Clock, nap)
	}
	return nil
}

func (p *Pool) tendAll(ctx context.Context) (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	nap := time.Hour
	projects, err := p.Store.OnboardedProjects()
	if err != nil {
		return 0, err
	}
	for _, each := range projects {
		s, onboarded, failure := p.survey(each)
		if onboarded && failure == nil {
			failure = errors.Join(p.tend(ctx, each, s), p.tell(each, s))
		}
		// One repository's trouble must not end the others' installs.
		if failure != nil {
			p.Log.Warn("cannot tend a repository's residents", "repo", each.Repo, "error", failure)
		}
		starved := slices.ContainsFunc(s.Standings(), func(r resident.Resident) bool { return r.State == resident.Degraded })
		if failure != nil || starved || s.Requested > 0 && s.Disk.Free < s.Floor {
			nap = diskRecheck
		}
	}
	scraps, err := p.Store.Scraps()
	for _, scrap := range scraps {
		if !p.inUse(scrap.Tree) && !p.pausing(scrap.Tree) {
			p.start(ctx, scrap.Tree, &job{projectID: scrap.ProjectID, tree: scrap.Tree}, func(ctx context.Context) error { return p.discard(ctx, scrap) })
		}
	}
	for _, s := range p.setbacks {
		if left := p.Clock.Until(s.until); left > -diskRecheck {
			nap = min(nap, max(left, time.Second))
		}
	}
	return nap, err
}

func (p *Pool) survey(of project.Project) (s resident.Survey, onboarded bool, err error) {
	s, err = store.Read(p.Store, func(q store.Queries) (s resident.Survey, err error) {
		s, onboarded, err = keeper.Survey(q, of, string(p.Home))
		return s, err
	})
	return s, onboarded, err
}

// tend starts a repository's next job. It needs mu.
func (p *Pool) tend(ctx context.Context, of project.Project, s resident.Survey) error {
	if j := p.jobs[of.ID]; j != nil {
		if j.wanted != nil && !j.wanted(s) {
			j.cancel()
		}
		return nil
	}
	for _, r := range s.Residents {
		// With no job, one that is warming was interrupted. One that is no longer warm gives its space back first.
		if standing := s.Standing(r); r.Tree != "" && (r.State != resident.Warm || standing.State != resident.Warm) {
			return p.evict(r, standing.Reason)
		}
	}
	// A registration that has just been changed has no problem, and does not wait out the pause of the last one.
	if s.Behind() && (s.Problem == "" || s.Tip != s.Seen || !p.pausing(of.ID)) {
		wanted := func(now resident.Survey) bool { return now.Ref == s.Ref }
		p.start(ctx, of.ID, &job{projectID: of.ID, wanted: wanted}, func(ctx context.Context) error { return p.fetch(ctx, of, s.Registration) })
		return nil
	}
	if s.Problem != "" || s.SHA == "" || p.pausing(of.ID) {
		return nil
	}
	for i, standing := range s.Standings() {
		r := s.Residents[i]
		switch {
		case standing.State == resident.Warm && r.SHA != s.SHA:
			p.start(ctx, of.ID, &job{projectID: of.ID}, func(ctx context.Context) error { return p.follow(ctx, of, r, s.Registration) })
			return nil
		case resident.Unwarmed(standing) && !s.Awaits:
			return p.startWarming(ctx, of, s, r)
		}
	}
	return nil
}

func (p *Pool) evict(r resident.Resident, reason string) error {
	return p.Store.Write(func(tx *store.Tx) error {
		return tx.EditResident(r, func(r *resident.Resident) error { return tx.Evict(r, reason) })
	})
}

// tell notifies the user when a repository has become warm, has failed or has run out of space.
func (p *Pool) tell(of project.Project, s resident.Survey) error {
	state, reason := s.State()
	if state == s.Told || state == resident.RepoOnboarding || state == resident.RepoCold {
		return nil
	}
	notice := notify.Notice{Kind: config.NoticeTrouble, Title: of.Repo + " is " + string(state), Body: reason}
	if state == resident.RepoWarm {
		notice.Kind, notice.Body = config.NoticeFinished, "Its sessions start in a worktree that is ready."
	}
	if state == resident.RepoFailed {
		notice.Title = of.Repo + " could not be made ready"
	}
	return p.Store.Write(func(tx *store.Tx) error {
		return errors.Join(tx.Want("repo/"+of.ID, notice), tx.EditRegistration(of.ID, func(r *resident.Registration) { r.Told = state }))
	})
}

// start needs mu. A job's error pauses its key.
func (p *Pool) start(ctx context.Context, key string, j *job, work func(context.Context) error) {
	if p.jobs == nil {
		p.jobs, p.setbacks = map[string]*job{}, map[string]setback{}
	}
	ctx, j.cancel = context.WithCancel(ctx)
	j.done, p.jobs[key] = make(chan struct{}), j
	go func() {
		defer close(j.done)
		defer j.cancel()
		err := work(ctx)
		p.mu.Lock()
		defer p.mu.Unlock()
		pause := min(max(firstPause, 2*p.setbacks[key].pause), longestPause)
		delete(p.jobs, key)
		delete(p.setbacks, key)
		if err != nil && ctx.Err() == nil {
			p.Log.Warn("a resident's step failed", "project", j.projectID, "error", err)
			p.setbacks[key] = setback{pause, p.Clock.Now().Add(pause)}
		}
		p.nudge()
	}()
}

// nudge needs mu.
func (p *Pool) nudge() {
	if p.changes != nil {
		p.changes.Nudge()
	}
}

func (p *Pool) pausing(key string) bool { return p.Clock.Now().Before(p.setbacks[key].until) }

func (p *Pool) inUse(tree string) bool {
	for _, j := range p.jobs {
		if j.tree == tree {
			return true
		}
	}
	return false
}

// halt ends the jobs that match, and waits for them.
func (p *Pool) halt(matches func(*job) bool) {
	var ending []*job
	p.mu.Lock()
	for _, j := range p.jobs {
		if matches(j) {
			j.cancel()
			ending = append(ending, j)
		}
	}
	p.mu.Unlock()
	for _, j := range ending {
		<-j.done
	}
}

// Survey is how a project's residents stand, with the log so far of one that is warming. What it finds that
// the feed could not announce, such as a deleted folder, is then mended.
func (p *Pool) Survey(of project.Project) (resident.Survey, bool, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, onboarded, err := p.survey(of)
	j := p.jobs[of.ID]
	for i, r := range s.Residents {
		if j != nil && j.log != nil && j.tree == r.Tree {
			s.Residents[i].Log, s.Residents[i].Logged = j.log.lines()
		}
	}
	if state, _ := s.State(); j == nil && (s.Busy() || s.Requested > 0 && state != s.Told && !s.Awaits) {
		p.nudge()
	}
	return s, onboarded, err
}

package dispatch

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/backtest"
	"switchboard/backend/condition"
	"switchboard/backend/config"
	"switchboard/backend/home"
	"switchboard/backend/job"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/ci"
	"switchboard/backend/source/issues"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
	"switchboard/backend/trigger"
)

func TestMain(m *testing.M) {
	// A history takes a hundred requests and transactions. The command line can still ask for more.
	_ = flag.Set("rapid.checks", "12")
	looks.Main(m)
}

// live is the real source, store and dispatcher on a clock that the test moves. Only the agents are played.
type live struct {
	*looks.World
	*Dispatcher
	t       *rapid.T
	setup   backtest.Setup
	source  source.Source
	trigger trigger.Trigger
	repo    source.Repo
	found   source.Found
	// began is by the key of an event, and ends by session.
	began, ends map[string]stamp.Time
	// moments are when something may come free.
	moments []stamp.Time
}

func (l *live) now() stamp.Time { return stamp.Of(l.World.Clock.Now()) }

func (l *live) write(change func(*store.Tx) error) { require.NoError(l.t, l.Store.Write(change)) }

func (l *live) look() source.Look {
	watch := source.Watch{TriggerID: l.trigger.ID, Filter: l.trigger.Filter, Baseline: l.trigger.BaselineAt.Time()}
	return source.Look{Repo: l.repo, Watches: []source.Watch{watch}, State: l.found.State, Now: l.World.Clock.Now(), Known: func(id, key string) bool {
		known, err := l.Store.HasEvent(id, key)
		return err == nil && known
	}}
}

func (l *live) poll() {
	var err error
	l.found, err = l.source.Look(l.t.Context(), l.look())
	require.NoError(l.t, err)
	l.write(func(tx *store.Tx) error {
		if l.found.Passed != nil {
			require.NoError(l.t, Passed(tx, l.trigger.ID, l.found.Passed))
		}
		t, err := tx.Trigger(l.trigger.ID)
		require.NoError(l.t, err)
		_, err = l.Receive(tx, t, l.found.Events[t.ID], tx.Now)
		require.NoError(l.t, err)
		screening, err := tx.ScreeningEvents()
		for _, e := range screening {
			require.NoError(l.t, l.Screened(tx, e.ID, condition.Unmet(t.OnlyIf, condition.Event{Names: e.Kind.Fields(), Fields: e.Found.Fields})))
		}
		return err
	})
	l.settle()
}

// settle launches what leaves the queue, after the recheck, until nothing more does.
func (l *live) settle() {
	for again := true; again; {
		_, err := l.pass(l.t.Context())
		require.NoError(l.t, err)
		sessions, err := l.Store.LiveSessions()
		require.NoError(l.t, err)
		again = false
		for _, s := range sessions {
			if s.State == session.Starting {
				again = !l.launch(s) || again
			}
		}
	}
}

func (l *live) launch(s session.Session) bool {
	e, err := l.Store.Event(s.EventID)
	require.NoError(l.t, err)
	lapsed, err := l.source.Recheck(l.t.Context(), source.About{Repo: l.repo, Filter: l.trigger.Filter, Event: e.Found})
	require.NoError(l.t, err)
	l.write(func(tx *store.Tx) error {
		if lapsed != "" {
			require.NoError(l.t, tx.Withdraw(s))
			return Skip(tx, e, lapsed)
		}
		ends := tx.Now.Add(l.setup.Takes)
		s.State, l.began[e.Key], l.ends[s.ID] = session.Working, tx.Now, ends
		l.moments = append(l.moments, ends, tx.Now.Add(day), ends.Add(day), ends.Add(day)+1)
		return tx.SaveSession(s)
	})
	return lapsed == ""
}

func (l *live) wait(d time.Duration) {
	for until := l.now().Add(d); l.now() < until; l.settle() {
		l.moments = slices.DeleteFunc(l.moments, func(at stamp.Time) bool { return at <= l.now() })
		l.World.Clock.Advance(slices.Min(append(l.moments, until)).Sub(l.now()))
		for id, at := range l.ends {
			if at != l.now() {
				continue
			}
			l.write(func(tx *store.Tx) error {
				_, err := tx.EditSession(id, func(s *session.Session) { s.State, s.ActiveAt = session.Finished, at })
				require.NoError(l.t, err)
				return tx.SaveAttempt(session.Attempt{ID: id, SessionID: id, CostUSD: l.setup.CostUSD, StartedAt: at - 1, EndedAt: at})
			})
		}
	}
}

func pick[T any](t *rapid.T, name string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, name)
}

// runs returns what makes one thing happen in CI.
func runs(t *rapid.T, repo *fakegithub.Repo) func() {
	var commit int
	var red []int64
	return func() {
		if len(red) > 0 && rapid.IntRange(0, 5).Draw(t, "re-run") == 5 {
			at, conclusion := rapid.IntRange(0, len(red)-1).Draw(t, "which"), pick(t, "again", "success", "failure")
			repo.Rerun(red[at])
			if repo.FinishRun(red[at], conclusion, ""); conclusion == "success" {
				red = slices.Delete(red, at, at+1)
			}
			return
		}
		commit += pick(t, "pushed", 1, 1, 0)
		conclusion := pick(t, "conclusion", "failure", "failure", "failure", "success", "success", "cancelled")
		id := repo.AddRun(fakegithub.Run{
			Workflow: pick(t, "workflow", "test", "lint", "docs"), SHA: fmt.Sprintf("%040d", commit),
			Branch: pick(t, "branch", "main", "main", "main", "main", "topic"), Fork: rapid.IntRange(0, 9).Draw(t, "fork") == 9,
		}, conclusion)
		if conclusion == "failure" {
			red = append(red, id)
		}
	}
}

// relabellings returns what makes one thing happen to an issue.
func relabellings(t *rapid.T, repo *fakegithub.Repo) func() {
	for _, author := range []string{fakegithub.Maintainer, fakegithub.Maintainer, fakegithub.Teammate, fakegithub.Teammate, fakegithub.Stranger} {
		repo.OpenIssue(fakegithub.Issue{Title: "By " + author, Author: author})
	}
	closed := map[int]bool{}
	return func() {
		switch number := rapid.IntRange(1, 5).Draw(t, "issue"); {
		case closed[number]:
			repo.Reopen(number)
			delete(closed, number)
		case rapid.IntRange(0, 6).Draw(t, "close") == 6:
			repo.CloseIssue(number)
			closed[number] = true
		case slices.Contains(repo.Labels(number), "bug"):
			repo.Unlabel(number, "bug")
		default:
			repo.Label(number, "bug")
		}
	}
}

func drawSetup(t *rapid.T, filter source.Filter) backtest.Setup {
	d := trigger.Draft{
		Name: "t", Filter: filter, Prompt: "Work.", AtOnce: pick(t, "at once", 1, 2, 3), MayWait: pick(t, "may wait", 2, 0, 1, 10),
		OneProblem: filter.CI != nil && rapid.Bool().Draw(t, "one problem"), Budget: trigger.Budget{DayUSD: pick(t, "day", 0.0, 0, 3)},
		OnlyIf: pick(t, "only if", nil, nil, []condition.Condition{{Expression: "event.number != 2"}}),
	}
	settings := config.Defaults()
	settings.MinFreeMB = 0
	settings.AutoAtOnce, settings.AutoPerDay = pick(t, "app at once", 10, 1, 2), pick(t, "app a day", 50, 2, 4)
	return backtest.Setup{Draft: d, Slots: Slots(d, project.Project{}), Settings: settings, Takes: time.Duration(pick(t, "takes", 20, 5, 180)) * time.Minute, CostUSD: 1}
}

func TestABacktestDecidesAsTheLiveEngineDoes(t *testing.T) {
	for _, filter := range []source.Filter{
		{Kind: source.KindCI, CI: &source.CIFilter{}},
		{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "bug"}},
		{Kind: source.KindCard, Card: &source.CardFilter{Label: "bug"}},
	} {
		t.Run(string(filter.Kind), func(t *testing.T) {
			t.Parallel()
			w, dir := looks.NewWorld(t), t.TempDir()
			db, err := store.Open(t.Context(), filepath.Join(dir, "db"), w.Clock)
			require.NoError(t, err)
			defer db.Close()
			d := &Dispatcher{Store: db, Clock: w.Clock, Home: home.Dir(dir), Config: &config.Loader{Path: filepath.Join(dir, "config.yaml")}}
			rapid.Check(t, func(t *rapid.T) { sameDecisions(t, w, d, filter) })
		})
	}
}

func sameDecisions(t *rapid.T, w *looks.World, d *Dispatcher, filter source.Filter) {
	id := store.NewID()
	repo := w.Server.AddRepo("acme/" + id)
	l := &live{
		World: w, Dispatcher: d, t: t, setup: drawSetup(t, filter), repo: source.Repo{Host: fakegithub.Host, Name: repo.Name()},
		source: map[source.Kind]source.Source{source.KindCI: ci.New(w.Hub), source.KindIssues: issues.New(w.Hub), source.KindCard: card.New(w.Hub)}[filter.Kind],
		began:  map[string]stamp.Time{}, ends: map[string]stamp.Time{},
	}
	scene := relabellings
	if filter.CI != nil {
		scene = runs
	}
	happen := scene(t, repo)
	l.trigger = trigger.Trigger{ID: id, ProjectID: id, Draft: l.setup.Draft, CreatedAt: l.now()}
	l.wait(time.Hour)
	var err error
	l.found, err = l.source.Look(t.Context(), l.look())
	require.NoError(t, err)
	l.trigger.BaselineAt = l.now()
	l.write(func(tx *store.Tx) error {
		require.NoError(t, tx.SaveSettings(l.setup.Settings))
		require.NoError(t, tx.SaveProject(project.Project{ID: id, Name: id, Path: "/" + id, Host: l.repo.Host, Repo: l.repo.Name, DefaultBranch: "main"}))
		return tx.SaveTrigger(l.trigger)
	})
	// The next history shares the store, and must find nothing running and no limit in use.
	defer func() {
		l.write(func(tx *store.Tx) error { return Pause(tx, l.trigger, "") })
		l.wait(2 * day)
	}()

	for range rapid.IntRange(10, 24).Draw(t, "happenings") {
		// The odd second keeps a happening from falling on the very moment at which a session ends.
		l.wait(time.Duration(pick(t, "gap", 1, 2, 4, 8, 30, 900))*time.Minute + time.Second)
		happen()
		l.poll()
	}
	l.wait(time.Duration(pick(t, "rest", 1, 60, 3000)) * time.Minute)

	back := source.Retrospect{Look: l.look()}
	back.Known = nil
	back.Visit, err = w.Hub.Client(l.repo.Host).Visit(t.Context(), l.repo.Name, func() error { return nil })
	require.NoError(t, err)
	defer back.Visit.Leave()
	past, err := l.source.(source.Historian).Past(t.Context(), back)
	require.NoError(t, err)
	var replayed, lived []string
	for _, e := range backtest.Replay(l.setup, past, l.now()) {
		replayed = append(replayed, fmt.Sprintln(e.Key, e.At, e.State, e.Reason, e.StartedAt))
	}
	events, err := d.Store.Events(id, store.Page{})
	require.NoError(t, err)
	for _, e := range slices.Backward(events.Items) {
		lived = append(lived, fmt.Sprintln(e.Key, e.At, e.State, e.Reason, l.began[e.Key]))
	}
	require.Equal(t, lived, replayed)
}

func TestABacktestKeepsToTheCapsOnJobs(t *testing.T) {
	began := time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC)
	past, d := source.Past{From: began}, trigger.Draft{Job: &job.Start{}}
	for _, minute := range []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 59, 60} {
		past.Events = append(past.Events, source.Event{Key: fmt.Sprint(minute), At: began.Add(time.Duration(minute) * time.Minute)})
	}
	decided := backtest.Replay(backtest.Setup{Draft: d, Slots: Slots(d, project.Project{}), Takes: time.Hour}, past, 0)
	require.Equal(t, job.Capped(job.MostPerHour, 0), decided[10].Reason)
	require.Equal(t, trigger.Started, decided[11].State)
}

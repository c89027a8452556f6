package engine_test

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent/claude"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/notify"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/trigger"
)

// TestMain gives this process a scratch account too, since an engine that runs in it starts git from its environment.
func TestMain(m *testing.M) {
	code, err := inSandbox(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func inSandbox(m *testing.M) (int, error) {
	if _, err := stage.Binary(); err != nil {
		return 1, err
	}
	dir, err := os.MkdirTemp("", "sb")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	box, err := sandbox.New(dir)
	if err != nil {
		return 1, err
	}
	env := box.Env("GH_HOST="+fakegithub.Host, "GH_TOKEN="+fakegithub.Token, "TMPDIR="+os.TempDir())
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return 1, err
		}
	}
	return m.Run(), nil
}

// sleepyClock is a computer that can sleep: the time jumps, and timers do not notice.
type sleepyClock struct {
	clockwork.Clock
	slept atomic.Int64
}

func (c *sleepyClock) Now() time.Time                  { return c.Clock.Now().Add(time.Duration(c.slept.Load())) }
func (c *sleepyClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
func (c *sleepyClock) sleep(d time.Duration)           { c.slept.Add(int64(d)) }

// world is a stage with a project, and shorthands for what the tests do in it.
type world struct {
	*stage.Stage
	t       *testing.T
	clock   *sleepyClock
	project project.Project
	// transport leads to a GitHub other than the stage's own, if it is set.
	transport http.RoundTripper
	// quit stops the engine that runs in this process.
	quit func()

	mu      sync.Mutex
	notices []notify.Notice
}

// newWorld runs the engine in this process, where the race detector sees it. env is for claude.
func newWorld(t *testing.T, env ...string) *world {
	t.Helper()
	w := emptyWorld(t, env...)
	w.GitHub.SetClock(w.clock)
	w.open()
	w.addProject()
	return w
}

// binaryWorld runs the real binary, which can be killed.
func binaryWorld(t *testing.T) *world {
	t.Helper()
	w := emptyWorld(t)
	require.NoError(t, w.Serve())
	w.addProject()
	return w
}

func emptyWorld(t *testing.T, env ...string) *world {
	t.Parallel()
	w := &world{Stage: stage.Start(t), t: t, clock: &sleepyClock{Clock: clockwork.NewRealClock()}}
	w.Setenv(append(env, "CLAUDE_CODE_MAX_RETRIES=0")...)
	return w
}

func (w *world) addProject() { w.project = do(w, api.AddProject, engine.AddProject{Path: w.Checkout}) }

func (w *world) open() {
	env := w.Env()
	e, err := engine.Open(w.t.Context(), engine.Options{
		Home: w.Home, Run: true, Clock: w.clock, Transport: cmp.Or(w.transport, w.GitHub.Transport()),
		Driver: claude.New(claude.Options{Env: func() []string { return env }}),
		Notify: func(_ context.Context, n notify.Notice) error {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.notices = append(w.notices, n)
			return nil
		},
	})
	require.NoError(w.t, err)
	socket, err := w.Home.Socket()
	require.NoError(w.t, err)
	listener, err := net.Listen("unix", socket)
	require.NoError(w.t, err)
	server := &http.Server{Handler: httpapi.Handler(api.Table.Bind(e))}
	ctx, cancel := context.WithCancel(context.Background())
	var parts sync.WaitGroup
	parts.Go(func() { _ = server.Serve(listener) })
	parts.Go(func() { _ = e.Serve(ctx) })
	w.quit = sync.OnceFunc(func() {
		cancel()
		_ = server.Close()
		parts.Wait()
		require.NoError(w.t, e.Close())
		require.NotContains(w.t, w.LogEnd(), "level=ERROR")
	})
	w.t.Cleanup(w.quit)
}

func do[In, Out any](w *world, operation op.Op[In, Out], in In) Out {
	w.t.Helper()
	return stage.Do(w.t, w.Stage, operation, in)
}

// refused returns the fault of a call that must fail.
func refused[In, Out any](w *world, operation op.Op[In, Out], in In) *fault.Error {
	w.t.Helper()
	_, err := operation.Call(stage.User(w.t.Context()), w, in)
	require.Error(w.t, err)
	return fault.From(err)
}

func (w *world) set(change func(*config.Settings)) {
	settings := do(w, api.GetSettings, engine.None{})
	change(&settings)
	do(w, api.UpdateSettings, settings)
}

func (w *world) trigger(filter source.Filter, changes []func(*trigger.Draft)) trigger.Trigger {
	w.t.Helper()
	draft := trigger.Draft{Filter: filter, Prompt: "Work on {{event.title}}.", AtOnce: 3, MayWait: 10}
	for _, change := range changes {
		change(&draft)
	}
	return do(w, api.CreateTrigger, engine.CreateTrigger{Project: w.project.ID, Draft: draft})
}

func (w *world) onIssues(changes ...func(*trigger.Draft)) trigger.Trigger {
	w.t.Helper()
	return w.trigger(source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "switchboard"}}, changes)
}

func (w *world) onCI(changes ...func(*trigger.Draft)) trigger.Trigger {
	w.t.Helper()
	return w.trigger(source.Filter{Kind: source.KindCI}, changes)
}

func oneAtOnce(d *trigger.Draft) { d.AtOnce = 1 }

// label opens an issue that has the trigger's label.
func (w *world) label(title string) int {
	number := w.Repo.OpenIssue(fakegithub.Issue{Title: title, Body: "The text of " + title})
	w.Repo.Label(number, "switchboard")
	return number
}

func (w *world) check(t trigger.Trigger) int {
	w.t.Helper()
	return do(w, api.CheckTrigger, engine.Ref{ID: t.ID}).NewEvents
}

// events waits until a trigger's events, oldest first, are in these states.
func (w *world) events(t trigger.Trigger, states ...trigger.EventState) []trigger.Event {
	w.t.Helper()
	events := stage.Await(w.t, w.Stage, api.ListEvents, engine.ListEvents{Trigger: t.ID}, func(l store.List[trigger.Event]) bool {
		slices.Reverse(l.Items)
		return slices.EqualFunc(l.Items, states, func(e trigger.Event, s trigger.EventState) bool { return e.State == s })
	})
	return events.Items
}

func (w *world) start(prompt string) string {
	w.t.Helper()
	return do(w, api.StartSession, engine.StartSession{Project: w.project.ID, Prompt: prompt}).ID
}

func (w *world) until(id string, holds func(engine.SessionDetail) bool) engine.SessionDetail {
	w.t.Helper()
	return stage.Await(w.t, w.Stage, api.GetSession, engine.Ref{ID: id}, holds)
}

// reaches waits for a state, and fails at once if the session fails instead.
func (w *world) reaches(id string, state session.State) engine.SessionDetail {
	w.t.Helper()
	s := w.until(id, func(s engine.SessionDetail) bool { return s.State == state || s.State == session.Failed })
	require.Equal(w.t, state, s.State, s.Detail)
	return s
}

func (w *world) held(id, why string) engine.SessionDetail {
	w.t.Helper()
	return w.until(id, func(s engine.SessionDetail) bool { return s.State == session.Queued && strings.Contains(s.Detail, why) })
}

func (w *world) sessions() []session.Session {
	return do(w, api.ListSessions, engine.ListSessions{}).Items
}

func (w *world) allow(id string) session.Request {
	w.t.Helper()
	in := engine.Answer{Session: id}
	in.Decision.Allow = true
	return do(w, api.Answer, in)
}

// said joins the texts of a session's messages.
func (w *world) said(id string) string {
	var texts []string
	for _, m := range do(w, api.ReadMessages, engine.ReadMessages{ID: id}).Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n")
}

// notified waits for a notification whose title has the text, and returns all such.
func (w *world) notified(title string) (found []notify.Notice) {
	w.t.Helper()
	matching := func() []notify.Notice {
		w.mu.Lock()
		defer w.mu.Unlock()
		return slices.DeleteFunc(slices.Clone(w.notices), func(n notify.Notice) bool { return !strings.Contains(n.Title, title) })
	}
	require.Eventually(w.t, func() bool { return len(matching()) > 0 }, stage.Patience, 10*time.Millisecond, "no notification says %q", title)
	return matching()
}

func (w *world) git(dir string, args ...string) string {
	w.t.Helper()
	out, err := git.Run(w.t.Context(), dir, args...)
	require.NoError(w.t, err)
	return out
}

func (w *world) write(path, content string) {
	w.t.Helper()
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o755))
}

func (w *world) read(parts ...string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	require.NoError(w.t, err)
	return string(content)
}

// wrap puts a script in front of one of the sandbox's programs, which it then runs.
func (w *world) wrap(program, script string) {
	w.t.Helper()
	link := filepath.Join(w.Sandbox.Bin, program)
	target, err := os.Readlink(link)
	require.NoError(w.t, err)
	require.NoError(w.t, os.Remove(link))
	w.write(link, fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", script, target))
}

func receive[T any](t *testing.T, from <-chan T) {
	t.Helper()
	select {
	case <-from:
	case <-time.After(stage.Patience):
		t.Fatal("the step was never reached")
	}
}

func noProcess(t *testing.T, s engine.SessionDetail) {
	t.Helper()
	require.NotEmpty(t, s.Attempts)
	for _, attempt := range s.Attempts {
		require.False(t, attempt.Process.Alive(), "process %d is still there", attempt.Process.PID)
	}
}

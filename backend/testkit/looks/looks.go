// Package looks drives a source against the GitHub stand-in on a fake clock, keeping the state, the
// baselines and the keys as the source contract says that the engine does.
package looks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
)

// SweepWait is long enough for any list's next sweep to fall due.
const SweepWait = 17 * time.Minute

// Main runs a package's tests with a scratch home and the stand-in's token in place of the developer's environment.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "looks")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	env := map[string]string{
		"PATH": os.Getenv("PATH"), "SYSTEMROOT": os.Getenv("SYSTEMROOT"),
		"HOME": home, "USERPROFILE": home, "TMPDIR": home, "TMP": home,
		"GH_TOKEN": fakegithub.Token, "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false",
	}
	os.Clearenv()
	for name, value := range env {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// World is a GitHub with one repository, and a hub that talks to it.
type World struct {
	Server *fakegithub.Server
	Repo   *fakegithub.Repo
	Clock  *clockwork.FakeClock
	Hub    *github.Hub
}

// NewWorld makes a world with the repository acme/api.
func NewWorld(tb testing.TB) *World {
	tb.Helper()
	w := &World{Server: fakegithub.Start(tb), Clock: clockwork.NewFakeClockAt(time.Date(2030, 1, 7, 9, 0, 0, 0, time.UTC))}
	w.Server.SetClock(w.Clock)
	w.Repo = w.Server.AddRepo("acme/api")
	w.Restart()
	return w
}

// Restart replaces the hub, and so forgets all that was only in memory.
func (w *World) Restart() {
	w.Hub = github.NewHub(github.Options{Clock: w.Clock, Transport: w.Server.Transport()})
}

// Rewriting returns a hub whose answers pass through edit, for those that the stand-in has no scene for.
func (w *World) Rewriting(edit func(path string, body []byte) []byte) *github.Hub {
	return github.NewHub(github.Options{Clock: w.Clock, Transport: rewriter{w.Server.Transport(), edit}})
}

// StalePages returns a hub to which every later page of a list is the first such page that it got.
func (w *World) StalePages() *github.Hub {
	var kept []byte
	return w.Rewriting(func(path string, body []byte) []byte {
		// GitHub's links to later pages name the repository by its id.
		if !strings.HasPrefix(path, "/repositories/") {
			return body
		}
		if kept == nil {
			kept = body
		}
		return kept
	})
}

type rewriter struct {
	next http.RoundTripper
	edit func(path string, body []byte) []byte
}

func (r rewriter) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := r.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	edited := *resp
	edited.Body = io.NopCloser(bytes.NewReader(r.edit(req.URL.Path, body)))
	return &edited, nil
}

// Sent returns the requests since the last call, each as its status and the last part of its path.
func (w *World) Sent() []string {
	var sent []string
	for _, r := range w.Server.Requests() {
		sent = append(sent, fmt.Sprint(r.Status, " ", r.Path[strings.LastIndex(r.Path, "/")+1:]))
	}
	w.Server.ResetRequests()
	return sent
}

// Poll is one list and its triggers.
type Poll struct {
	*World
	Source  source.Source
	Name    string
	Watches []source.Watch
	State   json.RawMessage
	// Found is the last look's result.
	Found source.Found
	// Rows holds every event by trigger, those marked as seen included.
	Rows map[string][]source.Event
	// Own holds this computer's edits, by subject.
	Own map[string][]github.Edit

	tb testing.TB
}

// Poll makes a poll of the world's repository, with no triggers.
func (w *World) Poll(tb testing.TB, s source.Source) *Poll {
	return &Poll{World: w, Source: s, Name: w.Repo.Name(), Rows: map[string][]source.Event{}, tb: tb}
}

// Watch adds, edits or resumes a trigger, whose next look is a baseline.
func (p *Poll) Watch(id string, filter source.Filter) {
	p.Pause(id)
	p.Watches = append(p.Watches, source.Watch{TriggerID: id, Filter: filter})
}

// Pause leaves a trigger out of the looks.
func (p *Poll) Pause(id string) {
	p.Watches = slices.DeleteFunc(p.Watches, func(w source.Watch) bool { return w.TriggerID == id })
}

// Try looks, and stores nothing.
func (p *Poll) Try() (source.Found, error) {
	return p.Source.Look(p.tb.Context(), source.Look{
		Repo: source.Repo{Host: fakegithub.Host, Name: p.Name}, Watches: p.Watches, State: p.State, Now: p.Clock.Now(), Known: p.known,
		Own: func(subject string) ([]github.Edit, error) { return p.Own[subject], nil },
	})
}

func (p *Poll) known(id, key string) bool {
	return slices.ContainsFunc(p.Rows[id], func(e source.Event) bool { return e.Key == key })
}

// Look looks and stores, and returns the events that are news as "trigger: title".
func (p *Poll) Look() []string {
	p.tb.Helper()
	found, err := p.Try()
	require.NoError(p.tb, err)
	p.Found, p.State = found, found.State
	var news []string
	for i, watch := range p.Watches {
		for _, event := range found.Events[watch.TriggerID] {
			if p.known(watch.TriggerID, event.Key) {
				continue
			}
			p.Rows[watch.TriggerID] = append(p.Rows[watch.TriggerID], event)
			if !watch.Baseline.IsZero() && !event.At.Before(watch.Baseline) {
				news = append(news, watch.TriggerID+": "+event.Title)
			}
		}
		if watch.Baseline.IsZero() {
			p.Watches[i].Baseline = found.At
		}
	}
	return news
}

// Tick lets a few seconds pass.
func (p *Poll) Tick() { p.Clock.Advance(3 * time.Second) }

// Latest is the trigger's latest event, as it is about to start.
func (p *Poll) Latest(id string) source.About {
	p.tb.Helper()
	require.NotEmpty(p.tb, p.Rows[id])
	watch := p.Watches[slices.IndexFunc(p.Watches, func(w source.Watch) bool { return w.TriggerID == id })]
	return source.About{Repo: source.Repo{Host: fakegithub.Host, Name: p.Name}, Filter: watch.Filter, Event: p.Rows[id][len(p.Rows[id])-1]}
}

// Recheck is the source's, for the trigger's latest event.
func (p *Poll) Recheck(id string) string {
	p.tb.Helper()
	reason, err := p.Source.Recheck(p.tb.Context(), p.Latest(id))
	require.NoError(p.tb, err)
	return reason
}

// Context is the source's, for the trigger's latest event.
func (p *Poll) Context(id string, trustAuthor bool) source.Context {
	p.tb.Helper()
	about := p.Latest(id)
	about.TrustAuthor = trustAuthor
	context, err := p.Source.Context(p.tb.Context(), about)
	require.NoError(p.tb, err)
	return context
}

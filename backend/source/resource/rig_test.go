package resource

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/mcp"
	"switchboard/backend/source"
	"switchboard/backend/testkit/mcpserve"
)

const patience = 30 * time.Second

// rig is one server, and the source as the engine would run it, on a clock that moves only when told.
type rig struct {
	*mcpserve.Server
	t      *testing.T
	clock  *clockwork.FakeClock
	record mcp.Server
	hub    *mcp.Hub
	source *Source
	woken  chan struct{}
}

// onBoth runs a story on each revision of the protocol.
func onBoth(t *testing.T, options mcpserve.Options, story func(*testing.T, *rig)) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			options := options
			options.Stateless = revision == "2026-07-28"
			r := newRig(t, options)
			require.NoError(t, r.hub.Connect(t.Context(), "s"))
			require.Equal(t, revision, r.status().Protocol)
			story(t, r)
		})
	}
}

func newRig(t *testing.T, options mcpserve.Options) *rig {
	r := &rig{Server: mcpserve.Start(t, options), t: t, clock: clockwork.NewFakeClock(), woken: make(chan struct{}, 1)}
	r.record = mcp.Server{ID: "id", Definition: mcp.Definition{Name: "s", URL: r.URL}, Approved: true}
	r.hub = &mcp.Hub{Clock: r.clock, Find: func(string) (mcp.Server, error) { return r.record, nil }, Changed: func() {}, Wake: func(string) {
		select {
		case r.woken <- struct{}{}:
		default:
		}
	}}
	r.source = New(r.hub)
	t.Cleanup(r.hub.Close)
	return r
}

func (r *rig) status() mcp.Status { return r.hub.Status(r.record) }

func (r *rig) until(holds func() bool) {
	r.t.Helper()
	require.Eventually(r.t, holds, patience, time.Millisecond)
}

// asking reports whether a request's limit waits on the clock, beside the connection's pulse.
func (r *rig) asking() bool {
	now, cancel := context.WithCancel(r.t.Context())
	cancel()
	return r.clock.BlockUntilContext(now, 2) == nil
}

// watcher is one trigger.
type watcher struct {
	*rig
	watch source.Watch
	state json.RawMessage
	found source.Found
	err   error
	// events are all that it has had.
	events []source.Event
}

// watch makes a trigger and takes its baseline, which must fire nothing.
func (r *rig) watch(resource, expression string) *watcher {
	r.t.Helper()
	filter := source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: "s", Resource: resource, Expression: expression}}
	w := &watcher{rig: r, watch: source.Watch{TriggerID: resource + expression, Filter: filter}}
	require.Empty(r.t, w.look())
	require.NoError(r.t, w.err)
	w.watch.Baseline = w.found.At
	return w
}

// look returns the keys of the events.
func (w *watcher) look() (keys []string) {
	w.found, w.err = w.source.Look(w.t.Context(), source.Look{Watches: []source.Watch{w.watch}, State: w.state, Now: w.clock.Now()})
	if w.err == nil {
		w.state = w.found.State
	}
	for _, e := range w.found.Events[w.watch.TriggerID] {
		keys, w.events = append(keys, e.Key), append(w.events, e)
	}
	return keys
}

// check is Check now.
func (w *watcher) check() []string {
	w.source.Reread(w.watch.TriggerID)
	return w.look()
}

// woke looks at each wake-up, and at no other time, until something holds.
func (w *watcher) woke(holds func(keys []string) bool) []string {
	w.t.Helper()
	for {
		select {
		case <-w.woken:
		case <-time.After(patience):
			w.t.Fatalf("never woken; the last look gave %v and %q", w.err, w.trouble())
		}
		if keys := w.look(); holds(keys) {
			return keys
		}
	}
}

func (w *watcher) fires() []string {
	w.t.Helper()
	return w.woke(func(keys []string) bool { return len(keys) > 0 })
}

// pushed sets a resource and returns what the look that reads it fires.
func (w *watcher) pushed(uri, text string) []string {
	w.t.Helper()
	reads := w.Requests(uri)
	w.Set(uri, text)
	return w.woke(func([]string) bool { return w.Requests(uri) > reads })
}

func (w *watcher) trouble() string { return w.found.Troubles[w.watch.TriggerID] }

func (w *watcher) mode() string { return w.source.Mode(w.watch.TriggerID) }

package resource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/mcp"
	"switchboard/backend/source"
	"switchboard/backend/testkit/mcpserve"
)

const (
	one, two      = "test://pulls/1", "test://pulls/2"
	failed, green = `{"state": "failed"}`, `{"state": "green"}`
)

func TestAPatternFiresForChangesAndNewResourcesAndRereadsOnlyWhatIsDirty(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.Set(one, "a")
		r.Set("test://pulls/1/comments", "not matched")
		w := r.watch("test://pulls/*", "")
		require.Equal(t, "push", w.mode())
		require.Empty(t, w.pushed(one, "a"), "an update with the same content is no change")
		require.Equal(t, []string{one + "#1"}, w.pushed(one, "b"))

		r.SetQuietly(two, "new")
		require.Equal(t, []string{two + "#2"}, w.fires())
		require.Equal(t, two+" appeared", w.events[1].Title)
		reads := r.Requests(one)
		require.Equal(t, []string{two + "#3"}, w.pushed(two, "newer"))
		require.Equal(t, reads, r.Requests(one))
		require.Zero(t, r.Requests("test://pulls/1/comments"))
		text, err := r.source.Context(t.Context(), source.About{Event: w.events[1]})
		require.NoError(t, err)
		require.Equal(t, "new", text.Text)

		before := w.state
		require.Empty(t, w.check())
		require.Equal(t, before, w.state, "an idle look writes nothing")
		r.Remove(two)
		require.Empty(t, w.check())
		r.SetQuietly(two, "newer")
		require.Equal(t, []string{two + "#4"}, w.check(), "one that comes back is new")

		r.SetQuietly(one, "lost on the way")
		require.Empty(t, w.look())
		r.clock.Advance(w.found.Next.Sub(r.clock.Now()) + pushedPause - usualPause)
		r.until(func() bool { return len(w.look()) > 0 })
		require.Equal(t, one+"#5", w.events[4].Key, "the slow poll finds it, although the server allows an hour's caching")
	})
}

func TestAFilterFiresOnlyOnTheChangeIntoTrueAndTroubleReArmsNothing(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.Set(one, failed)
		r.Set(two, green)
		w := r.watch("test://pulls/*", `json.state == "failed" and (json.deep == nil or json.deep.a.b)`)
		require.Empty(t, w.pushed(one, `{"state": "failed", "commit": 2}`))
		require.Len(t, w.pushed(two, failed), 1)
		for text, says := range map[string]string{
			"not JSON": "is not JSON", `{"state": "failed", "deep": {}}`: "The expression failed", strings.Repeat(" ", 5<<20+1): "limit of 5 MB",
		} {
			require.Empty(t, w.pushed(two, text))
			require.Contains(t, w.trouble(), says)
			require.Empty(t, w.pushed(one, failed))
			require.Contains(t, w.trouble(), says, "it shows until that resource is read again")
		}
		w.source = New(r.hub)
		require.Empty(t, w.pushed(two, failed), "true is remembered through trouble and a restart")
		require.Empty(t, w.trouble())
		require.Empty(t, w.pushed(two, green))
		require.Equal(t, []string{two + "#2"}, w.pushed(two, failed))

		about := source.About{Filter: w.watch.Filter, Event: w.events[1]}
		about.Event.At = about.Event.At.Add(-time.Hour)
		for text, want := range map[string]string{failed: "", "unknown": "", green: "the filter is no longer true"} {
			r.SetQuietly(two, text)
			reason, err := r.source.Recheck(t.Context(), about)
			require.NoError(t, err)
			require.Equal(t, want, reason)
		}

		w.watch.Filter.MCP.Expression, w.watch.Baseline = "", time.Time{}
		require.Empty(t, w.look(), "an edit takes a new baseline")
		require.Equal(t, []string{one + "#3"}, w.pushed(one, "x"), "and repeats no key")
	})
}

func TestAMissedChangeFiresOnceAfterGrowingPauses(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.Set(one, "a")
		w := r.watch(one, "")
		r.Kill()
		r.Set(one, "b")
		r.Set(one, "c")
		w.woke(func([]string) bool { return w.err != nil })
		require.Equal(t, mcp.Failed, r.status().State)
		for _, seconds := range []int{1, 2, 4, 8, 16, 32, 60, 60} {
			pause := time.Duration(seconds) * time.Second
			require.Empty(t, w.look(), "a look during the pause does not lengthen it")
			require.Equal(t, pause, w.found.Next.Sub(r.clock.Now()))
			r.clock.Advance(pause)
			w.look()
		}
		require.ErrorContains(t, w.err, "cannot be reached")
		require.NoError(t, r.Restart())
		r.clock.Advance(time.Minute)
		require.Equal(t, []string{one + "#1"}, w.look())
		require.Len(t, w.pushed(one, "d"), 1)

		// Reads and pings still work after this, and the SDK reports nothing.
		r.DropStreams()
		r.SetQuietly(one, "in the gap")
		if len(w.woke(func(keys []string) bool { return len(keys) > 0 || w.err != nil })) == 0 {
			r.clock.Advance(time.Minute)
			w.look()
		}
		require.Len(t, w.events, 3)
		require.Len(t, w.pushed(one, "e"), 1)
	})
}

func TestAServerThatWillNotPushIsPolled(t *testing.T) {
	t.Parallel()
	noStream := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	for name, options := range map[string]mcpserve.Options{
		"offers none": {NoPush: true}, "offers none, stateless": {NoPush: true, Stateless: true},
		"refuses": {RefusePush: true}, "refuses, stateless": {RefusePush: true, Stateless: true}, "has no stream": {Wrap: noStream},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, options)
			w := r.watch(one, "")
			require.Contains(t, w.trouble(), "not found")
			require.Equal(t, "polling every minute", w.mode())
			require.Equal(t, "polling", r.status().Mode)
			r.SetQuietly(one, "there now")
			require.Empty(t, w.look())
			require.Equal(t, time.Minute, w.found.Next.Sub(r.clock.Now()))
			r.clock.Advance(time.Minute)
			require.Len(t, w.look(), 1)
			require.Empty(t, w.trouble())
		})
	}
}

func TestAnUpdateMayNameAPartOfTheResource(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.SDK().AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
				if update, ok := req.GetParams().(*sdk.ResourceUpdatedNotificationParams); ok {
					update.URI += "/checks/3"
				}
				return next(ctx, method, req)
			}
		})
		r.Set(one, "a")
		require.Len(t, r.watch(one, "").pushed(one, "b"), 1)
	})
}

func TestASignOfLifeIsAskedEachMinuteAndAnIdleConnectionIsLetGo(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.Set(one, "a")
		w := r.watch(one, "")
		method := map[string]string{"2025-11-25": "ping", "2026-07-28": "server/discover"}[r.status().Protocol]
		asked := r.Requests(method)
		r.Hang(method, true)
		r.clock.Advance(time.Minute)
		r.until(func() bool { return r.Requests(method) == asked+1 })
		r.clock.Advance(15 * time.Second)
		w.woke(func([]string) bool { return w.err != nil })
		require.ErrorContains(t, w.err, "did not answer within 15 seconds")

		r.Hang(method, false)
		require.Empty(t, w.check())
		require.Equal(t, mcp.Connected, r.status().State)
		r.hub.Keep(nil)
		r.until(func() bool {
			// A step is shorter than the limit of a request that begins just before it.
			if !r.asking() {
				r.clock.Advance(10 * time.Second)
			}
			return r.status().State == mcp.Idle
		})
	})
}

func TestAHangOrAFloodHoldsUpNoOtherTrigger(t *testing.T) {
	onBoth(t, mcpserve.Options{}, func(t *testing.T, r *rig) {
		r.Set(one, "a")
		r.Set(two, "a")
		bad, good := r.watch(one, ""), r.watch(two, "")
		r.Hang(one, true)
		looked := make(chan []string)
		go func() { looked <- bad.check() }()
		r.until(func() bool { return r.Requests(one) == 2 })
		require.Len(t, good.pushed(two, "b"), 1)
		r.clock.Advance(15 * time.Second)
		require.Empty(t, <-looked)
		require.Contains(t, bad.trouble(), "did not answer")
		r.Hang(one, false)

		for i := range 200 {
			r.Set(one, fmt.Sprint(i))
		}
		require.Len(t, good.pushed(two, "c"), 1)
		bad.events = nil
		r.until(func() bool { bad.look(); return bad.err != nil })
		require.ErrorContains(t, bad.err, "floods")
		bad.events = nil
		r.SetQuietly(one, "calm")
		r.until(func() bool {
			r.clock.Advance(max(bad.found.Next.Sub(r.clock.Now()), 0))
			bad.look()
			return bad.err == nil
		})
		require.Len(t, bad.events, 1)
		require.LessOrEqual(t, r.Requests("initialize"), 1, "one connection serves both")
	})
}

func TestLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, mcpserve.Options{Stateless: true})
	for i := range 500 {
		r.SetQuietly(fmt.Sprintf("test://rows/%d", i), "a")
	}
	w := r.watch("test://rows/*", "")
	require.Equal(t, 1, r.Requests("subscriptions/listen"), "one stream has all the addresses")
	large := `"` + strings.Repeat("é", 100_000) + `"`
	require.Len(t, w.pushed("test://rows/499", large), 1)
	require.Less(t, len(w.events[0].Detail), 66_000)
	about := source.About{Event: w.events[0]}
	text, err := r.source.Context(t.Context(), about)
	require.NoError(t, err)
	require.True(t, strings.HasSuffix(text.Text, "é\n[The rest was cut.]"))
	whole, err := r.source.Whole(t.Context(), about)
	require.NoError(t, err)
	require.Equal(t, large, whole)

	r.SetQuietly("test://rows/500", "a")
	require.Empty(t, w.check())
	require.ErrorContains(t, w.err, "limit of 500")
	_, err = r.source.Prepare(t.Context(), source.Repo{}, w.watch.Filter)
	require.ErrorContains(t, err, "limit of 500")
}

func TestAFilterFiresOncePerRiseWhateverTroubleComesBetween(t *testing.T) {
	unknown, unreadable := reading{trouble: errors.New("not JSON")}, reading{trouble: errors.New("no answer"), missed: true}
	rapid.Check(t, func(t *rapid.T) {
		s, last := state{Marks: map[string]mark{}}, rapid.SampledFrom([]mark{isTrue, isFalse}).Draw(t, "baseline")
		s.take(one, reading{mark: last}, true)
		for _, r := range rapid.SliceOf(rapid.SampledFrom([]reading{{mark: isTrue}, {mark: isFalse}, unknown, unreadable})).Draw(t, "readings") {
			require.Equal(t, last == isFalse && r.mark == isTrue, s.take(one, r, false))
			if r.trouble == nil {
				last = r.mark
			}
		}
	})
	s := state{Marks: map[string]mark{}}
	s.take(one, unreadable, true)
	require.False(t, s.take(one, reading{mark: isTrue}, false), "the first read is only a baseline, however late")
}

func TestCheckNowDuringALookIsNotLost(t *testing.T) {
	t.Parallel()
	r := newRig(t, mcpserve.Options{NoPush: true})
	r.SetQuietly(one, "a")
	w := r.watch(one, "")
	r.SetQuietly(one, "b")
	r.source.Reread(w.watch.TriggerID)
	found, err := r.source.Look(t.Context(), source.Look{
		Watches: []source.Watch{w.watch}, State: w.state, Now: r.clock.Now(),
		// This is asked once the look has read the resource.
		Known: func(id, _ string) bool {
			r.SetQuietly(one, "c")
			r.source.Reread(id)
			return false
		},
	})
	require.NoError(t, err)
	w.state = found.State
	require.Equal(t, []string{one + "#2"}, w.look())
	r.SetQuietly(one, "d")
	require.Empty(t, w.look(), "it counts once")
}

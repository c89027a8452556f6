package main

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/testkit/fakegithub"
)

var noon = time.Date(2030, time.January, 1, 12, 0, 0, 0, time.UTC)

func TestAMissAndARowThatCouldNotBeMeasuredBothFailTheRun(t *testing.T) {
	r := newReport(false)
	r.add("size", result{lines: []line{{what: "Size", met: true}}}, nil)
	require.NoError(t, r.verdict())
	r.add("spawn", result{lines: []line{{met: true}, {met: false}}}, nil)
	r.add("long", result{lines: []line{{met: true}}}, errors.New("no window"))
	require.EqualError(t, r.verdict(), "missed: spawn long")
	require.Contains(t, r.markdown(), "| `long` | Not measured |")
	require.NotContains(t, r.markdown(), "quick")
	require.Contains(t, newReport(true).markdown(), "not the real measures")
}

func TestEveryOperationIsTimed(t *testing.T) {
	all, err := errands()
	require.NoError(t, err)
	for _, spec := range api.Table.Specs() {
		require.True(t, slices.ContainsFunc(all, func(e errand) bool { return e.name == spec.Name && e.timed() }), "errands.txt needs a line for %s", spec.Name)
	}
}

func TestTheWorstSpanSlides(t *testing.T) {
	seen := traffic{from: noon, to: noon.Add(2 * time.Minute)}
	for _, second := range []int{0, 50, 59, 60, 61, 119} {
		seen.requests = append(seen.requests, fakegithub.Request{Time: noon.Add(time.Duration(second) * time.Second), Counted: second == 50})
	}
	require.Equal(t, 4, seen.most(time.Minute))
	require.InDelta(t, 30, seen.counted().per(time.Hour), 1e-9)
}

func TestOnlyALookEndsAGap(t *testing.T) {
	seen := traffic{from: noon, to: noon.Add(100 * time.Second)}
	for i := range fleetSize * len(kinds) {
		require.Equal(t, seen.length(), seen.longestGap(fleetLists), "a list has had no look")
		path := fmt.Sprintf("/repos/acme/service%d/actions/runs", i)
		seen.requests = append(seen.requests,
			fakegithub.Request{Time: noon.Add(30 * time.Second), Path: path},
			fakegithub.Request{Time: noon.Add(60 * time.Second), Path: path, Query: url.Values{"branch": {"main"}}})
	}
	require.Equal(t, 70*time.Second, seen.longestGap(fleetLists))
}

package resident

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
)

func surveys() *rapid.Generator[Survey] {
	return rapid.Custom(func(t *rapid.T) (s Survey) {
		few, word := rapid.Int64Range(0, 3), rapid.SampledFrom([]string{"a", "b"})
		s.SHA, s.Install, s.Awaits = word.Draw(t, "sha"), word.Draw(t, "install"), rapid.Bool().Draw(t, "awaits")
		s.Disk.Free, s.Floor = few.Draw(t, "free"), few.Draw(t, "floor")
		if kind := rapid.SampledFrom([]fault.Kind{"", "", fault.Offline, fault.NotFound}).Draw(t, "problem"); kind != "" {
			s.Fetched("", fault.New(kind, "No."))
		}
		for i := range rapid.IntRange(0, 3).Draw(t, "count") {
			r := Resident{Number: i + 1, SHA: word.Draw(t, "at"), Install: word.Draw(t, "with"), Bytes: few.Draw(t, "bytes"), Reason: "Why."}
			r.State = rapid.SampledFrom([]State{Pending, Warming, Warm, Failed}).Draw(t, "state")
			if r.State == Warm || r.State == Warming && rapid.Bool().Draw(t, "begun") {
				r.Tree = "tree"
			}
			if r.State == Warm && rapid.Bool().Draw(t, "lost") {
				s.Lost = append(s.Lost, r.Number)
			}
			s.Residents = append(s.Residents, r)
		}
		s.Requested = rapid.IntRange(min(1, len(s.Residents)), len(s.Residents)).Draw(t, "requested")
		return s
	})
}

func TestOnlyAWholeWarmResidentIsTakenAndEveryOtherStateHasAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := surveys().Draw(t, "survey")
		picked, cold := s.Pick()
		state, reason := s.State()
		require.NotEqual(t, cold == "", picked.Tree == "")
		if cold == "" {
			require.Equal(t, Warm, picked.State)
			require.NotContains(t, s.Lost, picked.Number)
			require.LessOrEqual(t, picked.Number, s.Requested)
			require.GreaterOrEqual(t, s.Disk.Free, s.Floor+picked.Bytes)
		}
		if state == RepoWarm {
			require.True(t, slices.ContainsFunc(s.Standings(), func(r Resident) bool { return r.State == Warm }))
		} else if state != RepoCold {
			require.NotEmpty(t, reason)
		}
		if state == RepoOnboarding {
			require.True(t, s.Busy() || s.Awaits, "it waits for nothing")
		}
	})
}

func TestAWarmingThatFilledTheDiskWaitsForMoreRoom(t *testing.T) {
	s := Survey{Registration: Registration{Requested: 1, SHA: "a"}, Residents: []Resident{{Number: 1, State: Warming, Needs: 100}}}
	for free, want := range map[int64]RepoState{99: RepoDegraded, 100: RepoOnboarding} {
		s.Disk.Free = free
		state, _ := s.State()
		require.Equal(t, want, state)
	}
	require.Equal(t, "disk 4.06 GiB/14.4 GiB (28%)", NewGauge(4_359_000_000, 11_103_000_000).Text)
}

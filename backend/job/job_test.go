package job

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
	"switchboard/backend/stamp"
)

func TestAJobHasOneTakerAndAnEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := stamp.Time(1)
		j, takers := Job{State: Waiting, CreatedAt: now}, 0
		for range rapid.IntRange(1, 12).Draw(t, "changes") {
			now = now.Add(rapid.SampledFrom([]time.Duration{0, time.Hour, Patience - time.Millisecond, Patience}).Draw(t, "pause"))
			change, was := rapid.SampledFrom([]Change{Take, RunHere, Finish, Fail, Cancel, Skip, Expire}).Draw(t, "change"), j
			if !j.Apply(change, "", now) {
				require.Equal(t, was, j)
				continue
			}
			require.Contains(t, []State{Waiting, Taken, Expired}, was.State, "any other state is final")
			require.NotEqual(t, Waiting, j.State, "a job never waits again")
			require.Equal(t, j.State.Open(), j.EndedAt == 0)
			require.Equal(t, j.State.Open(), j.State.Outcome() == "")
			switch change {
			case Take:
				takers++
				require.Less(t, now.Sub(j.CreatedAt), Patience)
			case RunHere:
				require.NotEqual(t, Taken, was.State)
				j.SessionID = "session"
			case Finish, Fail:
				require.NotZero(t, was.TakenAt, "only work that was taken has a report")
			case Expire:
				require.GreaterOrEqual(t, now.Sub(max(was.CreatedAt, was.TakenAt)), Patience)
				require.Empty(t, j.SessionID)
				require.NotEmpty(t, j.Reason)
			case Cancel, Skip:
				require.True(t, was.State.Open())
			}
		}
		require.LessOrEqual(t, takers, 1)
		j.Apply(Expire, "", now.Add(Patience))
		require.True(t, !j.State.Open() || j.SessionID != "", "only a session keeps a job open for longer")
	})
}

func TestAResultIsBoundedPlainText(t *testing.T) {
	require.Equal(t, "a[2J\n\tb", PlainResult(" a\x1b[2J\r\n\t\u202eb "))
	require.Equal(t, MaxResult, utf8.RuneCountInString(PlainResult(strings.Repeat("é", MaxResult+1))))
	require.NoError(t, CheckResult(strings.Repeat("é", MaxResult)))
	require.Error(t, CheckResult(strings.Repeat("é", MaxResult+1)))
}

func TestTheLimitsOfATrigger(t *testing.T) {
	name, instruction := strings.Repeat("é", 60), strings.Repeat("é", 2000)
	clean, err := Start{" café 2 "}.Clean(name, instruction)
	require.NoError(t, err)
	require.Equal(t, "café 2", clean.SessionLabel)
	for field, in := range map[string][3]string{"name": {"", name + "x", ""}, "prompt": {"", "", instruction + "x"}, "job.sessionLabel": {"a\nb", "", ""}} {
		_, err := Start{in[0]}.Clean(in[1], in[2])
		require.Error(t, err)
		require.Equal(t, field, fault.From(err).Field)
	}
}

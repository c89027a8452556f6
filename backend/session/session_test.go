package session_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/agent"
	"switchboard/backend/session"
)

func TestNothingRunsWithoutPassingTheQueueAndNothingEndedMovesByItself(t *testing.T) {
	changes := rapid.SampledFrom([]session.Change{
		session.Admit, session.Hold, session.Launch, session.Ask, session.Proceed, session.Relaunch,
		session.Finish, session.Fail, session.Stop, session.Revive,
	})
	rapid.Check(t, func(t *rapid.T) {
		s := session.Session{State: session.Queued}
		for _, change := range rapid.SliceOf(changes).Draw(t, "changes") {
			was := s
			if !s.Apply(change, string(change)) {
				require.Equal(t, was, s)
				require.False(t, change == session.Stop && was.State.Live(), "whatever is unfinished can be stopped")
				continue
			}
			require.Contains(t, s.State.Values(), s.State)
			require.Equal(t, change == session.Admit, !was.State.Active() && s.State.Active())
			require.Equal(t, change == session.Revive, !was.State.Live())
			require.False(t, was.State == session.NeedsYou && s.State == session.Finished)
		}
	})
}

func TestAClippedMessageIsSmallAndLeavesTheWholeAlone(t *testing.T) {
	long := strings.Repeat("語", 4<<20)
	whole := session.Message{Text: long, Extra: session.Extra{
		Call:   &agent.Call{Target: long, Edits: []agent.Edit{{New: long}}},
		Result: &session.Result{Output: long}, Images: []agent.Image{{Data: []byte("x")}},
	}}
	clipped := whole.Clip()
	require.True(t, clipped.Clipped)
	all := clipped.Text + clipped.Extra.Call.Target + clipped.Extra.Call.Edits[0].New + clipped.Extra.Result.Output
	require.Less(t, len(all), 100<<10)
	require.True(t, utf8.ValidString(all))
	require.Len(t, whole.Extra.Call.Edits[0].New, len(long))
	require.Len(t, whole.Extra.Result.Output, len(long))
	require.NotEmpty(t, whole.Extra.Images[0].Data)
	require.False(t, session.Message{Text: "short"}.Clip().Clipped)
}

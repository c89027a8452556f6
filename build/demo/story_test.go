package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/session"
	"switchboard/backend/testkit/stage"
)

func TestTheScriptedFixesAreReal(t *testing.T) {
	ctx := t.Context()
	st, err := newStory(ctx, stage.Start(t))
	require.NoError(t, err)
	require.NoError(t, st.Serve())
	require.NoError(t, st.pose(ctx))

	for state, count := range map[session.State]int{session.Finished: 2, session.NeedsYou: 1} {
		sessions, err := st.awaitSessions(ctx, state, count)
		require.NoError(t, err)
		for _, s := range sessions {
			changed, err := st.run(ctx, "git", "-C", s.Path, "status", "--short")
			require.NoError(t, err)
			require.NotEmpty(t, changed, s.Title)
			out, err := st.run(ctx, "go", "-C", s.Path, "test", "./...")
			require.NoError(t, err, out)
		}
	}
}

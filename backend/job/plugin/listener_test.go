package plugin

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/home"
	"switchboard/backend/job"
	"switchboard/backend/principal"
	"switchboard/backend/proc"
)

func TestASessionHearsOfEachJobOnce(t *testing.T) {
	data := home.Dir(t.TempDir())
	gone := filepath.Join(string(data), "run", "listeners", "99999999")
	require.NoError(t, os.MkdirAll(gone, 0o700))
	a, b, c := job.Offered{ID: "a"}, job.Offered{ID: "b"}, job.Offered{ID: "c"}
	var l Listener
	for _, turn := range []struct{ waiting, news []job.Offered }{
		{[]job.Offered{a}, []job.Offered{a}}, {[]job.Offered{a}, nil}, {[]job.Offered{a, b}, []job.Offered{b}}, {[]job.Offered{b}, nil},
	} {
		var err error
		l, err = Listen(data, proc.Identify(os.Getpid()))
		require.NoError(t, err)
		news, err := l.News(turn.waiting)
		require.NoError(t, err)
		require.Equal(t, turn.news, news)
	}
	require.NoDirExists(t, gone)

	require.NoError(t, l.write("hook", "1"))
	news, err := l.News([]job.Offered{c})
	require.NoError(t, err)
	require.Empty(t, news, "a newer hook has taken over")
}

func TestOnlyTheUsersSessionInATerminalGetsJobs(t *testing.T) {
	unwanted := map[string]string{
		principal.SessionVariable: "some", JobsVariable: "off", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_CODE_SESSION_ATTENDED": "0",
	}
	for name, value := range unwanted {
		for each := range unwanted {
			t.Setenv(each, "")
		}
		t.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
		require.True(t, Wanted())
		t.Setenv(name, value)
		require.False(t, Wanted(), name)
	}
}

//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func TestServeStopsCleanlyOnASignal(t *testing.T) {
	t.Parallel()
	s := stage.Start(t)
	socket, err := s.Home.Socket()
	require.NoError(t, err)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd, err := s.Command(t.Context(), "serve", "--listen", "127.0.0.1:0")
		require.NoError(t, err)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		lines := bufio.NewScanner(stdout)
		require.True(t, lines.Scan())
		require.Contains(t, lines.Text(), s.Home)
		require.True(t, lines.Scan())
		require.Regexp(t, `^Open http://127\.0\.0\.1:\d+/#token=\w+$`, lines.Text())
		require.FileExists(t, socket)

		require.NoError(t, cmd.Process.Signal(signal))
		require.NoError(t, cmd.Wait(), signal)
		require.NoFileExists(t, socket)
	}
}

func TestFollowPrintsEveryPageAndFailsWhenTheEngineGoes(t *testing.T) {
	t.Parallel()
	const parts = 230
	s := stage.Running(t)
	var steps []fakemodel.Step
	for i := range parts {
		steps = append(steps, fakemodel.Say(fmt.Sprint("Part ", i)))
	}
	s.Model.On("Talk", append(steps, fakemodel.Bash("touch more.txt"))...)
	project := stage.Do(t, s, api.AddProject, engine.AddProject{Path: s.Checkout})
	talk := stage.Do(t, s, api.StartSession, engine.StartSession{Project: project.ID, Prompt: "Talk"})
	stage.Await(t, s, api.GetSession, engine.Ref{ID: talk.ID}, func(d engine.SessionDetail) bool { return d.State == session.NeedsYou })

	cmd, err := s.Command(t.Context(), "session", "log", talk.ID, "--follow")
	require.NoError(t, err)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	seen := 0
	for lines := bufio.NewScanner(stdout); lines.Scan() && !strings.HasPrefix(lines.Text(), "--always"); {
		if strings.Contains(lines.Text(), "Part") {
			require.Equal(t, fmt.Sprint("  Part ", seen), lines.Text())
			seen++
		}
	}
	require.Equal(t, parts, seen)

	require.NoError(t, s.Stop())
	require.EqualError(t, cmd.Wait(), "exit status 1")
	require.Contains(t, stderr.String(), "switchboard serve")
}

//go:build unix

package proc

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"switchboard/backend/fault"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

// TestMain lets the test binary play an engine, and a child that leaves its session as an agent's shell does.
func TestMain(m *testing.M) {
	switch role := os.Args[len(os.Args)-1]; role {
	case "engine":
		cmd := Shell(context.Background(), os.Getenv("LINE"))
		cmd.Stdout = os.Stdout
		if cmd.Start() == nil {
			fmt.Println(os.Getpid())
			_ = cmd.Wait()
		}
	case "detached":
		_, _ = syscall.Setsid()
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
	default:
		grace, pipeDelay = 300*time.Millisecond, 200*time.Millisecond
		goleak.VerifyTestMain(m)
	}
}

var detached = "'" + os.Args[0] + "' detached"

type starter interface {
	Start() error
}

// start returns the processes whose pids the command prints.
func start(t *testing.T, cmd starter, inner *exec.Cmd, count int) []Identity {
	t.Helper()
	stdout, err := inner.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	var ids []Identity
	for lines := bufio.NewScanner(stdout); len(ids) < count && lines.Scan(); {
		pid, err := strconv.Atoi(lines.Text())
		require.NoError(t, err)
		e, ok := inspect(pid)
		require.True(t, ok)
		ids = append(ids, e.Identity)
	}
	require.Len(t, ids, count)
	t.Cleanup(func() { signal(syscall.SIGKILL, ids...) })
	return ids
}

func requireGone(t *testing.T, ids ...Identity) {
	t.Helper()
	for i, id := range ids {
		require.False(t, id.Alive(), "process %d of %d", i+1, len(ids))
	}
}

func TestCancelEndsTheTree(t *testing.T) {
	for name, line := range map[string]string{
		"child in its own session":       detached + " & wait",
		"orphan in its own session":      "(" + detached + " &); sleep 60",
		"child without its environment":  "env -i " + detached + " & wait",
		"orphan without its environment": "(env -i sleep 60 & echo $!); sleep 60",
		"all ignore the polite signal":   "trap '' TERM; sleep 60 & echo $!; wait",
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			cmd := Shell(ctx, line)
			ids := start(t, cmd, cmd.Cmd, 1)
			require.True(t, cmd.Identity().Alive())
			cancel()
			require.Error(t, cmd.Wait())
			requireGone(t, append(ids, cmd.Identity())...)
		})
	}
}

func TestCancelAsksPolitelyFirst(t *testing.T) {
	// A busy machine may keep the shell waiting for longer than the other tests' grace.
	defer func(usual time.Duration) { grace = usual }(grace)
	grace = 10 * time.Second
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Shell(ctx, "trap ': > saved; exit' TERM; sleep 60 & echo $!; wait")
	cmd.Dir = t.TempDir()
	start(t, cmd, cmd.Cmd, 1)
	cancel()
	require.Error(t, cmd.Wait())
	require.FileExists(t, filepath.Join(cmd.Dir, "saved"))
}

func TestOnlyAContainedCommandTakesItsLeftoversWithIt(t *testing.T) {
	for _, contained := range []bool{true, false} {
		cmd := Shell(t.Context(), detached+" & wait")
		cmd.Contained = contained
		ids := start(t, cmd, cmd.Cmd, 1)
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
		require.Equal(t, !contained, ids[0].Alive())
	}
}

func TestNothingOutlivesAKilledEngine(t *testing.T) {
	engine := exec.CommandContext(t.Context(), os.Args[0], "engine")
	engine.Env = append(os.Environ(), "LINE=trap '' TERM; sleep 60 & echo $!; echo $$; wait")
	ids := start(t, engine, engine, 3)
	require.NoError(t, engine.Process.Kill())
	require.Error(t, engine.Wait())
	require.True(t, await(t.Context(), 20*time.Second, ids...))
}

func TestAChildSurvivesTheThreadThatStartedIt(t *testing.T) {
	cmd := Shell(t.Context(), "read -r line; echo $line")
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	var output strings.Builder
	cmd.Stdout = &output
	for i := range 20 {
		done := make(chan error)
		go func() {
			runtime.LockOSThread()
			if i == 0 {
				done <- cmd.Start()
			}
			close(done)
		}()
		require.NoError(t, <-done)
	}
	_, err = fmt.Fprintln(stdin, "here")
	require.NoError(t, err)
	require.NoError(t, cmd.Wait())
	require.Equal(t, "here\n", output.String())
}

func TestAKilledWatchdogIsReplaced(t *testing.T) {
	require.NoError(t, Shell(t.Context(), "true").Run())
	first, _ := inspect(guard.process.Pid)
	signal(syscall.SIGKILL, first.Identity)
	require.True(t, await(t.Context(), 20*time.Second, first.Identity))
	require.NoError(t, Shell(t.Context(), "true").Run())
	require.NotEqual(t, first.PID, guard.process.Pid)
}

func TestEndSurvivors(t *testing.T) {
	marker := "SWITCHBOARD_SESSION=" + strconv.Itoa(os.Getpid())
	survivor := func(env ...string) Identity {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "detached")
		cmd.Env = env
		t.Cleanup(func() { _ = cmd.Wait() })
		return start(t, cmd, cmd, 1)[0]
	}
	stored, marked, other := survivor("A=1"), survivor(marker), survivor(marker+"0")

	require.NoError(t, EndSurvivors(t.Context(), Identity{}, ""))
	require.NoError(t, EndSurvivors(t.Context(), Identity{PID: stored.PID, Born: stored.Born - 60_000}, ""))
	require.True(t, stored.Alive() && marked.Alive(), "a reused pid and an empty marker match nothing")

	require.NoError(t, EndSurvivors(t.Context(), Identity{}, marker))
	requireGone(t, marked)
	require.NoError(t, EndSurvivors(t.Context(), stored, marker))
	requireGone(t, stored)
	require.True(t, other.Alive())
}

func TestOutput(t *testing.T) {
	output, err := Shell(t.Context(), "echo out; echo err >&2; exit 3").Output()
	require.Equal(t, "out\n", string(output))
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit)
	require.Equal(t, 3, exit.ExitCode())
	require.Equal(t, "err\n", string(exit.Stderr))

	output, err = Shell(t.Context(), "echo out; echo err >&2").CombinedOutput()
	require.NoError(t, err)
	require.Equal(t, "out\nerr\n", string(output))

	require.ErrorIs(t, Command(t.Context(), "no-such-program").Run(), exec.ErrNotFound)
}

type slowWriter struct{ text []byte }

func (w *slowWriter) Write(data []byte) (int, error) {
	<-time.After(2 * pipeDelay)
	w.text = append(w.text, data...)
	return len(data), nil
}

func TestASlowWriterGetsAllTheOutput(t *testing.T) {
	var output slowWriter
	cmd := Shell(t.Context(), "head -c 60000 /dev/zero")
	cmd.Stdout = &output
	require.NoError(t, cmd.Run())
	require.Len(t, output.text, 60000)
}

func TestADaemonThatHoldsThePipesDoesNotHoldTheCommand(t *testing.T) {
	output, err := Shell(t.Context(), "sleep 600 & echo $!").Output()
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(output)))
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
}

func loginShell(t *testing.T, profile string) {
	t.Helper()
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, ".bash_profile"), []byte(profile), 0o600))
	before := os.Environ()
	t.Cleanup(func() {
		os.Clearenv()
		for _, variable := range before {
			name, value, _ := strings.Cut(variable, "=")
			_ = os.Setenv(name, value)
		}
	})
	os.Clearenv()
	for name, value := range map[string]string{
		"HOME": home, "SHELL": "/bin/bash", "PATH": "/chosen:/usr/bin:/bin", "SWITCHBOARD_HOME": "/data", "DISPLAY": ":1",
	} {
		t.Setenv(name, value)
	}
}

func TestLoadLoginEnv(t *testing.T) {
	loginShell(t, `
		printf 'Welcome\nNOISE=1'; trap 'echo bye' EXIT; read -r answer
		case $- in *i*) export PATH=/nvm/bin:/usr/bin:/bin ;; esac
		export LINES_OF_TEXT='a
b=c' SWITCHBOARD_HOME=/elsewhere DISPLAY=:9`)
	require.NoError(t, LoadLoginEnv(t.Context()))
	require.Equal(t, "/chosen:/nvm/bin:/usr/bin:/bin", os.Getenv("PATH"))
	require.Equal(t, "a\nb=c", os.Getenv("LINES_OF_TEXT"))
	require.Equal(t, "/data", os.Getenv("SWITCHBOARD_HOME"))
	require.Equal(t, ":1", os.Getenv("DISPLAY"))
	require.Empty(t, os.Getenv("NOISE"))
}

func TestLoadLoginEnvGivesUpOnAShellThatHangs(t *testing.T) {
	loginShell(t, "export PATH=/nvm/bin:$PATH; sleep 60")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.True(t, fault.Is(LoadLoginEnv(ctx), fault.NeedsUser))
	require.Equal(t, "/chosen:/usr/bin:/bin", os.Getenv("PATH"))
}

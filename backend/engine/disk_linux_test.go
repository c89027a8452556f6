package engine_test

import (
	"context"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/home"
	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

var smallDisk = flag.String("small.disk", "", "an empty folder on a small disk, which the test of a full disk fills")

// fillDisk makes the engine's writes fail until free is called. Without a small disk, a limit on the size of its files does that.
func (w *world) fillDisk() (free func()) {
	if *smallDisk == "" {
		limit := func(size uint64) {
			require.NoError(w.t, unix.Prlimit(w.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
		}
		limit(1)
		return func() { limit(unix.RLIM_INFINITY) }
	}
	var disk unix.Statfs_t
	require.NoError(w.t, unix.Statfs(*smallDisk, &disk))
	require.Less(w.t, disk.Blocks*uint64(disk.Bsize), uint64(100<<20), "the disk is not small")
	filler := filepath.Join(*smallDisk, "filler")
	require.ErrorIs(w.t, os.WriteFile(filler, make([]byte, 100<<20), 0o600), unix.ENOSPC)
	return func() { require.NoError(w.t, os.Remove(filler)) }
}

func TestWorkGoesOnWhenAFullDiskHasRoomAgain(t *testing.T) {
	w := emptyWorld(t)
	if *smallDisk != "" {
		w.Home = home.Dir(*smallDisk)
		w.Setenv(home.Variable + "=" + *smallDisk)
	}
	require.NoError(t, w.Serve())
	w.addProject()
	w.set(func(s *config.Settings) { s.CheckSeconds, s.MinFreeMB = 1, 0 })
	gate := fakemodel.NewGate()
	w.Model.On("Begin", gate.Step(), fakemodel.Say("Through."))
	id := w.start("Begin")
	jobs := w.onIssues(makingJobs)
	m := w.macro(noSource, shellStep(w.Sandbox.Dir, "echo ran >> log; until [ -e go ]; do sleep 0.05; done"))
	do(w, api.RunMacro, engine.RunMacro{ID: m.ID})
	w.appears(filepath.Join(w.Sandbox.Dir, "log"))
	receive(t, gate.Reached())
	working := w.reaches(id, session.Working)

	free := w.fillDisk()
	require.Contains(t, refused(w, api.PauseTrigger, engine.Ref{ID: jobs.ID}).Message, "is probably full")
	w.write(filepath.Join(w.Sandbox.Dir, "go"), "")
	gate.Release()
	require.Eventually(t, func() bool { return !working.Attempts[0].Process.Alive() }, stage.Patience, 5*time.Millisecond)
	w.label("Meanwhile")
	stage.Await(t, w.Stage, api.GetTrigger, engine.Ref{ID: jobs.ID}, func(t trigger.Trigger) bool { return strings.Contains(t.CheckError, "is probably full") })

	free()
	w.events(jobs, trigger.Started)
	for _, attempt := range w.reaches(id, session.Finished).Attempts {
		require.NotZero(t, attempt.EndedAt)
	}
	require.Contains(t, w.said(id), "Through.", "what was said while the disk was full")
	w.macroRuns(m, macro.Finished)
	require.Equal(t, "ran\n", w.read(w.Sandbox.Dir, "log"))
}

func TestAReadOnlyDataFolderIsNamed(t *testing.T) {
	t.Parallel()
	built, err := stage.Binary()
	require.NoError(t, err)
	program, err := os.ReadFile(built)
	require.NoError(t, err)
	// Root may write anywhere, so its place is taken by nobody, who must be able to reach the program.
	dir, err := os.MkdirTemp("/tmp", "sb") //nolint:usetesting // a test's own folder is closed to others
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	require.NoError(t, os.Chmod(dir, 0o777))
	syscall.ForkLock.RLock() // a child of another test would inherit the open file, which could then not be run
	err = os.WriteFile(filepath.Join(dir, "switchboard"), program, 0o755)
	syscall.ForkLock.RUnlock()
	require.NoError(t, err)
	data := filepath.Join(dir, "data")
	run := func(args ...string) (string, error) {
		ctx, cancel := context.WithTimeout(t.Context(), stage.Patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, filepath.Join(dir, "switchboard"), args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "SWITCHBOARD_HOME=" + data}
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	allow := func(mode fs.FileMode, only string) {
		require.NoError(t, filepath.WalkDir(filepath.Join(data, only), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.IsDir() {
				return os.Chmod(path, mode|0o100)
			}
			return os.Chmod(path, mode)
		}))
	}
	works := func() {
		out, err := run("trigger", "list")
		require.NoError(t, err, out)
	}
	named := func() {
		out, err := run("serve")
		require.Error(t, err, out)
		require.Contains(t, out, data)
		require.Contains(t, out, "SWITCHBOARD_HOME", "it gives no way out")
		allow(0o600, "")
		works()
	}
	works()
	allow(0o400, "")
	named()
	allow(0o400, "switchboard.db")
	named()
	require.NoError(t, os.Chmod(data, 0o500))
	named()
	require.NoError(t, os.RemoveAll(filepath.Join(data, "run")))
	allow(0o400, "")
	named()
}

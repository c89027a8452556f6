//go:build unix

package proc

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// Shell is Command for a line that the user wrote. The shell is sh, so that a line that is committed to
// a repository means the same for everyone.
func Shell(ctx context.Context, line string) *Cmd { return Command(ctx, "/bin/sh", "-c", line) }

type tree struct {
	leader Identity
	marker string
}

func supervise(pid int, marker string) (*tree, error) {
	leader, _ := inspect(pid)
	leader.PID = pid
	if err := guard.watch(pid); err != nil {
		return nil, err
	}
	return &tree{leader: leader.Identity, marker: marker}, nil
}

func (t *tree) end() {
	h := hunt{leader: t.leader, marker: t.marker, group: t.leader.PID}
	if err := h.end(context.Background()); err != nil {
		slog.Warn("a process tree did not end", "pid", t.leader.PID, "error", err)
	}
}

func (t *tree) release() { guard.forget(t.leader.PID) }

// watchdogScript keeps a list of process groups and ends them when its input closes, which the kernel
// does however the engine dies. macOS has no parent-death signal, and that of Linux reaches only the
// leader and can be ignored.
const watchdogScript = `
groups=' '
while read -r change id; do
	case $change in
	+) groups="$groups$id " ;;
	-) groups="${groups%% $id *} ${groups#* $id }" ;;
	esac
done
for signal in TERM 0 0 KILL; do
	left=
	for id in $groups; do kill -s $signal -- -$id && left="$left $id"; done
	groups=$left
	[ -n "$groups" ] || exit 0
	sleep 1
done`

type watchdog struct {
	mu      sync.Mutex
	process *os.Process
	input   *os.File
	groups  map[int]bool
}

var guard = watchdog{groups: map[int]bool{}}

func (w *watchdog) watch(group int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.tell('+', group) != nil {
		if err := w.restart(); err != nil {
			return fmt.Errorf("start the watchdog: %w", err)
		}
		if err := w.tell('+', group); err != nil {
			return fmt.Errorf("reach the watchdog: %w", err)
		}
	}
	w.groups[group] = true
	return nil
}

func (w *watchdog) forget(group int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.groups, group)
	_ = w.tell('-', group)
}

// tell fails before the first start, and after somebody has killed the watchdog.
func (w *watchdog) tell(change rune, group int) error {
	_, err := fmt.Fprintf(w.input, "%c %d\n", change, group)
	return err
}

func (w *watchdog) restart() error {
	read, write, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = read.Close() }()
	cmd := exec.CommandContext(context.Background(), "/bin/sh", "-c", watchdogScript, "switchboard-watchdog")
	cmd.Stdin, cmd.Dir, cmd.Env = read, "/", []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr, cmd.ExtraFiles = &syscall.SysProcAttr{Setsid: true}, closedFiles()
	if err := cmd.Start(); err != nil {
		_ = write.Close()
		return err
	}
	if w.process != nil {
		_ = w.input.Close()
		_, _ = w.process.Wait()
	}
	w.process, w.input = cmd.Process, write
	for group := range w.groups {
		if err := w.tell('+', group); err != nil {
			return err
		}
	}
	return nil
}

package stage

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"switchboard/backend/proc"
)

// engine is one process of `switchboard serve`.
type engine struct {
	cmd    *proc.Cmd
	args   []string
	exited chan struct{}
	// err is set before exited is closed.
	err error
	// ended is true once the stage has ended the process.
	ended bool
}

// Command prepares a run of switchboard with Env, in the sandbox's folder.
func (s *Stage) Command(ctx context.Context, args ...string) (*proc.Cmd, error) {
	path, err := Binary()
	if err != nil {
		return nil, err
	}
	cmd := proc.Command(ctx, path, args...)
	cmd.Dir, cmd.Env = s.Sandbox.Dir, s.Env()
	return cmd, nil
}

// Serve starts `switchboard serve` with args, such as "--listen", "127.0.0.1:0", and returns once it answers.
func (s *Stage) Serve(args ...string) error {
	if s.engine != nil && !s.engine.ended {
		return errors.New("the stage's engine is already running")
	}
	cmd, err := s.Command(context.Background(), append([]string{"serve", "--json"}, args...)...)
	if err != nil {
		return err
	}
	stderr, err := os.Create(s.stderrFile())
	if err != nil {
		return err
	}
	defer func() { _ = stderr.Close() }()
	cmd.Stderr = stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	tooSlow := time.AfterFunc(Patience, func() { _ = cmd.Process.Signal(syscall.SIGQUIT) })
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	tooSlow.Stop()
	e := &engine{cmd: cmd, args: args, exited: make(chan struct{})}
	s.engine = e
	go func() {
		e.err = cmd.Wait()
		close(e.exited)
	}()
	var said struct {
		URL string `json:"url"`
	}
	if json.Unmarshal(line, &said) != nil {
		return errors.Join(fmt.Errorf("the engine did not start, and printed %q\n%s", line, s.LogEnd()), s.Kill())
	}
	s.PID, s.URL = cmd.Process.Pid, said.URL
	return nil
}

// Stop ends the engine with SIGTERM and waits for it. It fails unless the engine exits with 0, so it also
// reports an earlier crash. With no engine it does nothing.
func (s *Stage) Stop() error {
	if err := s.end(syscall.SIGTERM); err != nil {
		return fmt.Errorf("the engine did not stop cleanly: %w\n%s", err, s.LogEnd())
	}
	return nil
}

// Kill ends the engine's own process with SIGKILL and waits for it. Its children are left to the product.
// It fails if the engine had crashed before.
func (s *Stage) Kill() error {
	if err := s.end(os.Kill); err != nil && s.engine.cmd.ProcessState.Exited() {
		return fmt.Errorf("the engine had ended by itself: %w\n%s", err, s.LogEnd())
	}
	return nil
}

// Restart stops the engine if it runs, and serves again with the same arguments.
func (s *Stage) Restart() error {
	if s.engine == nil {
		return s.Serve()
	}
	if err := s.Stop(); err != nil {
		return err
	}
	return s.Serve(s.engine.args...)
}

func (s *Stage) end(signal os.Signal) error {
	e := s.engine
	if e == nil || e.ended {
		return nil
	}
	e.ended = true
	defer s.hangUp()
	_ = e.cmd.Process.Signal(signal)
	// SIGQUIT makes a Go program say where it is stuck.
	stuck := time.AfterFunc(Patience, func() { _ = e.cmd.Process.Signal(syscall.SIGQUIT) })
	defer stuck.Stop()
	<-e.exited
	return e.err
}

func (s *Stage) stderrFile() string { return filepath.Join(s.Sandbox.Dir, "serve.stderr") }

// LogEnd returns the last lines of the engine's log and whatever it wrote to stderr, for a failure's message.
func (s *Stage) LogEnd() string {
	const most = 40
	log, _ := os.ReadFile(s.Home.LogFile())
	lines := strings.SplitAfter(string(log), "\n")
	text := "The engine's log ends:\n" + strings.Join(lines[max(0, len(lines)-most):], "")
	if stderr, _ := os.ReadFile(s.stderrFile()); len(stderr) > 0 {
		text += "Its stderr:\n" + string(stderr)
	}
	return text
}

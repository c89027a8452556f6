package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
)

// step is a piece of a task.
type step = func() error

// inTurn stops at the first step that fails.
func inTurn(steps ...step) step {
	return func() error {
		for _, run := range steps {
			if err := run(); err != nil {
				return err
			}
		}
		return nil
	}
}

// once is for set-up that several steps need.
func once(steps ...step) step { return sync.OnceValue(inTurn(steps...)) }

func announce(format string, args ...any) { fmt.Fprintf(os.Stderr, "==> "+format+"\n", args...) }

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func with(cmd *exec.Cmd, variables ...string) *exec.Cmd {
	cmd.Env = append(cmd.Environ(), variables...)
	return cmd
}

func execute(cmd *exec.Cmd) error {
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("`%s` failed: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}

// handOver gives a program the terminal. Ctrl-C reaches it too, and the prompt returns only once it has cleaned up.
func handOver(cmd *exec.Cmd) error {
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt)
	defer signal.Stop(interrupted)
	cmd.Stdin = os.Stdin
	if err := execute(cmd); len(interrupted) == 0 {
		return err
	}
	return nil
}

func absolute(path string) string {
	// Abs fails only without a working folder, and dispatch has entered one.
	path, _ = filepath.Abs(path)
	return path
}

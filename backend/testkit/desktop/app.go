package desktop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"switchboard/backend/home"
)

// BinaryVariable holds the absolute path of the built desktop app.
const BinaryVariable = "SWITCHBOARD_TEST_APP"

// Binary returns the desktop app that the task program built.
func Binary() (string, error) {
	path := os.Getenv(BinaryVariable)
	if path == "" {
		return "", errors.New(BinaryVariable + " is not set. Use `go run ./build test window`, `demo` or `bench`, which build the app and set it")
	}
	return exec.LookPath(path)
}

// App is a program on the desktop.
type App struct {
	*os.Process
	output string
	exited chan struct{}
	err    error // set before exited is closed
}

// Launch starts a program with env as its whole environment, which must include Env. It ends with the desktop.
func (d *Desktop) Launch(path string, env []string) (*App, error) {
	output, err := os.CreateTemp(d.dir, "output")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd := d.command(d.life, path)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = d.dir, env, output, output
	app := &App{output: output.Name(), exited: make(chan struct{})}
	err = d.keep(cmd, func(err error) {
		app.err = err
		close(app.exited)
	})
	app.Process = cmd.Process
	return app, err
}

// Wait waits for the program to exit, and fails unless it does so with 0.
func (a *App) Wait(ctx context.Context) error {
	if err := await(ctx, "the app to exit", func(context.Context) bool { return !a.Running() }); err != nil {
		return err
	}
	if a.err != nil {
		return fmt.Errorf("the app ended with %w\n%s", a.err, a.Output())
	}
	return nil
}

// Running reports whether the program has yet to exit.
func (a *App) Running() bool {
	select {
	case <-a.exited:
		return false
	default:
		return true
	}
}

// Output is what the program has printed.
func (a *App) Output() string {
	text, _ := os.ReadFile(a.output)
	return string(text)
}

var readyLine = regexp.MustCompile(`msg="the window is ready" pid=(\d+) ms=(\d+)`)

// Ready waits until Switchboard's sidebar has painted, and returns how long after the start of its process that was.
func (a *App) Ready(ctx context.Context, dir home.Dir) (took time.Duration, err error) {
	err = await(ctx, "the sidebar", func(context.Context) bool {
		log, _ := os.ReadFile(filepath.Join(filepath.Dir(dir.LogFile()), "window.log"))
		for _, line := range readyLine.FindAllStringSubmatch(string(log), -1) {
			if line[1] == strconv.Itoa(a.Pid) {
				took, _ = time.ParseDuration(line[2] + "ms")
				return true
			}
		}
		return false
	})
	if err != nil {
		return 0, fmt.Errorf("%w\n%s", err, a.Output())
	}
	return took, nil
}

package main

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"switchboard/backend/source"
	"switchboard/backend/testkit/desktop"
)

// screen is a scene with a display of its own, on which the app or the empty window can be opened.
type screen struct {
	*scene
	desktop *desktop.Desktop
	app     string
}

func (b *bench) newScreen(ctx context.Context, projects int, filters []source.Filter) (*screen, error) {
	app, err := desktop.Binary()
	if err != nil {
		return nil, err
	}
	s, err := b.newScene(ctx, projects, filters)
	if err != nil {
		return nil, err
	}
	d, err := desktop.New(ctx, filepath.Join(s.Sandbox.Dir, "desktop"))
	if err != nil {
		return nil, err
	}
	b.later(func() error {
		d.Close()
		return nil
	})
	// The app asks the user's shell for its environment, and picks this renderer by itself.
	s.Setenv(append(d.Env(), "SHELL=/bin/bash", "WEBKIT_DISABLE_DMABUF_RENDERER=1")...)
	// A login shell may reset PATH, and the stage's claude must still be found.
	profile := fmt.Appendf(nil, "PATH=%s:$PATH\n", s.Sandbox.Bin)
	return &screen{s, d, app}, os.WriteFile(filepath.Join(s.Sandbox.Home, ".bash_profile"), profile, 0o600)
}

// emptyWindow builds the baseline with the app's own tags.
func (b *bench) emptyWindow(ctx context.Context, app string) (string, error) {
	if b.empty != "" {
		return b.empty, nil
	}
	info, err := buildinfo.ReadFile(app)
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.dir, "empty")
	args := []string{"build", "-ldflags=-s -w", "-o", path}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			args = append(args, "-tags", setting.Value)
		}
	}
	if out, err := exec.CommandContext(ctx, "go", append(args, "switchboard/build/bench/empty")...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the empty window: %w\n%s", err, out)
	}
	b.empty = path
	return path, nil
}

// window is the app or the empty window, once it has painted.
type window struct {
	*desktop.App
	// took is counted from before the process existed, so it includes loading its libraries.
	took time.Duration
}

var readyLine = regexp.MustCompile(`time=(\S+) .*msg="the window is ready"`)

func (s *screen) open(ctx context.Context, binary string, env ...string) (*window, error) {
	began := time.Now()
	app, err := s.desktop.Launch(binary, s.Env(env...))
	if err != nil {
		return nil, err
	}
	w := &window{App: app}
	err = poll(ctx, "the window to paint", 50*time.Millisecond, func() bool {
		logged, _ := os.ReadFile(filepath.Join(filepath.Dir(s.Home.LogFile()), "window.log"))
		for _, match := range readyLine.FindAllStringSubmatch(string(logged)+app.Output(), -1) {
			if at, err := time.Parse(time.RFC3339Nano, match[1]); err == nil && at.After(began) {
				w.took = at.Sub(began)
			}
		}
		return w.took > 0 || !app.Running()
	})
	if w.took == 0 {
		return nil, errors.Join(fmt.Errorf("%s did not paint\n%s", binary, app.Output()), err)
	}
	return w, nil
}

// close returns once the web view's processes have gone too, since they would share the next window's memory.
func (w *window) close(ctx context.Context) error {
	pids := family(w.Pid)
	if err := w.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	return poll(ctx, "the window to close", 20*time.Millisecond, func() bool {
		_, err := memory(rss, pids...)
		return err != nil && !w.Running()
	})
}

// xdotool sends real input through the X server.
func (s *screen) xdotool(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "xdotool", args...)
	cmd.Env = s.Env()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("xdotool: %w\n%s", err, out)
	}
	return nil
}

// Demo opens the real app on a scratch repository and plays a story: GitHub and the model are stand-ins on
// loopback, and everything else, claude included, is real. Run it with `go run ./build demo`.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/stage"
)

func main() {
	pictures := flag.String("screenshots", "", "play on a display of its own, and write pictures to this `folder`")
	flag.Parse()
	if err := run(*pictures); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(pictures string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	binary, err := desktop.Binary()
	if err != nil {
		return err
	}
	if pictures != "" {
		return takePictures(ctx, binary, pictures)
	}
	if err := onStage(ctx, func(st *story) error { return st.show(ctx, binary) }); err != nil {
		return err
	}
	fmt.Println("\nThe demo is over, and its folder is removed.")
	return nil
}

// show plays on the user's own desktop until the app quits or ctx ends.
func (st *story) show(ctx context.Context, binary string) error {
	// The stage mutes the notifications of macOS.
	if err := os.Remove(filepath.Join(st.Sandbox.Bin, "osascript")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ctx, end := context.WithCancel(ctx)
	defer end()
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error {
		defer end()
		app := exec.CommandContext(ctx, binary)
		app.Env, app.WaitDelay = st.Env(usersDesktop()...), 15*time.Second
		app.Cancel = func() error { return app.Process.Signal(syscall.SIGTERM) }
		if out, err := app.CombinedOutput(); err != nil && ctx.Err() == nil {
			return fmt.Errorf("the app ended with %w\n%s", err, out)
		}
		return nil
	})
	parts.Go(func() error {
		if err := st.tell(ctx); ctx.Err() == nil {
			return err
		}
		return nil
	})
	return parts.Wait()
}

// usersDesktop is all that the app gets of the user's environment: where to draw and to send notifications.
func usersDesktop() []string {
	// X looks for its cookie in HOME, which the stage moves.
	env := []string{"XAUTHORITY=" + filepath.Join(os.Getenv("HOME"), ".Xauthority")}
	for _, name := range []string{
		"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "GDK_BACKEND", "GDK_SCALE", "GTK_THEME",
		"XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "XDG_DATA_DIRS",
	} {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// tell plays the first two scenes by itself, and one more for each Enter.
func (st *story) tell(ctx context.Context) error {
	if err := st.furnish(ctx); err != nil {
		return err
	}
	fmt.Printf(`
This is Switchboard on a scratch repository, %s. GitHub and the model are
stand-ins on this computer; git, the worktrees and claude are real.

Two triggers look every %s: one for issues labelled %q, one for CI failing on main.
Press Enter for another event. Close the window or press Ctrl-C to end.

`, st.Repo.Name(), checkEvery, label)

	cues := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			cues <- struct{}{}
		}
	}()
	go st.narrate(ctx)
	first, second := time.After(2*time.Second), time.After(10*time.Second)
	for {
		select {
		case <-first:
		case <-second:
		case <-cues:
		case <-ctx.Done():
			return nil
		}
		what, err := st.next(ctx)
		if err != nil {
			return err
		}
		fmt.Println("GitHub       " + what)
	}
}

// narrate prints each session's changes of state until ctx ends.
func (st *story) narrate(ctx context.Context) {
	// The stage gives up on a wait that has no deadline.
	ctx, cancel := context.WithTimeout(ctx, 24*time.Hour)
	defer cancel()
	told := map[string]session.State{}
	_, _ = stage.Until(ctx, st.Stage, api.Sidebar, engine.None{}, func(projects []engine.SidebarProject) bool {
		for _, project := range projects {
			for _, s := range project.Sessions {
				if line := describe(s); told[s.ID] != s.State && line != "" {
					fmt.Printf("Switchboard  %q %s\n", s.Title, line)
				}
				told[s.ID] = s.State
			}
		}
		return false
	})
}

func describe(s session.Session) string {
	switch s.State {
	case session.Working:
		return "is working on " + s.Branch + "."
	case session.NeedsYou:
		return "needs you. Open it in the sidebar and answer."
	case session.Finished:
		return fmt.Sprintf("has finished: %s, in %s", s.Detail, s.Path)
	case session.Failed:
		return "has failed: " + s.Detail
	default:
		return ""
	}
}

// Package desktop is a Linux desktop of its own for the real window: Xvfb, openbox, a private D-Bus session
// and dunst. It launches the app, types and clicks with xdotool, reads the window as a screen reader does,
// hears notifications and takes screenshots. Nothing on it can reach the developer's own desktop.
package desktop

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"switchboard/backend/proc"
)

// patience is how long any wait lasts, unless its context has its own deadline.
const patience = 30 * time.Second

// The screen leaves room beside the window for dunst, whose pop-ups would otherwise be in screenshots.
const screen = "2048x1152x24"

// The bus can start only the accessibility registry: no portal, keyring or other service of the machine's.
const busConfig = `<busconfig>
	<type>session</type>
	<listen>unix:dir=%s</listen>
	<servicedir>/usr/share/dbus-1/accessibility-services</servicedir>
	<policy context="default">
		<allow send_destination="*" eavesdrop="true"/>
		<allow eavesdrop="true"/>
		<allow own="*"/>
	</policy>
</busconfig>`

// Desktop is one display with its bus.
type Desktop struct {
	dir, display, busAddress string
	bus                      *dbus.Conn

	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex // guards heard
	heard []Notification
}

// New starts a desktop that keeps its files in dir. The caller closes it and removes dir.
func New(ctx context.Context, dir string) (*Desktop, error) {
	d := &Desktop{dir: dir}
	d.life, d.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := d.start(ctx); err != nil {
		d.Close()
		return nil, fmt.Errorf("the desktop did not start (`go run ./build test window` installs its parts): %w", err)
	}
	return d, nil
}

// Start is New for a test.
func Start(tb testing.TB, dir string) *Desktop {
	tb.Helper()
	d, err := New(tb.Context(), dir)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(d.Close)
	return d
}

func (d *Desktop) start(ctx context.Context) error {
	config := filepath.Join(d.dir, "bus.conf")
	if err := errors.Join(os.MkdirAll(d.dir, 0o700), os.WriteFile(config, fmt.Appendf(nil, busConfig, d.dir), 0o600)); err != nil {
		return err
	}
	number, err := d.firstLine("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-dpi", "96", "-nolisten", "tcp", "-noreset")
	if err != nil {
		return err
	}
	d.display = ":" + number
	d.busAddress = "unix:path=" + filepath.Join(d.dir, "bus")
	if _, err = d.firstLine("dbus-daemon", "--config-file", config, "--address", d.busAddress, "--print-address", "--nofork"); err != nil {
		return err
	}
	if d.bus, err = dbus.Connect(d.busAddress, dbus.WithContext(d.life)); err != nil {
		return err
	}
	// xdotool's first key changes the display's keyboard, and openbox would miss a shortcut while it binds them again.
	if err := d.Press(ctx, "shift"); err != nil {
		return err
	}
	// openbox runs its start-up command once it manages windows.
	if _, err := d.firstLine("openbox", "--sm-disable", "--startup", "echo ready"); err != nil {
		return err
	}
	return d.hearNotifications(ctx)
}

// Close ends everything that runs on the desktop.
func (d *Desktop) Close() {
	d.end()
	d.running.Wait()
}

// Env is what to add to a program's environment to put it on this desktop.
func (d *Desktop) Env() []string {
	return []string{
		"DISPLAY=" + d.display,
		"DBUS_SESSION_BUS_ADDRESS=" + d.busAddress,
		"XDG_RUNTIME_DIR=" + d.dir,
		"GDK_BACKEND=x11",
		"GSETTINGS_BACKEND=memory",
	}
}

// Readable is what to add as well for Find and its like to see into a program. It costs the program time
// and memory, so a measurement leaves it out.
func (d *Desktop) Readable() string { return "AT_SPI_BUS_ADDRESS=" + d.busAddress }

// Dark is what to add for a program to find the system's theme dark.
const Dark = "GTK_THEME=Adwaita:dark"

func (d *Desktop) command(ctx context.Context, name string, args ...string) *proc.Cmd {
	cmd := proc.Command(ctx, name, args...)
	cmd.Env = slices.Concat(d.Env(), []string{d.Readable(), "HOME=" + d.dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"})
	return cmd
}

// keep runs a command until it ends or the desktop closes, and then calls ended.
func (d *Desktop) keep(cmd *proc.Cmd, ended func(error)) error {
	cmd.Contained = true
	if err := cmd.Start(); err != nil {
		return err
	}
	d.running.Go(func() { ended(cmd.Wait()) })
	return nil
}

// firstLine starts a server that prints a line when it is ready.
func (d *Desktop) firstLine(name string, args ...string) (string, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return "", err
	}
	cmd := d.command(d.life, name, args...)
	cmd.Stdout = in
	// The pipe stays open, because a server that printed to a closed one would die of it.
	if err := errors.Join(d.keep(cmd, func(error) { _ = out.Close() }), in.Close(), out.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return "", err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("%s did not say that it is ready: %w", name, err)
	}
	return strings.TrimSpace(line), nil
}

func (d *Desktop) output(ctx context.Context, name string, args ...string) (string, error) {
	out, err := d.command(ctx, name, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// await asks until holds says yes. X and the accessibility tree offer nothing simple to block on.
func await(ctx context.Context, what string, holds func(context.Context) bool) error {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	for !holds(ctx) {
		select {
		case <-time.After(25 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		}
	}
	return nil
}

// Package keyring runs the real GNOME Keyring, unlocked and empty, on a D-Bus of its own. It works on Linux only.
package keyring

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"switchboard/backend/proc"
)

const busConfig = `<busconfig><type>session</type><listen>%s</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

// Keyring is a running keyring.
type Keyring struct {
	// Env is the variable that leads a program to it.
	Env string
	bus *dbus.Conn
}

// Start starts a keyring that ends with the test. dir is where it keeps its files, and must be short enough for a socket.
func Start(tb testing.TB, dir string) *Keyring {
	tb.Helper()
	address, config := "unix:path="+filepath.Join(dir, "bus"), filepath.Join(dir, "bus.conf")
	k := &Keyring{Env: "DBUS_SESSION_BUS_ADDRESS=" + address}
	require.NoError(tb, os.MkdirAll(dir, 0o700))
	require.NoError(tb, os.WriteFile(config, fmt.Appendf(nil, busConfig, address), 0o600))
	run := func(name string, args ...string) {
		ctx, stop := context.WithCancel(context.Background())
		cmd := proc.Command(ctx, name, args...)
		cmd.Env, cmd.Stdin = []string{k.Env, "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}, strings.NewReader("made-up password")
		tb.Cleanup(func() { stop(); _ = cmd.Wait() })
		require.NoError(tb, cmd.Start(), "`go run ./build test go` installs it")
	}
	run("dbus-daemon", "--config-file", config, "--nofork")
	require.Eventually(tb, func() bool {
		k.bus, _ = dbus.Connect(address)
		return k.bus != nil
	}, time.Minute, 10*time.Millisecond)
	tb.Cleanup(func() { _ = k.bus.Close() })
	run("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	require.Eventually(tb, func() bool { _, err := k.Count(); return err == nil }, time.Minute, 10*time.Millisecond)
	return k
}

// Count says how many entries it holds.
func (k *Keyring) Count() (int, error) {
	var items []dbus.ObjectPath
	err := k.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/collection/login").
		Call("org.freedesktop.Secret.Collection.SearchItems", 0, map[string]string{}).Store(&items)
	return len(items), err
}

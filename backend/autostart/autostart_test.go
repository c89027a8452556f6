//go:build !windows

package autostart

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/home"
)

// install gives the test a scratch account with the desktop app on PATH.
func install(t *testing.T) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	moveApp(t)
}

func moveApp(t *testing.T) {
	t.Helper()
	bin := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(bin, "switchboard-desktop"), nil, 0o700))
	t.Setenv("PATH", bin)
}

func get(t *testing.T, dir home.Dir) LoginItem {
	t.Helper()
	item, err := Get(dir)
	require.NoError(t, err)
	return item
}

func set(t *testing.T, dir home.Dir, on bool) LoginItem {
	t.Helper()
	item, err := Set(dir, on)
	require.NoError(t, err)
	require.Equal(t, on, item.On)
	return item
}

func TestEachDataFolderHasItsOwnEntryAndTheEntryIsTheState(t *testing.T) {
	install(t)
	set(t, "/data/work", false)
	work := set(t, "/data/work", true)
	require.Empty(t, work.Problem)
	require.False(t, get(t, "/data/play").On)
	set(t, "/data/play", true)
	require.NoFileExists(t, set(t, "/data/play", false).Entry)
	require.True(t, get(t, "/data/work").On)

	require.NoError(t, os.Remove(work.Entry))
	require.False(t, get(t, "/data/work").On)
}

func TestAnAppThatMovedIsNoticed(t *testing.T) {
	install(t)
	set(t, "/data", true)
	moveApp(t)
	require.Contains(t, get(t, "/data").Problem, "moved")
	require.Empty(t, set(t, "/data", true).Problem)
}

func TestAPathThatNoEntryCanHoldIsRefused(t *testing.T) {
	install(t)
	for _, dir := range []home.Dir{"/data\nExec=other", "/data\xff"} {
		_, err := Set(dir, true)
		require.True(t, fault.Is(err, fault.Invalid), err)
		require.NoFileExists(t, get(t, dir).Entry)
	}
}

func TestADesktopEntryThatTheDesktopTurnedOffIsOff(t *testing.T) {
	entry := desktopEntry{file(filepath.Join(t.TempDir(), "a.desktop"))}
	for line, on := range map[string]bool{"Hidden=true": false, "X-GNOME-Autostart-enabled=false": false, "Hidden=false": true} {
		require.NoError(t, entry.save("[Desktop Entry]\n"+line+"\n"))
		text, err := entry.read()
		require.NoError(t, err)
		require.Equal(t, on, text != "", line)
	}
}

func TestALaunchAgentKeepsItsArguments(t *testing.T) {
	agent := launchAgent{file(filepath.Join(t.TempDir(), "a.plist")), "a"}
	command := []string{"/R&D/<app>", HomeFlag, `/"it's" ]]> 日本`}
	require.NoError(t, agent.write(command))
	text, err := agent.read()
	require.NoError(t, err)
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	require.NoError(t, xml.Unmarshal([]byte(text), &plist))
	require.Equal(t, command, plist.Arguments)
}

package proc

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
)

const loginTimeout = 5 * time.Second

// ownVariables say where this process keeps its data and shows its window, or describe only the shell
// that was asked.
var ownVariables = []string{
	"HOME", "TMPDIR", "XDG_RUNTIME_DIR",
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "GDK_BACKEND", "XDG_SESSION_TYPE",
	"PWD", "OLDPWD", "SHLVL", "TERM", "PS1", "_",
}

// LoadLoginEnv adopts the environment of the user's interactive login shell, because an app that is
// started by a double-click does not see what nvm and its like set up there. After an error the
// environment is as it was. It does nothing on Windows, or when SHELL is not set.
func LoadLoginEnv(ctx context.Context) error {
	shell := os.Getenv("SHELL")
	if runtime.GOOS == "windows" || shell == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()

	// Start-up files print what they like, before and after the command.
	fence := rand.Text()
	args := []string{"-l", "-i", "-c", "/bin/echo " + fence + "; /usr/bin/env -0; /bin/echo " + fence}
	if strings.HasSuffix(shell, "csh") {
		// csh takes -l only as its sole argument.
		args = args[1:]
	}
	output, _ := Command(ctx, shell, args...).Output()
	parts := strings.Split(string(output), fence+"\n")
	if len(parts) < 3 {
		return fault.New(fault.NeedsUser,
			"Your shell, %s, did not report its environment, so tools that it adds to PATH may not be found. "+
				"Check that its start-up files finish within %s and ask no questions.", shell, loginTimeout)
	}
	for variable := range strings.SplitSeq(parts[len(parts)-2], "\x00") {
		name, value, ok := strings.Cut(variable, "=")
		if !ok || strings.HasPrefix(name, "SWITCHBOARD_") || slices.Contains(ownVariables, name) {
			continue
		}
		if name == "PATH" {
			value = mergePath(os.Getenv("PATH"), value)
		}
		_ = os.Setenv(name, value)
	}
	return nil
}

// mergePath keeps in front the folders that only this process has: whoever started it chose them.
func mergePath(own, login string) string {
	theirs := filepath.SplitList(login)
	chosen := slices.DeleteFunc(filepath.SplitList(own), func(dir string) bool { return slices.Contains(theirs, dir) })
	return strings.Join(append(chosen, theirs...), string(filepath.ListSeparator))
}

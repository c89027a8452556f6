// Package gittest makes real repositories for tests, under a scratch account.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Main runs a package's tests with nothing of the developer's environment but PATH.
func Main(m *testing.M) {
	home, err := os.MkdirTemp("", "switchboard-home-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	path := os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{"PATH": path, "HOME": home, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	config := "[user]\nname=maintainer\nemail=maintainer@example.com\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600); err != nil {
		panic(err)
	}
	m.Run()
}

// Sh runs a script in dir, as the user would in a terminal, and returns its output.
func Sh(tb testing.TB, dir, script string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(tb, err, "%s\n%s", script, out)
	return strings.TrimRight(string(out), "\n")
}

// Write makes files and their folders in dir. Those that start with "#!" are executable.
func Write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	// A process that another test forks meanwhile would inherit an open script and make it busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for name, content := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o600)
		if strings.HasPrefix(content, "#!") {
			mode = 0o700
		}
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(tb, os.WriteFile(path, []byte(content), mode))
	}
}

// Folder returns an empty folder with a name that is hard to pass around.
func Folder(tb testing.TB) string {
	tb.Helper()
	parent, err := filepath.EvalSymlinks(tb.TempDir())
	require.NoError(tb, err)
	dir := filepath.Join(parent, "-my 项目\n[x]")
	require.NoError(tb, os.Mkdir(dir, 0o750))
	return dir
}

// Repo returns a Folder that is a repository with the files in one commit on main.
func Repo(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := Folder(tb)
	Write(tb, dir, files)
	Sh(tb, dir, "git init -q --template= && git add -A && git commit -q --allow-empty -m Start")
	return dir
}

// Package sandbox is a scratch account for tests and the demo: a home, a temporary folder, a git identity
// and the real claude, opencode, git and gh. Nothing of the developer's own environment or logins reaches it.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Sandbox is the folders of one scratch account.
type Sandbox struct {
	// Dir holds the others, and has room for more, such as repositories.
	Dir  string
	Home string
	Tmp  string
	// Bin has links to claude, opencode, git and gh, and comes first in PATH.
	Bin string
}

const gitConfig = `[user]
	name = maintainer
	email = maintainer@example.com
[init]
	defaultBranch = main
`

// startDir is taken before any test changes folder.
var startDir, _ = os.Getwd()

// New makes a sandbox in dir, or reopens the one that is there.
func New(dir string) (*Sandbox, error) {
	for _, name := range []string{"home", "tmp", "bin"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
			return nil, err
		}
	}
	// Programs report real paths, and the temporary folder of macOS is behind a link.
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Dir: dir, Home: filepath.Join(dir, "home"), Tmp: filepath.Join(dir, "tmp"), Bin: filepath.Join(dir, "bin")}
	for _, program := range []string{pinnedClaude(), pinnedOpencode(), "git", "gh"} {
		path, err := exec.LookPath(program)
		if err != nil {
			return nil, fmt.Errorf("%s is missing. Run `go run ./build test`, which installs it: %w", filepath.Base(program), err)
		}
		link := filepath.Join(s.Bin, filepath.Base(path))
		if err := os.Symlink(path, link); err != nil && !os.IsExist(err) {
			return nil, err
		}
	}
	return s, os.WriteFile(filepath.Join(s.Home, ".gitconfig"), []byte(gitConfig), 0o600)
}

// Start makes a sandbox that is removed when the test ends.
func Start(tb testing.TB) *Sandbox {
	tb.Helper()
	// tb.TempDir has the test's name in it, which leaves no room for the path of a socket.
	dir, err := os.MkdirTemp("", "sb")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := os.RemoveAll(dir); err != nil {
			tb.Error(err)
		}
	})
	s, err := New(dir)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// Package is the path of a file among the npm packages that build/tools pins.
func Package(path ...string) string {
	root := startDir
	for filepath.Dir(root) != root {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Dir(root)
	}
	return filepath.Join(root, "build", "tools", "node_modules", filepath.Join(path...))
}

func pinnedOpencode() string {
	return Package("opencode-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1), "bin", "opencode")
}

func pinnedClaude() string {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	return Package("@anthropic-ai", "claude-code-"+platform, "claude")
}

// Env is a whole environment. Each of extra is NAME=value, and replaces an earlier entry of that name.
func (s *Sandbox) Env(extra ...string) []string {
	env := []string{
		"HOME=" + s.Home,
		"TMPDIR=" + s.Tmp,
		"PATH=" + s.Bin + ":/usr/bin:/bin",
		"LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
		"GH_NO_UPDATE_NOTIFIER=1",
		"GH_TELEMETRY=0",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		"DISABLE_AUTOUPDATER=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_TELEMETRY=1",
	}
	for _, variable := range extra {
		name, _, _ := strings.Cut(variable, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), variable)
	}
	return env
}

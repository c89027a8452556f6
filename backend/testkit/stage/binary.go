package stage

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// BinaryVariable holds the absolute path of a switchboard that is already built.
const BinaryVariable = "SWITCHBOARD_TEST_BINARY"

// startDir is taken before any test changes folder.
var startDir, _ = os.Getwd()

// Binary returns the path of the switchboard command: the one that BinaryVariable names, or else one that
// is built once per process.
func Binary() (string, error) { return binary() }

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(BinaryVariable); path != "" {
		return exec.LookPath(path)
	}
	root, err := goTool(nil, "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return "", err
	}
	// go test keeps a result until something that the test has read changes, and it cannot see the compiler read.
	_ = filepath.WalkDir(filepath.Join(root, "backend"), func(string, fs.DirEntry, error) error { return nil })
	// One place for all processes, because go links nothing when what is there is up to date.
	dir := filepath.Join(root, "build", "cache", "stage")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	// With GOTMPDIR beside it the file is replaced by a rename, so no other process runs half of it.
	if _, err := goTool([]string{"CGO_ENABLED=0", "GOTMPDIR=" + dir}, "build", "-buildvcs=false", "-ldflags=-w", "-o", dir, "switchboard/backend/cmd/switchboard"); err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(dir, "switchboard"))
})

func goTool(env []string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(context.Background(), "go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = startDir, append(os.Environ(), env...), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}

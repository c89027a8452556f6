// Package home is the data folder: where each thing lives in it, and the lock that gives it to one engine.
package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"switchboard/backend/fault"
)

// Variable moves the data folder.
const Variable = "SWITCHBOARD_HOME"

// Dir is a data folder.
type Dir string

// Find returns the data folder that the environment asks for, and makes it if need be.
func Find() (Dir, error) {
	path := os.Getenv(Variable)
	if path == "" {
		path = filepath.Join(xdg.DataHome, "switchboard")
	}
	return At(path)
}

// At returns the data folder at path, and makes it if need be.
func At(path string) (Dir, error) {
	err := os.MkdirAll(path, 0o700)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		// git and the agent report resolved paths, and ours must compare equal to theirs.
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", unusable(err)
	}
	return Dir(path), nil
}

func unusable(cause error) error {
	return fault.New(fault.NeedsUser, "The data folder cannot be used: %v. Set %s to a folder that you can write to.", cause, Variable)
}

// Database returns the database's path, after making sure that only the user can read the file. SQLite
// gives its journal the same permissions.
func (d Dir) Database() (string, error) {
	path := filepath.Join(string(d), "switchboard.db")
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return path, nil
	}
	if err != nil {
		return "", unusable(err)
	}
	return path, file.Close()
}

// Backups is the folder that holds copies of the database and of the settings.
func (d Dir) Backups() string { return filepath.Join(string(d), "backups") }

// Worktrees is the folder that holds the worktrees.
func (d Dir) Worktrees() string { return filepath.Join(string(d), "worktrees") }

// LogFile is the engine's current log.
func (d Dir) LogFile() string { return filepath.Join(string(d), "logs", "switchboard.log") }

// Log returns a logger on the rotated log file.
func (d Dir) Log() (*slog.Logger, io.Closer) {
	file := &lumberjack.Logger{Filename: d.LogFile(), MaxSize: 5, MaxBackups: 2}
	return slog.New(slog.NewTextHandler(file, nil)), file
}

// maxSocketPath is a little under the shortest limit, which is macOS's 104 bytes.
const maxSocketPath = 100

// Socket returns the socket's path, in a folder that only the user can enter.
func (d Dir) Socket() (string, error) {
	path := filepath.Join(string(d), "run", "engine.sock")
	if len(path) > maxSocketPath {
		sum := sha256.Sum256([]byte(d))
		path = filepath.Join(shortTemp(), fmt.Sprintf("switchboard-%d-%x", os.Getuid(), sum[:8]), "engine.sock")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", unusable(err)
	}
	return path, private(filepath.Dir(path))
}

// ErrLocked says that another process has the data folder.
var ErrLocked = fault.New(fault.Conflict, "Switchboard is already running on this data folder. `switchboard status` says more.")

// Lock takes the data folder for this process, until the result is closed or the process ends.
func (d Dir) Lock() (io.Closer, error) {
	lock := flock.New(filepath.Join(string(d), "engine.lock"))
	got, err := lock.TryLock()
	switch {
	case err != nil:
		return nil, fault.New(fault.NeedsUser, "The data folder cannot be locked: %v. Set %s to a folder that you can write to.", err, Variable)
	case !got:
		return nil, ErrLocked
	}
	return lock, nil
}

package app

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"switchboard/backend/fault"
	"switchboard/backend/home"
)

var errRaised = errors.New("the data folder's window was raised")

// instance is the right to be a data folder's one window. Wails' own lock is not used: on Linux it needs
// D-Bus, and it is checked only after the toolkit has started.
type instance struct {
	lock   *flock.Flock
	knocks net.Listener
}

// claim takes the data folder's window. If another process has it, claim returns errRaised, after asking
// that one to come to the front if knock is set. It waits out a window that is starting or quitting.
func claim(ctx context.Context, dir home.Dir, knock bool) (*instance, error) {
	engineSocket, err := dir.Socket()
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(filepath.Dir(engineSocket), "window.sock")
	lock := flock.New(filepath.Join(string(dir), "window.lock"))
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	for retry := time.Tick(20 * time.Millisecond); ; {
		got, err := lock.TryLock()
		if err != nil {
			return nil, fault.New(fault.NeedsUser, "The data folder cannot be locked: %v. Set %s to a folder that you can write to.", err, home.Variable)
		}
		if got {
			return listenForKnocks(ctx, lock, socket)
		}
		if !knock {
			return nil, errRaised
		}
		if conn, err := new(net.Dialer).DialContext(ctx, "unix", socket); err == nil {
			_ = conn.Close()
			return nil, errRaised
		}
		select {
		case <-retry:
		case <-ctx.Done():
			return nil, fault.New(fault.Conflict, "Another Switchboard window holds %s and does not answer. Wait for it or end it, then try again.", dir)
		}
	}
}

func listenForKnocks(ctx context.Context, lock *flock.Flock, socket string) (*instance, error) {
	// We hold the lock, so a socket that is there was left by a crash.
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, lock.Close())
	}
	knocks, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &instance{lock, knocks}, nil
}

// serve calls raise for each later launch, until ctx ends. After that a launch waits for release and takes over.
func (i *instance) serve(ctx context.Context, raise func()) {
	context.AfterFunc(ctx, func() { _ = i.knocks.Close() })
	for {
		conn, err := i.knocks.Accept()
		if err != nil {
			return
		}
		_ = conn.Close()
		raise()
	}
}

func (i *instance) release() {
	_ = i.knocks.Close()
	_ = i.lock.Close()
}

//go:build unix

package home

import (
	"os"
	"syscall"

	"switchboard/backend/fault"
)

// shortTemp ignores TMPDIR, so that the engine and a client with another environment agree.
func shortTemp() string { return "/tmp" }

// private refuses a folder that someone else made or can enter: they could stand in for the engine.
func private(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(owner.Uid) != os.Getuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fault.New(fault.NeedsUser, "%s must be a folder that only you can open. Remove it and try again.", dir)
	}
	return nil
}

package host

import (
	"context"
	"errors"

	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/home"
)

// Restore replaces the database of a data folder that no engine has with a backup: the one at from, or else the newest.
func Restore(ctx context.Context, dir home.Dir, from string) (engine.Restored, error) {
	lock, err := dir.Lock()
	if errors.Is(err, home.ErrLocked) {
		return engine.Restored{}, fault.New(fault.Conflict, "Switchboard is running on this data folder. Quit it, then restore.")
	}
	if err != nil {
		return engine.Restored{}, err
	}
	done, err := engine.RestoreDatabase(ctx, dir, from)
	return done, errors.Join(err, lock.Close())
}

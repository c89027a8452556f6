package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/shirou/gopsutil/v4/disk"

	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/notify"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	keptBackups  = 3
	backupPrefix = "database-"
	// backupTime sorts as text, and has no character that a file system refuses.
	backupTime = "20060102T150405.000Z"
)

// DatabaseBackup is a copy of the database.
type DatabaseBackup struct {
	Path  string     `json:"path"`
	At    stamp.Time `json:"at"`
	Bytes int64      `json:"bytes"`
}

// DatabaseBackups lists a data folder's backups, newest first. It needs no database.
func DatabaseBackups(dir home.Dir) (backups []DatabaseBackup, err error) {
	files, err := os.ReadDir(dir.Backups())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range slices.Backward(files) {
		at, wrongName := time.Parse(backupTime+".db", strings.TrimPrefix(file.Name(), backupPrefix))
		if info, gone := file.Info(); wrongName == nil && gone == nil {
			backups = append(backups, DatabaseBackup{filepath.Join(dir.Backups(), file.Name()), stamp.Of(at), info.Size()})
		}
	}
	return backups, err
}

// BackUpDatabase copies the database now, and keeps the newest three copies.
func (e *Engine) BackUpDatabase(ctx context.Context, _ None) (DatabaseBackup, error) {
	e.backingUp.Lock()
	defer e.backingUp.Unlock()
	dir := e.options.Home
	if err := os.MkdirAll(dir.Backups(), 0o700); err != nil {
		return DatabaseBackup{}, err
	}
	path := filepath.Join(dir.Backups(), backupPrefix+e.clock.Now().UTC().Format(backupTime)+".db")
	if err := e.store.Copy(ctx, path); err != nil {
		return DatabaseBackup{}, err
	}
	backups, err := DatabaseBackups(dir)
	var made DatabaseBackup
	for i, backup := range backups {
		if backup.Path == path {
			made = backup
		} else if i >= keptBackups {
			err = errors.Join(err, os.Remove(backup.Path))
		}
	}
	return made, err
}

// keepBackups makes a backup a day, which is also when damage in a part that nothing reads is found.
func (e *Engine) keepBackups(ctx context.Context) error {
	var told bool
	for wait := 2 * time.Minute; ; wait = time.Hour {
		select {
		case <-e.clock.After(wait):
		case <-ctx.Done():
			return nil
		}
		due, err := e.backupDue()
		if due {
			_, err = e.BackUpDatabase(ctx, None{})
		}
		if err != nil && ctx.Err() == nil {
			e.log.Warn("the database was not backed up", "error", err)
		}
		// The outbox is in the database, so this goes around it.
		if fault.Is(err, fault.Damaged) && !told {
			told = e.options.Notify(ctx, notify.Notice{Kind: config.NoticeTrouble, Title: "Switchboard's database is damaged", Body: err.Error()}) == nil
		}
	}
}

// backupDue is false while a backup would take the disk below what the user keeps free.
func (e *Engine) backupDue() (bool, error) {
	backups, err := DatabaseBackups(e.options.Home)
	if err != nil || len(backups) > 0 && e.now().Sub(backups[0].At).Abs() < day {
		return false, err
	}
	settings, err := e.store.Settings()
	if err != nil {
		return false, err
	}
	size, err := e.store.Size()
	if err != nil {
		return false, err
	}
	usage, err := disk.Usage(string(e.options.Home))
	return err == nil && usage.Free > settings.MinFreeBytes()+size, err
}

// Restored says what restoring did.
type Restored struct {
	From string `json:"from"`
	// Kept is the folder that now holds the database that was replaced.
	Kept string `json:"kept"`
}

// RestoreDatabase replaces a data folder's database with a backup: the one at from, or else the newest. The caller
// holds the folder's lock. The backup knows nothing of the work since it was made, so nothing in it goes on by itself.
func RestoreDatabase(ctx context.Context, dir home.Dir, from string) (done Restored, err error) {
	backups, err := DatabaseBackups(dir)
	switch {
	case err != nil:
		return done, err
	case from == "" && len(backups) == 0:
		return done, fault.New(fault.NotFound, "There is no backup in %s. To start afresh, move switchboard.db out of %s; your worktrees and branches stay.", dir.Backups(), dir)
	case from == "":
		from = backups[0].Path
	}
	path, err := dir.Database()
	if err != nil {
		return done, err
	}
	next := path + ".restored"
	if err := cmp.Or(os.MkdirAll(dir.Backups(), 0o700), store.CopyFile(ctx, from, next)); err != nil {
		return done, err
	}
	if err := calm(ctx, next); err != nil {
		return done, errors.Join(err, os.Remove(next))
	}
	kept, err := os.MkdirTemp(dir.Backups(), "replaced-"+time.Now().UTC().Format("20060102")+"-")
	if err != nil {
		return done, err
	}
	// The journal goes first: beside the restored file, it would be played into it.
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, filepath.Join(kept, filepath.Base(path)+suffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return done, err
		}
	}
	return Restored{from, kept}, os.Rename(next, path)
}

// calm stops a database's unfinished work, and makes its triggers take what is there as seen.
func calm(ctx context.Context, path string) error {
	s, err := store.Open(ctx, path, clockwork.NewRealClock())
	if err != nil {
		return err
	}
	return errors.Join(s.Write(func(tx *store.Tx) error {
		triggers, err := tx.AllTriggers()
		for _, t := range triggers {
			t.Rebaseline(tx.Now)
			err = cmp.Or(err, tx.SaveTrigger(t), dispatch.Cancel(tx, t.ID), dispatch.SkipWaiting(tx, t.ID, "the database was restored from a backup"))
		}
		live, failure := tx.LiveSessions()
		for _, each := range live {
			err = cmp.Or(err, runner.Stop(tx, each))
		}
		return cmp.Or(err, failure, tx.ForgetOutside())
	}), s.Close())
}

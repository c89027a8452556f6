package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/glebarez/sqlite"

	"switchboard/backend/chat"
	"switchboard/backend/fault"
)

// Copy writes the whole database, as it is at one moment, to a file that only the user can read. The file is
// complete and sound or else untouched. Writes go on meanwhile.
func (s *Store) Copy(ctx context.Context, to string) error { return copyDatabase(ctx, s.path, to) }

// CopyFile is Copy for a database that is not open.
func CopyFile(ctx context.Context, from, to string) error {
	if _, err := os.Stat(from); err != nil {
		return fault.New(fault.NotFound, "There is no backup %s. `switchboard database backups` shows them.", from)
	}
	return copyDatabase(ctx, from, to)
}

func copyDatabase(ctx context.Context, from, to string) (err error) {
	db, err := sql.Open(sqlite.DriverName, address(from, "deferred"))
	if err != nil {
		return err
	}
	part := to + ".part"
	defer func() {
		if failure := os.Remove(part); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
		err = explain(from, errors.Join(err, db.Close()))
	}()
	var verdict string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return damaged(from, "it fails SQLite's check")
	}
	// An empty file is a sound database too, and opening it would give it every table and no record.
	var ours bool
	if err := db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'triggers')").Scan(&ours); err != nil {
		return err
	}
	if !ours {
		return fault.New(fault.Invalid, "%s is not a Switchboard database. `switchboard database backups` shows those that are.", from)
	}
	// SQLite takes an empty file, and keeps its permissions.
	if err := os.WriteFile(part, nil, 0o600); err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", part); err != nil {
		return err
	}
	file, err := os.OpenFile(part, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(part, to)
}

// ForgetOutside drops what a restored database must not act on again: the effects that it still wanted and the
// messages from Slack that waited, which may since have been dealt with, and the tokens and Slack's people but
// for the owner, who may since have been shut out.
func (tx *Tx) ForgetOutside() error {
	setup, err := tx.Slack()
	if err == nil && setup.ID != "" {
		setup.People = slices.DeleteFunc(setup.People, func(p chat.Person) bool { return p.ID != setup.Owner })
		err = tx.SaveSlack(setup)
	}
	return errors.Join(err, tx.db.Exec("DELETE FROM effects").Error, tx.db.Exec("DELETE FROM tokens").Error,
		tx.db.Exec("UPDATE slack_inbox SET stage = ?, said = '{}'", chat.Done).Error)
}

// Size is how many bytes a copy takes at most.
func (q Queries) Size() (bytes uint64, err error) {
	err = q.db.Raw("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&bytes).Error
	return bytes, err
}

// Package store keeps every record in SQLite. There is one writer, every write is a transaction, and each
// one announces what it changed on the feed once it has committed.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	"github.com/glebarez/sqlite"
	"github.com/jonboulle/clockwork"
	"github.com/pressly/goose/v3"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/stamp"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is the open database. Its own queries see only what has committed.
type Store struct {
	Queries
	Feed  feed.Feed
	clock clockwork.Clock
	path  string

	mu     sync.Mutex // held for the whole of a write
	writer *gorm.DB
	synced bool // the writer's present setting
	pools  []*sql.DB
}

// Queries reads records, in a transaction or outside one.
type Queries struct{ db *gorm.DB }

// Tx is a write in progress.
type Tx struct {
	Queries
	// Now is the one time that the whole transaction happens at.
	Now     stamp.Time
	changes []feed.Change
}

// Open opens or creates the database at path and brings its schema up to date.
func Open(ctx context.Context, path string, clock clockwork.Clock) (_ *Store, err error) {
	s := &Store{clock: clock, path: path, synced: true}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("cannot open the database %s: %w", path, explain(path, err)), s.Close())
		}
	}()
	if s.writer, err = s.connect(path, 1, "immediate", "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(1)"); err != nil {
		return nil, err
	}
	if err := s.migrate(ctx); err != nil {
		return nil, err
	}
	// SQLite opens a file that it cannot write without a word. This asks to write, and writes nothing.
	if err := s.writer.Exec("DELETE FROM holds WHERE 0").Error; err != nil {
		return nil, err
	}
	s.db, err = s.connect(path, 3, "deferred", "query_only(1)")
	return s, err
}

func address(path, lock string, pragmas ...string) string {
	// A file URL has no relative paths.
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	query := url.Values{"_pragma": append([]string{"busy_timeout(5000)"}, pragmas...), "_txlock": {lock}}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}).String()
}

func (s *Store) connect(path string, conns int, lock string, pragmas ...string) (*gorm.DB, error) {
	pool, err := sql.Open(sqlite.DriverName, address(path, lock, pragmas...))
	if err != nil {
		return nil, err
	}
	s.pools = append(s.pools, pool)
	pool.SetMaxOpenConns(conns)
	pool.SetMaxIdleConns(conns)
	return gorm.Open(explaining{&sqlite.Dialector{Conn: pool}, path}, &gorm.Config{TranslateError: true, Logger: logger.Discard, SkipDefaultTransaction: true})
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.pools[0], files)
	if err != nil {
		return err
	}
	have, want, err := provider.GetVersions(ctx)
	switch {
	case err != nil || have == want:
		return err
	case have > want:
		return fault.New(fault.Conflict, "%s was written by a newer Switchboard (format %d; this one reads up to %d). Update Switchboard.", s.path, have, want)
	}
	_, err = provider.Up(ctx)
	return err
}

// Close closes the database.
func (s *Store) Close() error {
	var errs []error
	for _, pool := range s.pools {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

// Write runs change in a transaction that is on disk when Write returns.
func (s *Store) Write(change func(*Tx) error) error { return s.write(true, change) }

// Jot is Write for what may be lost in a power cut, such as streamed text. It survives a crash of the app.
func (s *Store) Jot(change func(*Tx) error) error { return s.write(false, change) }

func (s *Store) write(synced bool, change func(*Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if synced != s.synced {
		pragma := "PRAGMA synchronous = NORMAL"
		if synced {
			pragma = "PRAGMA synchronous = FULL"
		}
		if err := s.writer.Exec(pragma).Error; err != nil {
			return err
		}
		s.synced = synced
	}
	tx := &Tx{Now: stamp.Of(s.clock.Now())}
	err := s.writer.Transaction(func(db *gorm.DB) error {
		tx.db = db
		return change(tx)
	})
	if err == nil && len(tx.changes) > 0 {
		s.Feed.Publish(tx.changes...)
	}
	return explain(s.path, err)
}

// Touch announces a change when the transaction commits. The Tx methods that write do this themselves.
func (tx *Tx) Touch(topic feed.Topic, id string) {
	tx.changes = append(tx.changes, feed.Change{Topic: topic, ID: id})
}

// Try runs a part of a write, and undoes that part alone if it fails.
func (tx *Tx) Try(part func() error) error {
	return tx.db.Transaction(func(*gorm.DB) error { return part() })
}

// NewID returns an id that is short enough to type.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Read runs queries against one snapshot of the database.
func Read[T any](s *Store, read func(Queries) (T, error)) (result T, err error) {
	err = s.db.Transaction(func(db *gorm.DB) (err error) {
		result, err = read(Queries{db})
		return err
	})
	return result, err
}

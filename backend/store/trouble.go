package store

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/glebarez/sqlite"

	"switchboard/backend/fault"
)

// SQLite's primary result codes.
const (
	codeReadOnly   = 8
	codeIO         = 10
	codeCorrupt    = 11
	codeFull       = 13
	codeCannotOpen = 14
	codeNotADB     = 26
)

type coded interface {
	error
	Code() int
}

// explain gives SQLite's errors about the file itself their cause and their way out.
func explain(path string, err error) error {
	cause, ok := errors.AsType[coded](err)
	if !ok {
		return err
	}
	switch dir := filepath.Dir(path); cause.Code() & 0xff {
	case codeFull, codeIO:
		return noRoomError{fault.New(fault.Unavailable, "The database cannot be written (%v). The disk that holds %s is probably full. Free some space, and Switchboard goes on by itself.", cause, dir)}
	case codeReadOnly, codeCannotOpen:
		return fault.New(fault.Unavailable, "The database cannot be written (%v). Make %s and the files in it writable, or set SWITCHBOARD_HOME to another folder.", cause, dir)
	case codeCorrupt, codeNotADB:
		return damaged(path, cause.Error())
	}
	return err
}

// roomRetry is how often a write that waits for room is tried.
const roomRetry = 2 * time.Second

type noRoomError struct{ error }

func (n noRoomError) Unwrap() error { return n.error }

// Full reports whether a write failed for want of room.
func Full(err error) bool {
	_, full := errors.AsType[noRoomError](err)
	return full
}

// WhenThereIsRoom repeats a write for as long as the disk is full, or until ctx ends. It is for the record of
// what has already happened, which nothing else would come back to.
func (s *Store) WhenThereIsRoom(ctx context.Context, write func() error) error {
	for {
		err := write()
		if !Full(err) {
			return err
		}
		select {
		case <-s.clock.After(roomRetry):
		case <-ctx.Done():
			return err
		}
	}
}

func damaged(path, cause string) error {
	return fault.New(fault.Damaged, "The database %s is damaged (%s). Quit Switchboard and run `switchboard database restore`, which keeps this file and brings back the newest automatic backup.", path, cause)
}

// explaining makes every query's error go through explain.
type explaining struct {
	*sqlite.Dialector
	path string
}

// Translate implements gorm.ErrorTranslator.
func (d explaining) Translate(err error) error { return explain(d.path, err) }

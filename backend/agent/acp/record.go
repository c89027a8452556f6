package acp

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// record is what outlives a process. The protocol has the agent choose a session's id, and gives messages none.
type record struct {
	dir   string
	Owner string `json:"owner"`
	// Program made Session, which means nothing to another.
	Program string           `json:"program"`
	Session sdk.SessionId    `json:"session"`
	Inputs  map[string]stage `json:"inputs"`
	// Refusals are the reasons for denied calls, by call.
	Refusals map[string]string `json:"refusals"`
	// Cost is the agent's running total.
	Cost float64 `json:"cost"`
}

// stage is how far an input has got.
type stage string

const (
	// sent is stored before the sending, so the agent may or may not hold the input.
	sent stage = "sent"
	held stage = "held"
	// begun is once the agent has said or done something about it.
	begun stage = "begun"
)

const recordFile = "conversation.json"

func openRecord(dir string) (*record, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	r := &record{dir: dir, Inputs: map[string]stage{}, Refusals: map[string]string{}}
	data, err := os.ReadFile(filepath.Clean(filepath.Join(dir, recordFile)))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if json.Unmarshal(data, r) != nil {
		r.Session = "" // a damaged record is no record
	}
	return r, err
}

func (r *record) save() error {
	file, err := os.CreateTemp(r.dir, "record")
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(r), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), filepath.Join(r.dir, recordFile))
}

// kept is how long a conversation stays after its last use, as with Claude Code's transcripts.
const kept = 30 * 24 * time.Hour

// Forget deletes the conversations whose owner is gone, and those that have not been used for 30 days.
func (d Driver) Forget(now time.Time, gone func(owner string) bool) error {
	entries, err := os.ReadDir(d.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		dir := filepath.Join(d.Dir, entry.Name())
		var r record
		data, _ := os.ReadFile(filepath.Clean(filepath.Join(dir, recordFile)))
		orphan := json.Unmarshal(data, &r) == nil && r.Owner != "" && gone(r.Owner)
		if info, failure := entry.Info(); orphan || failure == nil && now.Sub(info.ModTime()) > kept {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}

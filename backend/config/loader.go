package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
)

// Loader reads config.yaml whenever it is asked, so an edit counts at once, and keeps the last good one.
type Loader struct {
	Path string
	// Changed is called, with no lock held, when a read finds something other than the read before it.
	Changed func()

	mu    sync.Mutex
	read  bool
	text  []byte
	state State
}

// State is config.yaml as it stands.
type State struct {
	// File is the last good one. It is nil if the file has been broken ever since the engine started.
	File   *File
	Exists bool
	// Problem says what is wrong with the file on disk.
	Problem string
}

// State reads the file, and parses it if it has changed.
func (l *Loader) State() State {
	state, changed := l.reread()
	if changed && l.Changed != nil {
		l.Changed()
	}
	return state
}

func (l *Loader) reread() (state State, changed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	was := l.state
	text, exists, err := readFile(l.Path)
	if err == nil && l.read && exists == was.Exists && bytes.Equal(text, l.text) {
		return was, false
	}
	if err == nil && l.read {
		text, exists, err = readOnceSaved(l.Path, text)
	}
	l.read, l.text, l.state.Exists, l.state.Problem = err == nil, text, exists, ""
	var file *File
	if err == nil {
		file, err = Parse(text)
	}
	if err != nil {
		l.state.Problem = err.Error()
	} else {
		l.state.File = file
	}
	return l.state, was != State{} && was != l.state
}

// readOnceSaved reads a changed file until it holds still. Editors empty or move a file before they write it, and what is
// there in between would count as a good file with no restrictions.
func readOnceSaved(path string, last []byte) (text []byte, exists bool, err error) {
	const step, longestSave = 20 * time.Millisecond, time.Second
	for waited := step; ; waited, last = waited+step, text {
		time.Sleep(step)
		text, exists, err = readFile(path)
		if err != nil || waited >= longestSave || len(text) > 0 && bytes.Equal(text, last) {
			return text, exists, err
		}
	}
}

func readFile(path string) (text []byte, exists bool, err error) {
	// A link to nothing is a file that cannot be read, not the absence of restrictions.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, true, fault.New(fault.Invalid, "%s is not a plain file. Replace it with one.", FileName)
	}
	file, err := os.Open(path)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, true, fault.New(fault.Invalid, "%s cannot be read: %v.", FileName, err)
	}
	return text, true, nil
}

// Warning says what is wrong with the file and what follows from that, or nothing.
func (s State) Warning() string {
	switch {
	case s.Problem == "":
		return ""
	case s.File == nil:
		return s.Problem + " Nothing starts until the file is mended, since it may hold restrictions."
	}
	return s.Problem + " The last good version stays in force until the file is mended."
}

// File returns the last good file, or a fault if there has been none.
func (l *Loader) File() (*File, error) { return l.State().Good() }

// Good is Loader.File for a state that has been read.
func (s State) Good() (*File, error) {
	if s.File == nil {
		return nil, fault.New(fault.NeedsUser, "%s", s.Warning())
	}
	return s.File, nil
}

// Provider returns where a model is launched, which is nil for Anthropic's.
func (l *Loader) Provider(model string) (*agent.Provider, error) {
	name, _ := SplitModel(model)
	if name == Anthropic {
		return nil, nil
	}
	file, err := l.File()
	if err == nil {
		err = file.MissingKey(name)
	}
	if err != nil {
		return nil, err
	}
	return file.Provider(model)
}

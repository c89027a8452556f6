// Package autostart makes the system start the desktop app at login, hidden, on one data folder. Each data
// folder has an entry of its own. The entry is the only record, so a change made in the system's own
// settings shows here too.
package autostart

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/home"
)

// The arguments that an entry gives the desktop app. The data folder is one of them because the Run key
// cannot set a variable.
const (
	HiddenFlag = "--hidden"
	HomeFlag   = "--home"
)

// LoginItem is what the system will do at the next login.
type LoginItem struct {
	On bool `json:"on"`
	// Entry is the file or the registry value.
	Entry string `json:"entry"`
	// Problem says why an entry that is on may not start this app.
	Problem string `json:"problem,omitzero"`
}

// entry is one system's way to start a program at login.
type entry interface {
	fmt.Stringer
	// read returns the entry's text, or "" if there is none or the user has turned it off.
	read() (string, error)
	// quote spells a command as the entry's text has it.
	quote(command []string) string
	write(command []string) error
	remove() error
}

func entryOf(dir home.Dir) (entry, error) {
	sum := sha256.Sum256([]byte(dir))
	return systemEntry(fmt.Sprintf("switchboard-%x", sum[:4]))
}

// Get asks the system.
func Get(dir home.Dir) (LoginItem, error) {
	e, err := entryOf(dir)
	if err != nil {
		return LoginItem{}, unusable(err)
	}
	text, err := e.read()
	if err != nil {
		return LoginItem{}, unusable(err)
	}
	item := LoginItem{On: text != "", Entry: e.String()}
	if command, err := commandFor(dir); item.On && err == nil && !strings.Contains(text, e.quote(command)) {
		item.Problem = "The entry does not start this copy of Switchboard, which may have moved. Turn it off and on again."
	}
	return item, nil
}

// Set adds or removes the data folder's entry.
func Set(dir home.Dir, on bool) (LoginItem, error) {
	e, err := entryOf(dir)
	if err != nil {
		return LoginItem{}, unusable(err)
	}
	if on {
		var command []string
		if command, err = commandFor(dir); err != nil {
			return LoginItem{}, err
		}
		err = e.write(command)
	} else {
		err = e.remove()
	}
	if err != nil {
		return LoginItem{}, unusable(err)
	}
	return Get(dir)
}

func unusable(err error) error {
	return fault.New(fault.NeedsUser, "The entry for starting at login cannot be used: %v. Mend that, or add Switchboard in the system's own settings.", err)
}

func commandFor(dir home.Dir) ([]string, error) {
	app, err := desktopApp()
	if err != nil {
		return nil, err
	}
	command := []string{app, HiddenFlag, HomeFlag, string(dir)}
	for _, word := range command {
		// Neither a desktop entry nor XML can hold these.
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return nil, fault.New(fault.Invalid, "The system cannot start Switchboard at login with the path %q, which is not plain text. Rename it.", word)
		}
	}
	return command, nil
}

// desktopApp looks beside this program first, which finds the app itself when it hosts the engine.
func desktopApp() (string, error) {
	const name, bundle = "switchboard-desktop", "Switchboard.app/Contents/MacOS"
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	here := filepath.Dir(self)
	for _, folder := range []string{here, filepath.Join(here, bundle), "", filepath.Join("/Applications", bundle)} {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NeedsUser, "The desktop app, %s, is neither in %s nor on PATH. Install it, or turn on Start at login in its Settings.", name, here)
}

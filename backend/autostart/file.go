//go:build !windows

package autostart

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

func systemEntry(name string) (entry, error) {
	if runtime.GOOS == "darwin" {
		user, err := os.UserHomeDir()
		return launchAgent{file(filepath.Join(user, "Library", "LaunchAgents", name+".plist")), name}, err
	}
	config, err := os.UserConfigDir()
	return desktopEntry{file(filepath.Join(config, "autostart", name+".desktop"))}, err
}

// file is the path of an entry.
type file string

func (f file) String() string { return string(f) }

func (f file) read() (string, error) {
	text, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(text), err
}

func (f file) save(text string) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(string(f), []byte(text), 0o644)
}

func (f file) remove() error {
	if err := os.Remove(string(f)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// desktopEntry follows freedesktop.org's Autostart and Desktop Entry specifications.
type desktopEntry struct{ file }

// turnedOff is what the desktops' own settings write.
var turnedOff = regexp.MustCompile(`(?m)^(Hidden *= *true|X-(GNOME|MATE)-Autostart-enabled *= *false)\s*$`)

func (d desktopEntry) read() (string, error) {
	text, err := d.file.read()
	if turnedOff.MatchString(text) {
		return "", err
	}
	return text, err
}

// execEscapes escapes twice: for an argument in quotes, and then for the file's strings.
var execEscapes = strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)

func (desktopEntry) quote(command []string) string {
	// A program's path may not have an equals sign, and GLib looks for it before it turns %% into %.
	if strings.ContainsAny(command[0], "=%") {
		command = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, command...)
	}
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = `"` + execEscapes.Replace(word) + `"`
	}
	return strings.Join(words, " ")
}

func (d desktopEntry) write(command []string) error {
	return d.save(fmt.Sprintf(`[Desktop Entry]
Type=Application
Name=Switchboard
Comment=Keeps your triggers listening
Icon=switchboard
Exec=%s
StartupNotify=false
`, d.quote(command)))
}

// launchAgent is read by launchd at the next login. Loading it now would start a second app.
type launchAgent struct {
	file
	label string
}

func (launchAgent) quote(command []string) string {
	var text strings.Builder
	for _, word := range command {
		text.WriteString("<string>")
		_ = xml.EscapeText(&text, []byte(word)) // a Builder cannot fail
		text.WriteString("</string>")
	}
	return text.String()
}

// write asks for an Interactive process, because launchd would throttle the agents of any other.
func (l launchAgent) write(command []string) error {
	return l.save(fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>RunAtLoad</key><true/>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`, l.label, l.quote(command)))
}

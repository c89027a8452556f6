package autostart

import (
	"errors"
	"fmt"
	"unicode/utf16"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager and Settings note what the user has turned off, with an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	// longestCommand is what Windows runs from the Run key.
	longestCommand = 260
)

// runValue is the name of a value of the user's Run key.
type runValue string

func systemEntry(name string) (entry, error) { return runValue(name), nil }

func (v runValue) String() string { return `HKEY_CURRENT_USER\` + runKey + `\` + string(v) }

// withKey does not count a missing key or value as a failure.
func withKey(path string, access uint32, use func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, access)
	if err == nil {
		defer key.Close()
		err = use(key)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func (v runValue) read() (line string, err error) {
	var approval []byte
	err = errors.Join(
		withKey(runKey, registry.QUERY_VALUE, func(key registry.Key) (err error) {
			line, _, err = key.GetStringValue(string(v))
			return err
		}),
		withKey(approvedKey, registry.QUERY_VALUE, func(key registry.Key) (err error) {
			approval, _, err = key.GetBinaryValue(string(v))
			return err
		}),
	)
	if len(approval) > 0 && approval[0]%2 == 1 {
		return "", err
	}
	return line, err
}

func (runValue) quote(command []string) string { return windows.ComposeCommandLine(command) }

func (v runValue) write(command []string) error {
	line := v.quote(command)
	if len(utf16.Encode([]rune(line))) > longestCommand {
		return fmt.Errorf("the paths of the app and its data folder are longer together than the %d characters that Windows allows", longestCommand)
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(string(v), line), v.removeFrom(approvedKey))
}

func (v runValue) remove() error { return errors.Join(v.removeFrom(runKey), v.removeFrom(approvedKey)) }

func (v runValue) removeFrom(path string) error {
	return withKey(path, registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(string(v)) })
}

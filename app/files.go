package app

import (
	"os"
	"path/filepath"

	shell "github.com/wailsapp/wails/v2/pkg/runtime"

	"switchboard/backend/backup"
)

var settingsFiles = []shell.FileFilter{{DisplayName: "Settings files", Pattern: "*.json"}}

// PickedFile is a file that the user chose.
type PickedFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// pick shows one of the system's dialogs, unless another question is open. It returns "" if the user cancels.
func (w *Window) pick(dialog func(start string) (string, error)) (string, error) {
	if !w.app.asking.TryLock() {
		return "", nil
	}
	defer w.app.asking.Unlock()
	// GTK would start in Recent, where Open stays disabled even for a typed path.
	start, _ := os.UserHomeDir()
	return dialog(start)
}

// OpenSettingsFile asks the user for a settings file and reads it. It returns nil if they cancel.
func (w *Window) OpenSettingsFile() (*PickedFile, error) {
	path, err := w.pick(func(start string) (string, error) {
		return shell.OpenFileDialog(w.app.shell(), shell.OpenDialogOptions{Title: "Import settings", DefaultDirectory: start, Filters: settingsFiles})
	})
	if path == "" || err != nil {
		return nil, err
	}
	text, err := backup.ReadFile(path)
	return &PickedFile{filepath.Base(path), text}, err
}

// SaveSettingsFile asks the user where to save a settings file, and returns that path, or "" if they cancel.
// The page never names a path itself.
func (w *Window) SaveSettingsFile(name, text string) (string, error) {
	path, err := w.pick(func(start string) (string, error) {
		return shell.SaveFileDialog(w.app.shell(), shell.SaveDialogOptions{
			Title: "Export settings", DefaultDirectory: start, DefaultFilename: filepath.Base(name), Filters: settingsFiles, CanCreateDirectories: true,
		})
	})
	if path == "" || err != nil {
		return "", err
	}
	return path, backup.WriteFile(path, text)
}

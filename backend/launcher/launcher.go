// Package launcher opens a folder in the user's editor or terminal. Those are the user's own windows, so
// unlike everything else that Switchboard starts they outlive it.
package launcher

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

// Editor opens dir in the chosen program, or in the first known editor that is installed, and returns its name.
func Editor(chosen, dir string) (string, error) {
	return open("editor", chosen, []string{"code", "cursor", "zed", "codium", "subl", "idea", "goland"}, dir, true)
}

// Terminal opens a terminal in dir, as Editor opens an editor.
func Terminal(chosen, dir string) (string, error) {
	known := []string{"x-terminal-emulator", "ptyxis", "gnome-terminal", "konsole", "ghostty", "kitty", "alacritty", "xterm"}
	switch runtime.GOOS {
	case "darwin":
		known = []string{"open -a Terminal"}
	case "windows":
		known = []string{"wt -d .", "cmd /c start powershell"}
	}
	// Elsewhere a terminal takes an argument for the command to run, and starts in its working folder.
	return open("terminal", chosen, known, dir, runtime.GOOS == "darwin")
}

func open(setting, chosen string, known []string, dir string, nameDir bool) (string, error) {
	if chosen = strings.TrimSpace(chosen); chosen != "" {
		known = []string{chosen}
	}
	for _, line := range known {
		// A program's path may have spaces, so the whole line is tried before its words.
		for _, words := range [][]string{{line}, strings.Fields(line)} {
			path, err := exec.LookPath(words[0])
			if err != nil {
				continue
			}
			args := slices.Clone(words[1:])
			if nameDir {
				args = append(args, dir)
			}
			cmd := proc.Detached(path, args...)
			cmd.Dir = dir
			if err := cmd.Start(); err != nil {
				return "", fault.New(fault.NeedsUser, "%s did not start: %v. Name another %s in Settings.", line, err, setting)
			}
			go func() { _ = cmd.Wait() }()
			return filepath.Base(words[0]), nil
		}
	}
	return "", fault.New(fault.NeedsUser, "No %s was found (tried %s). Name yours in Settings, or with `switchboard settings set %s PROGRAM`.",
		setting, strings.Join(known, ", "), setting)
}

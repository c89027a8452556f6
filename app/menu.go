package app

import (
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
	shell "github.com/wailsapp/wails/v2/pkg/runtime"

	"switchboard/frontend"
)

type command struct{ Label, Keys string }

// commandTable is frontend.Commands. The pages run Commands, and the app runs Native.
type commandTable struct {
	Commands, Native map[string]command
	Menus            []struct {
		Title  string
		Groups [][]string
	}
}

// menuBar makes a system's menus, whose items call choose with their command's id.
func menuBar(system string, choose func(id string)) (*menu.Menu, error) {
	var table commandTable
	if err := json.Unmarshal(frontend.Commands, &table); err != nil {
		return nil, err
	}
	maps.Copy(table.Commands, table.Native)
	bar, mac := menu.NewMenu(), system == "darwin"
	for _, described := range table.Menus {
		if mac {
			// Without the Edit menu, Cmd-C and Cmd-V do nothing in the page.
			if before := map[string]*menu.MenuItem{"File": menu.AppMenu(), "Go": menu.EditMenu(), "Help": menu.WindowMenu()}[described.Title]; before != nil {
				bar.Append(before)
			}
		}
		items := bar.AddSubmenu(described.Title)
		for i, group := range described.Groups {
			if i > 0 {
				items.AddSeparator()
			}
			for _, id := range group {
				if mac && id == "quit" {
					continue // it is in the app's own menu
				}
				shortcut, err := table.Commands[id].accelerator()
				if err != nil {
					return nil, fmt.Errorf("the command %s: %w", id, err)
				}
				items.AddText(table.Commands[id].Label, shortcut, func(*menu.CallbackData) { go choose(id) })
			}
		}
	}
	return bar, nil
}

func (c command) accelerator() (*keys.Accelerator, error) {
	if c.Keys == "" {
		return nil, nil
	}
	return keys.Parse(strings.Replace(c.Keys, "mod+", "cmdorctrl+", 1))
}

// choose runs a menu's command. On macOS the menus are there while the window is not.
func (a *app) choose(id string) {
	mac := runtime.GOOS == "darwin"
	switch {
	case id == "quit":
		a.leave(a.confirmQuit)
	case id == "close" && mac:
		shell.Hide(a.shell())
	case id == "close":
		a.leave(a.closeWindow)
	default:
		if mac {
			a.show()
		}
		a.emit("command", id)
	}
}

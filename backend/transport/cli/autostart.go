package cli

import (
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/autostart"
	"switchboard/backend/engine"
)

func autostartCommands() *cobra.Command {
	turn := func(on bool) func(*call) (autostart.LoginItem, error) {
		return func(c *call) (autostart.LoginItem, error) {
			return do(c, api.StartAtLogin, engine.StartAtLogin{On: on})
		}
	}
	return group("autostart", "Start the desktop app at login, hidden, with its triggers listening",
		command("show", "Ask the system whether it does", plain(api.LoginItem), showLoginItem),
		command("on", "Add the system's entry for this data folder", turn(true), showLoginItem),
		command("off", "Remove it", turn(false), showLoginItem),
	)
}

func showLoginItem(p *printer, item autostart.LoginItem) {
	if !item.On {
		p.line("Switchboard does not start at login.")
		return
	}
	p.line("Switchboard starts at login, by %s.%s", item.Entry, only(item.Problem != "", " "+item.Problem))
}

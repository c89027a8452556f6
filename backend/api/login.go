package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Starting at login.
var (
	LoginItem = private("autostart.get", "Asks the system whether it starts the desktop app at login.",
		(*engine.Engine).LoginItem, feed.Settings)
	StartAtLogin = save("autostart.set", "Makes the system start the desktop app at login, hidden, or stops that.",
		op.Manage, (*engine.Engine).StartAtLogin)
)

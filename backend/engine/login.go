package engine

import (
	"context"

	"switchboard/backend/autostart"
	"switchboard/backend/feed"
	"switchboard/backend/store"
)

// StartAtLogin turns starting at login on or off.
type StartAtLogin struct {
	On bool `json:"on"`
}

// LoginItem asks the system whether it starts the app on this data folder at login.
func (e *Engine) LoginItem(context.Context, None) (autostart.LoginItem, error) {
	return autostart.Get(e.options.Home)
}

// StartAtLogin adds or removes the system's entry.
func (e *Engine) StartAtLogin(_ context.Context, in StartAtLogin) (autostart.LoginItem, error) {
	return write(e, func(tx *store.Tx) (autostart.LoginItem, error) {
		tx.Touch(feed.Settings, "")
		return autostart.Set(e.options.Home, in.On)
	})
}

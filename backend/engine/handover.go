package engine

import (
	"context"

	"switchboard/backend/feed"
	"switchboard/backend/job/plugin"
	"switchboard/backend/store"
)

// GetHandOver names a Claude profile. None is Claude Code's own configuration.
type GetHandOver struct {
	Profile string `json:"profile,omitzero"`
	// ConfigDir is the caller's CLAUDE_CONFIG_DIR, which the engine may not share. A profile goes before it.
	ConfigDir string `json:"configDir,omitzero"`
}

// SetHandOver turns handing over on or off.
type SetHandOver struct {
	GetHandOver
	On bool `json:"on"`
}

func (e *Engine) claudePlugin(in GetHandOver) (plugin.Plugin, error) {
	found, err := e.store.Profile(in.Profile)
	if err == nil && found.Dir == "" && in.ConfigDir != "" {
		found.Dir, err = absolute("configDir", in.ConfigDir)
	}
	if err != nil {
		return plugin.Plugin{}, err
	}
	return plugin.In(found.Dir, e.options.Home)
}

// HandOver looks whether the user's Claude Code sessions get this data folder's jobs.
func (e *Engine) HandOver(_ context.Context, in GetHandOver) (plugin.HandOver, error) {
	p, err := e.claudePlugin(in)
	if err != nil {
		return plugin.HandOver{}, err
	}
	return p.Get()
}

// SetHandOver adds Switchboard's plugin to the user's Claude configuration, or removes it.
func (e *Engine) SetHandOver(_ context.Context, in SetHandOver) (plugin.HandOver, error) {
	p, err := e.claudePlugin(in.GetHandOver)
	if err != nil {
		return plugin.HandOver{}, err
	}
	return write(e, func(tx *store.Tx) (plugin.HandOver, error) {
		tx.Touch(feed.Settings, "")
		return p.Set(in.On)
	})
}

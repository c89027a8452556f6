// Package config holds the settings of the whole app, their defaults and their limits.
package config

import (
	"slices"

	"switchboard/backend/fault"
)

// Theme is the window's colours.
type Theme string

// The themes.
const (
	ThemeSystem Theme = "system"
	ThemeLight  Theme = "light"
	ThemeDark   Theme = "dark"
)

// Values lists every theme.
func (Theme) Values() []Theme { return []Theme{ThemeSystem, ThemeLight, ThemeDark} }

// OnClose is what closing the window does on Windows and Linux.
type OnClose string

// The answers to closing the window.
const (
	CloseAsks    OnClose = "ask"
	CloseWatches OnClose = "watch"
	CloseQuits   OnClose = "quit"
)

// Values lists every answer.
func (OnClose) Values() []OnClose { return []OnClose{CloseAsks, CloseWatches, CloseQuits} }

// Settings apply to the whole app.
type Settings struct {
	// FocusLimit is how many sessions may be active before one more asks first or queues. Zero is off.
	FocusLimit int `json:"focusLimit"`
	// AutoAtOnce and AutoPerDay cap the starts that no person asked for. The day is the last 24 hours.
	AutoAtOnce int `json:"autoAtOnce"`
	AutoPerDay int `json:"autoPerDay"`
	// MacrosPerDay is AutoPerDay for macro runs, which call no model and so are counted apart.
	MacrosPerDay int `json:"macrosPerDay"`
	// DollarsPerDay holds automatic starts once all sessions have spent that much in the last 24 hours. Zero is off.
	DollarsPerDay int `json:"dollarsPerDay"`
	// MostResidents caps the warm worktrees of all repositories together.
	MostResidents int `json:"mostResidents"`
	// CheckSeconds is the pause between checks of GitHub, and BusyCheckSeconds the pause while a watched
	// run is unfinished or the repository has just changed.
	CheckSeconds     int `json:"checkSeconds"`
	BusyCheckSeconds int `json:"busyCheckSeconds"`
	// ParkSeconds is how long a session that waits for the user keeps its process.
	ParkSeconds int `json:"parkSeconds"`
	// SilenceSeconds is how long a working agent may give no sign of life before it fails.
	SilenceSeconds int `json:"silenceSeconds"`
	// MinFreeMB is the free disk space below which starts are held. Zero is off.
	MinFreeMB int `json:"minFreeMb"`
	// CleanUpDays is how long the worktree of an ended session is kept. Zero keeps it for ever.
	CleanUpDays int `json:"cleanUpDays"`
	// Editor and Terminal are the programs that open a workspace. Empty picks one that is installed.
	Editor   string  `json:"editor"`
	Terminal string  `json:"terminal"`
	Theme    Theme   `json:"theme"`
	OnClose  OnClose `json:"onClose"`
	Notifications
}

// Defaults returns the settings of a new installation.
func Defaults() Settings {
	return Settings{
		AutoAtOnce: 10, AutoPerDay: 50, MacrosPerDay: 1000, MostResidents: 10,
		CheckSeconds: 10, BusyCheckSeconds: 5,
		ParkSeconds: 180, SilenceSeconds: 900,
		MinFreeMB: 1024, CleanUpDays: 14,
		Theme: ThemeSystem, OnClose: CloseAsks,
		Notifications: Notifications{NotifyStarted: Quiet, NotifyNeedsYou: Sound, NotifyFinished: Quiet, NotifyFailed: Quiet, NotifyTrouble: Quiet},
	}
}

// Validate names the first setting that is out of range.
func (s Settings) Validate() error {
	for _, r := range []struct {
		field              string
		value, least, most int
	}{
		{"focusLimit", s.FocusLimit, 0, 10},
		{"autoAtOnce", s.AutoAtOnce, 1, 100},
		{"autoPerDay", s.AutoPerDay, 1, 10_000},
		{"macrosPerDay", s.MacrosPerDay, 1, 100_000},
		{"dollarsPerDay", s.DollarsPerDay, 0, 100_000},
		{"mostResidents", s.MostResidents, 0, 100},
		{"checkSeconds", s.CheckSeconds, 1, 3600},
		{"busyCheckSeconds", s.BusyCheckSeconds, 1, 3600},
		{"parkSeconds", s.ParkSeconds, 1, 3600},
		{"silenceSeconds", s.SilenceSeconds, 1, 86_400},
		{"minFreeMb", s.MinFreeMB, 0, 100_000_000},
		{"cleanUpDays", s.CleanUpDays, 0, 3650},
	} {
		if r.value < r.least || r.value > r.most {
			return fault.Field(r.field, "%s cannot be %d. Use a number from %d to %d.", r.field, r.value, r.least, r.most)
		}
	}
	if !slices.Contains(s.Theme.Values(), s.Theme) {
		return fault.Field("theme", "There is no theme %q. Use system, light or dark.", s.Theme)
	}
	if !slices.Contains(s.OnClose.Values(), s.OnClose) {
		return fault.Field("onClose", "onClose cannot be %q. Use ask, watch or quit.", s.OnClose)
	}
	return s.validate()
}

// MinFreeBytes is MinFreeMB in bytes.
func (s Settings) MinFreeBytes() uint64 { return uint64(max(0, s.MinFreeMB)) << 20 }

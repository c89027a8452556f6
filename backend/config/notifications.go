package config

import (
	"slices"

	"switchboard/backend/fault"
)

// NoticeKind is a moment at which the user may be notified.
type NoticeKind string

// The kinds of notice.
const (
	NoticeStarted  NoticeKind = "started" // a trigger has started a session
	NoticeNeedsYou NoticeKind = "needs-you"
	NoticeFinished NoticeKind = "finished"
	NoticeFailed   NoticeKind = "failed"
	NoticeTrouble  NoticeKind = "trouble" // a trigger has paused itself, or starts are on hold
)

// Values lists every kind, in the order in which they happen.
func (NoticeKind) Values() []NoticeKind {
	return []NoticeKind{NoticeStarted, NoticeNeedsYou, NoticeFinished, NoticeFailed, NoticeTrouble}
}

// Loudness is how a kind of notice is given.
type Loudness string

// The degrees of loudness.
const (
	Off   Loudness = "off"
	Quiet Loudness = "quiet"
	Sound Loudness = "sound"
)

// Values lists every degree.
func (Loudness) Values() []Loudness { return []Loudness{Off, Quiet, Sound} }

// Notifications says how each kind of notice is given.
type Notifications struct {
	NotifyStarted  Loudness `json:"notifyStarted"`
	NotifyNeedsYou Loudness `json:"notifyNeedsYou"`
	NotifyFinished Loudness `json:"notifyFinished"`
	NotifyFailed   Loudness `json:"notifyFailed"`
	NotifyTrouble  Loudness `json:"notifyTrouble"`
}

type noticeSetting struct {
	field    string
	loudness Loudness
}

func (n Notifications) byKind() map[NoticeKind]noticeSetting {
	return map[NoticeKind]noticeSetting{
		NoticeStarted: {"notifyStarted", n.NotifyStarted}, NoticeNeedsYou: {"notifyNeedsYou", n.NotifyNeedsYou},
		NoticeFinished: {"notifyFinished", n.NotifyFinished}, NoticeFailed: {"notifyFailed", n.NotifyFailed},
		NoticeTrouble: {"notifyTrouble", n.NotifyTrouble},
	}
}

// Loudness returns the setting for a kind.
func (n Notifications) Loudness(kind NoticeKind) Loudness { return n.byKind()[kind].loudness }

func (n Notifications) validate() error {
	for _, kind := range NoticeKind("").Values() {
		if s := n.byKind()[kind]; !slices.Contains(s.loudness.Values(), s.loudness) {
			return fault.Field(s.field, "%s cannot be %q. Use off, quiet or sound.", s.field, s.loudness)
		}
	}
	return nil
}

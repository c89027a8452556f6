// Package notify shows the system's notifications. Other people's text stays text in them.
package notify

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gen2brain/beeep"

	"switchboard/backend/config"
	"switchboard/backend/prompt"
)

// Notice is a notification, as it waits in the outbox.
type Notice struct {
	Kind config.NoticeKind `json:"kind"`
	// Session is the id of the session that it is about, if it is about one.
	Session string `json:"session,omitzero"`
	Title   string `json:"title"`
	Body    string `json:"body"`
	// Reminder is true for the second notice of a request that still waits.
	Reminder bool `json:"reminder,omitzero"`
	Sound    bool `json:"-"`
}

// EffectKind names the outbox's worker for notices.
func (Notice) EffectKind() string { return "notify" }

func init() { beeep.AppName = "Switchboard" }

// Send shows a notice.
func Send(ctx context.Context, n Notice) error {
	n = n.plain(runtime.GOOS)
	// beeep takes no context, and a desktop whose notification service hangs must not hold up quitting.
	sent := make(chan error, 1)
	go func() { sent <- show(n) }()
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func show(n Notice) error {
	if n.Sound && runtime.GOOS != "linux" {
		return beeep.Alert(n.Title, n.Body, "")
	}
	// On Linux an alert is critical: it stays on screen and passes Do Not Disturb.
	err := beeep.Notify(n.Title, n.Body, "")
	if err == nil && n.Sound {
		_ = beeep.Beep(beeep.DefaultFreq, beeep.DefaultDuration) // no speaker is no reason to show it again
	}
	return err
}

// Retry gives a desktop that is still starting a minute, after which the news is old.
func Retry(_ error, failures int) (time.Duration, bool) { return 20 * time.Second, failures <= 3 }

var (
	// A freedesktop server reads the body as markup.
	markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// A toast's text goes into CDATA, which may go into a PowerShell string that expands $ and `.
	toast = strings.NewReplacer("]]>", "]] >", "$", "＄", "`", "ˋ")
)

func (n Notice) plain(goos string) Notice {
	// The fallback, notify-send, would take a leading dash for an option.
	n.Title = strings.TrimLeft(prompt.Line(n.Title, 120), "- ")
	n.Body = strings.TrimLeft(prompt.Line(n.Body, 300), "- ")
	switch goos {
	case "windows":
		n.Title, n.Body = toast.Replace(n.Title), toast.Replace(n.Body)
	case "darwin":
	default:
		n.Body = markup.Replace(n.Body)
	}
	return n
}

// Merge makes one notice of a burst of one kind.
func Merge(burst []Notice) Notice {
	if len(burst) == 1 {
		return burst[0]
	}
	titles := make([]string, len(burst))
	for i, n := range burst {
		titles[i] = n.Title
	}
	happened := map[config.NoticeKind]string{
		config.NoticeStarted: "sessions started", config.NoticeNeedsYou: "sessions need you", config.NoticeFinished: "sessions finished",
		config.NoticeFailed: "sessions failed", config.NoticeTrouble: "things are paused or on hold",
	}[burst[0].Kind]
	if burst[0].Kind != config.NoticeTrouble && slices.ContainsFunc(burst, func(n Notice) bool { return n.Session == "" }) {
		happened = "things have happened"
	}
	return Notice{Kind: burst[0].Kind, Title: fmt.Sprint(len(burst), " ", happened), Body: strings.Join(titles, " · ")}
}

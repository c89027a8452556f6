// Package notify shows the system's notifications. Other people's text stays text in them.
package notify

import (
	"context"
	"runtime"
	"strings"
	"time"

	"github.com/gen2brain/beeep"

	"switchboard/backend/prompt"
)

// Notice is a notification, as it waits in the outbox.
type Notice struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// EffectKind names the outbox's worker for notices.
func (Notice) EffectKind() string { return "notify" }

func init() { beeep.AppName = "Switchboard" }

// Send shows a notice.
func Send(ctx context.Context, n Notice) error {
	n = n.plain(runtime.GOOS)
	// beeep takes no context, and a desktop whose notification service hangs must not hold up quitting.
	sent := make(chan error, 1)
	go func() { sent <- beeep.Notify(n.Title, n.Body, "") }()
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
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
		return Notice{toast.Replace(n.Title), toast.Replace(n.Body)}
	case "darwin":
		return n
	default:
		return Notice{n.Title, markup.Replace(n.Body)}
	}
}

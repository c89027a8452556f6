package app

import (
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2/pkg/options"
	shell "github.com/wailsapp/wails/v2/pkg/runtime"

	"switchboard/backend/fault"
	"switchboard/backend/launcher"
)

const pickerTitle = "Choose a project's folder"

var launched = time.Now()

// Window is what the pages can ask of the desktop.
type Window struct {
	app   *app
	ready sync.Once
}

// PickFolder asks the user for a folder. It returns "" if they cancel.
func (w *Window) PickFolder() (string, error) {
	return w.pick(func(start string) (string, error) {
		return shell.OpenDirectoryDialog(w.app.shell(), shell.OpenDialogOptions{Title: pickerTitle, DefaultDirectory: start})
	})
}

// OpenURL opens a web or mail address in the user's own program for it.
func (w *Window) OpenURL(address string) error {
	link, err := openable(address)
	if err != nil {
		return err
	}
	// Wails' BrowserOpenURL silently drops any address with a bracket or a tilde in it.
	return launcher.Browser(w.app.shell(), link)
}

// openable refuses other schemes because links come from issues and agents, and a file or an app's own
// scheme can run a program.
func openable(address string) (string, error) {
	link, err := url.Parse(address)
	if err == nil {
		web := (link.Scheme == "http" || link.Scheme == "https") && link.Host != ""
		if web || link.Scheme == "mailto" {
			return link.String(), nil
		}
	}
	return "", fault.New(fault.Invalid, "Switchboard opens only http, https and mailto links. Copy this one if you trust it.")
}

// SetTitle sets the window's title, which Wails does not take from the page.
func (w *Window) SetTitle(text string) { shell.WindowSetTitle(w.app.shell(), text) }

// Ready notes that the sidebar has painted.
func (w *Window) Ready() {
	restoreSignals()
	w.ready.Do(func() {
		w.app.log.Info("the window is ready", "pid", os.Getpid(), "ms", time.Since(launched).Milliseconds())
	})
}

// followTheme reports the page's theme, which only the page knows when it is the system's.
const followTheme = `{
	const root = document.documentElement;
	const report = () => root.dataset.theme && window.go.app.Window.SetDark(root.dataset.theme === "dark");
	new MutationObserver(report).observe(root, { attributeFilter: ["data-theme"] });
	report();
}`

// SetDark matches what shows behind the page, during a resize and at the next launch, to its theme.
func (w *Window) SetDark(dark bool) error {
	colour := background(dark)
	shell.WindowSetBackgroundColour(w.app.shell(), colour.R, colour.G, colour.B, colour.A)
	switch {
	case w.app.dir == "" || dark == w.app.wasDark():
		return nil
	case dark:
		return os.WriteFile(w.app.darkMark(), nil, 0o600)
	default:
		return os.Remove(w.app.darkMark())
	}
}

// darkMark is a file because the window needs its colour before the database is open.
func (a *app) darkMark() string { return filepath.Join(string(a.dir), "window.dark") }

func (a *app) wasDark() bool {
	_, err := os.Stat(a.darkMark())
	return err == nil
}

// background is the pages' --canvas.
func background(dark bool) *options.RGBA {
	if dark {
		return options.NewRGB(0x16, 0x16, 0x1b)
	}
	return options.NewRGB(0xff, 0xff, 0xff)
}

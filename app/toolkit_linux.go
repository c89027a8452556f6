//go:build cgo

package app

import (
	"os"
	"strings"
	"unsafe"

	shell "github.com/wailsapp/wails/v2/pkg/runtime"

	"switchboard/backend/fault"
)

// cSetenv is the hook through which os.Setenv also changes the C library's environment. The runtime keeps
// it reachable by this name.
//
//go:linkname cSetenv runtime._cgo_setenv
var cSetenv unsafe.Pointer

// prepareToolkit must run before any other goroutine starts.
func prepareToolkit() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New(fault.NeedsUser, "There is no display to open the window on. Start Switchboard from a desktop, or run `switchboard serve`.")
	}
	// With NVIDIA's driver, WebKit's DMA-BUF renderer leaves the window blank.
	const plainRenderer = "WEBKIT_DISABLE_DMABUF_RENDERER"
	if _, chosen := os.LookupEnv(plainRenderer); !chosen {
		if err := os.Setenv(plainRenderer, "1"); err != nil {
			return err
		}
	}
	// The login shell's variables arrive while GTK's threads call getenv, and glibc's setenv frees the
	// array that they are reading. From here on only Go's copy changes, which is the one that children get.
	cSetenv = nil
	return nil
}

// restoreSignals undoes WebKit's change to the signal handlers, after which a nil dereference is fatal
// despite recover. WebKit makes it when it first runs a script.
func restoreSignals() { shell.ResetSignalHandlers() }

// dialogText escapes a message, because Wails hands it to GTK as a printf format.
func dialogText(message string) string { return strings.ReplaceAll(message, "%", "%%") }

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

//go:linkname cUnsetenv runtime._cgo_unsetenv
var cUnsetenv unsafe.Pointer

// webKitDefaults are for the web view alone, and give way to the user's own values.
var webKitDefaults = map[string]string{
	// With NVIDIA's driver, WebKit's DMA-BUF renderer leaves the window blank.
	"WEBKIT_DISABLE_DMABUF_RENDERER": "1",
	// Compiling the pages' scripts holds on to much memory, and they are only a little slower interpreted.
	// Regular expressions, which colour code, are still compiled.
	"JSC_useBaselineJIT": "0",
	"JSC_useDFGJIT":      "0",
	// A conversation that was left is collected late otherwise, which comes to 40 MB after twenty.
	"JSC_forceMiniVMMode": "1",
	// This is how many bytes are allocated between two collections, and no limit on the heap.
	"JSC_gcMaxHeapSize": "2000000",
}

// prepareToolkit must run before any other goroutine starts.
func prepareToolkit() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return fault.New(fault.NeedsUser, "There is no display to open the window on. Start Switchboard from a desktop, or run `switchboard serve`.")
	}
	var added []string
	for name, value := range webKitDefaults {
		if _, chosen := os.LookupEnv(name); !chosen {
			if err := os.Setenv(name, value); err != nil {
				return err
			}
			added = append(added, name)
		}
	}
	// The login shell's variables arrive while GTK's threads call getenv, and glibc's setenv frees the
	// array that they are reading. From here on only Go's copy changes, which is the one that children get.
	cSetenv, cUnsetenv = nil, nil
	for _, name := range added {
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	return nil
}

// restoreSignals undoes WebKit's change to the signal handlers, after which a nil dereference is fatal
// despite recover. WebKit makes it when it first runs a script.
func restoreSignals() { shell.ResetSignalHandlers() }

// dialogText escapes a message, because Wails hands it to GTK as a printf format.
func dialogText(message string) string { return strings.ReplaceAll(message, "%", "%%") }

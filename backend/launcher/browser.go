package launcher

import (
	"context"
	"runtime"
	"time"

	"github.com/pkg/browser"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

// opensWithin is how long the system's opener has to fail. Some stay for as long as the browser does.
const opensWithin = 2 * time.Second

// Browser opens a web address in the user's browser.
func Browser(ctx context.Context, address string) error {
	ended := make(chan error, 1)
	go func() { ended <- openAddress(address) }()
	select {
	case err := <-ended:
		if err != nil {
			return fault.New(fault.NeedsUser, "The browser did not open (%v). Check that this computer has a default browser.", err)
		}
	case <-time.After(opensWithin):
	case <-ctx.Done():
	}
	return nil
}

func openAddress(address string) error {
	if runtime.GOOS == "linux" {
		// The opener may become the browser, which must not hold the window's pipes or end with the app.
		return proc.Detached("xdg-open", address).Run()
	}
	return browser.OpenURL(address)
}

package launcher

import (
	"context"
	"time"

	"github.com/pkg/browser"

	"switchboard/backend/fault"
)

// opensWithin is how long the system's opener has to fail. Some stay for as long as the browser does.
const opensWithin = 2 * time.Second

// Browser opens a web address in the user's browser.
func Browser(ctx context.Context, address string) error {
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(address) }()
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

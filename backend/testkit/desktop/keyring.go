package desktop

import (
	"context"
	"strings"
)

// StartKeyring adds GNOME Keyring to the desktop, unlocked and empty.
func (d *Desktop) StartKeyring(ctx context.Context) error {
	cmd := d.command(d.life, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("made-up password")
	if err := d.keep(cmd, func(error) {}); err != nil {
		return err
	}
	return d.awaitService(ctx, "org.freedesktop.secrets")
}

package desktop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"
)

const notifications = "org.freedesktop.Notifications"

// Notification is what a program asked the desktop to show. Body is markup.
type Notification struct{ Summary, Body string }

func (d *Desktop) hearNotifications(ctx context.Context) error {
	monitor, err := dbus.Connect(d.busAddress, dbus.WithContext(d.life))
	if err != nil {
		return err
	}
	rules := []string{"type='method_call',interface='" + notifications + "',member='Notify'"}
	if err := monitor.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err; err != nil {
		return err
	}
	calls := make(chan *dbus.Message, 1024)
	monitor.Eavesdrop(calls)
	go func() {
		for call := range calls {
			// Notify takes the app, the id to replace, the icon, the summary and the body, then more.
			var n Notification
			if len(call.Body) >= 5 && dbus.Store(call.Body[3:5], &n.Summary, &n.Body) == nil {
				d.mu.Lock()
				d.heard = append(d.heard, n)
				d.mu.Unlock()
			}
		}
	}()
	if err := d.keep(d.command(d.life, "dunst"), func(error) {}); err != nil {
		return err
	}
	return d.awaitService(ctx, notifications)
}

func (d *Desktop) awaitService(ctx context.Context, name string) error {
	return await(ctx, name, func(ctx context.Context) (owned bool) {
		_ = d.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
		return owned
	})
}

// Notifications returns those sent so far, oldest first.
func (d *Desktop) Notifications() []Notification {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.heard)
}

// Notification returns the first one, past or future, whose summary or body contains text.
func (d *Desktop) Notification(ctx context.Context, text string) (found Notification, err error) {
	err = await(ctx, fmt.Sprintf("a notification with %q", text), func(context.Context) bool {
		return slices.ContainsFunc(d.Notifications(), func(n Notification) bool {
			found = n
			return strings.Contains(n.Summary+"\n"+n.Body, text)
		})
	})
	if err != nil {
		return Notification{}, fmt.Errorf("%w; there were %q", err, d.Notifications())
	}
	return found, nil
}

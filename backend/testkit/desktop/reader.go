package desktop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	atSPI      = "org.a11y.atspi."
	accessible = atSPI + "Accessible"
	property   = "org.freedesktop.DBus.Properties.Get"
)

// The bits of an accessible's state.
const (
	stateEnabled = 1 << 8
	stateFocused = 1 << 12
)

// roles names AT-SPI's numbers, which WebKit does not.
var roles = map[uint32]string{
	7: "checkbox", 29: "label", 33: "menu", 35: "menuitem", 43: "button", 44: "radio", 61: "entry", 62: "button", 79: "entry", 83: "heading", 88: "link",
}

// address is where an accessible is on the bus.
type address struct {
	Owner string
	Path  dbus.ObjectPath
}

// Element is one thing in a window, as a screen reader is told of it.
type Element struct {
	// Role is such as "button", "entry" or "link".
	Role string
	// Name is its label, or else its text.
	Name             string
	Enabled, Focused bool

	object dbus.BusObject
}

func (e Element) String() string { return fmt.Sprintf("%s %q", e.Role, e.Name) }

// Elements lists what the programs that were given Readable show, in reading order.
func (d *Desktop) Elements(ctx context.Context) []Element {
	return d.walk(ctx, address{atSPI + "Registry", "/org/a11y/atspi/accessible/root"}, nil)
}

// walk ignores failures: an element can leave the page between two questions about it.
func (d *Desktop) walk(ctx context.Context, at address, found []Element) []Element {
	e := Element{object: d.bus.Object(at.Owner, at.Path)}
	ask := func(answer any, method string, args ...any) {
		_ = e.object.CallWithContext(ctx, method, 0, args...).Store(answer)
	}
	var (
		role       uint32
		states     []uint32
		interfaces []string
		children   int32
	)
	ask(&role, accessible+".GetRole")
	e.Role = cmp.Or(roles[role], "other")
	ask(&states, accessible+".GetState")
	ask(&e.Name, property, accessible, "Name")
	ask(&children, property, accessible, "ChildCount")
	if e.Name == "" {
		ask(&interfaces, accessible+".GetInterfaces")
	}
	if slices.Contains(interfaces, atSPI+"Text") {
		ask(&e.Name, atSPI+"Text.GetText", int32(0), int32(-1))
	}
	if len(states) > 0 {
		e.Enabled, e.Focused = states[0]&stateEnabled != 0, states[0]&stateFocused != 0
	}
	// U+FFFC stands in a text for each child element.
	if e.Name = strings.TrimSpace(strings.ReplaceAll(e.Name, "\ufffc", "")); e.Name != "" || e.Focused {
		found = append(found, e)
	}
	// GetChildren would leave out the page, which is in another process.
	for i := range children {
		var child address
		if ask(&child, accessible+".GetChildAtIndex", i); child.Owner != "" {
			found = d.walk(ctx, child, found)
		}
	}
	return found
}

// Find waits for the first enabled element with this role, or any if it is empty, whose name contains name.
func (d *Desktop) Find(ctx context.Context, role, name string) (Element, error) {
	return d.find(ctx, role, name, func(e Element) bool { return e.Enabled })
}

func (d *Desktop) find(ctx context.Context, role, name string, also func(Element) bool) (found Element, err error) {
	var shown []Element
	err = await(ctx, fmt.Sprintf("%s %q", role, name), func(ctx context.Context) bool {
		elements := d.Elements(ctx)
		if ctx.Err() == nil {
			shown = elements
		}
		return slices.ContainsFunc(elements, func(e Element) bool {
			found = e
			return (role == "" || e.Role == role) && strings.Contains(e.Name, name) && also(e)
		})
	})
	if err != nil {
		return Element{}, fmt.Errorf("%w; the desktop shows %v", err, shown)
	}
	return found, nil
}

// HasKeyboard is Find for an element that keys go to.
func (d *Desktop) HasKeyboard(ctx context.Context, role, name string) error {
	_, err := d.find(ctx, role, name, func(e Element) bool { return e.Focused })
	return err
}

// Click finds an element and clicks its middle with the pointer, once it has stopped moving.
func (d *Desktop) Click(ctx context.Context, role, name string) error {
	type box struct{ X, Y, Width, Height int32 }
	seen := map[dbus.ObjectPath]box{}
	var now box
	_, err := d.find(ctx, role, name, func(e Element) bool {
		const onScreen = uint32(0)
		err := e.object.CallWithContext(ctx, atSPI+"Component.GetExtents", 0, onScreen).Store(&now)
		still := seen[e.object.Path()] == now
		seen[e.object.Path()] = now
		// An item of a closed menu has a size, and the least possible position.
		return err == nil && e.Enabled && now.Width > 0 && now.X >= 0 && still
	})
	if err != nil {
		return err
	}
	_, err = d.output(ctx, "xdotool", "mousemove", strconv.Itoa(int(now.X+now.Width/2)), strconv.Itoa(int(now.Y+now.Height/2)), "click", "1")
	return err
}

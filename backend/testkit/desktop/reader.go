package desktop

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const atSPI = "org.a11y.atspi."

// The bits of an accessible's state.
const (
	stateEnabled = 1 << 8
	stateFocused = 1 << 12
)

// address is where an accessible is on the bus.
type address struct {
	Owner string
	Path  dbus.ObjectPath
}

// Element is one thing in a window, as a screen reader is told of it.
type Element struct {
	// Role is AT-SPI's, such as "push button", "entry" or "link".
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
	ask := func(method string, args ...any) *dbus.Call { return e.object.GoWithContext(ctx, method, 0, nil, args...) }
	role, state, children := ask(atSPI+"Accessible.GetRoleName"), ask(atSPI+"Accessible.GetState"), ask(atSPI+"Accessible.GetChildren")
	name := ask("org.freedesktop.DBus.Properties.Get", atSPI+"Accessible", "Name")
	var (
		states, below = []uint32{}, []address{}
		interfaces    []string
	)
	_, _, _, _ = (<-role.Done).Store(&e.Role), (<-state.Done).Store(&states), (<-children.Done).Store(&below), (<-name.Done).Store(&e.Name)
	if e.Name == "" {
		_ = (<-ask(atSPI + "Accessible.GetInterfaces").Done).Store(&interfaces)
	}
	if slices.Contains(interfaces, atSPI+"Text") {
		_ = (<-ask(atSPI+"Text.GetText", int32(0), int32(-1)).Done).Store(&e.Name)
	}
	if len(states) > 0 {
		e.Enabled, e.Focused = states[0]&stateEnabled != 0, states[0]&stateFocused != 0
	}
	// U+FFFC stands in a text for each child element.
	if e.Name = strings.TrimSpace(strings.ReplaceAll(e.Name, "\ufffc", "")); e.Name != "" || e.Focused {
		found = append(found, e)
	}
	for _, child := range below {
		found = d.walk(ctx, child, found)
	}
	return found
}

// Find waits for the first enabled element whose role contains role and whose name contains name.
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
			return strings.Contains(e.Role, role) && strings.Contains(e.Name, name) && also(e)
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
		return err == nil && e.Enabled && now.Width > 0 && still
	})
	if err != nil {
		return err
	}
	_, err = d.output(ctx, "xdotool", "mousemove", strconv.Itoa(int(now.X+now.Width/2)), strconv.Itoa(int(now.Y+now.Height/2)), "click", "1")
	return err
}

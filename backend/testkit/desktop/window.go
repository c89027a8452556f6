package desktop

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// shown returns the id of a window on the screen that has this title, with or without a count before it, or "".
func (d *Desktop) shown(ctx context.Context, title string) string {
	ids, _ := d.output(ctx, "xdotool", "search", "--onlyvisible", "--name", `^(\([0-9]+\) )?`+regexp.QuoteMeta(title)+"$")
	id, _, _ := strings.Cut(ids, "\n")
	return id
}

// Focused waits until the window with this title has the keyboard.
func (d *Desktop) Focused(ctx context.Context, title string) error {
	return await(ctx, fmt.Sprintf("the window %q to have the keyboard", title), func(ctx context.Context) bool {
		name, _ := d.output(ctx, "xdotool", "getactivewindow", "getwindowname")
		return name == title
	})
}

// Gone waits until no window with this title is on the screen.
func (d *Desktop) Gone(ctx context.Context, title string) error {
	return await(ctx, fmt.Sprintf("the window %q to go", title), func(ctx context.Context) bool {
		return d.shown(ctx, title) == "" && ctx.Err() == nil
	})
}

// Press presses keys in turn, such as "ctrl+Return". "alt+F4" is the window's close button.
func (d *Desktop) Press(ctx context.Context, keys ...string) error {
	_, err := d.output(ctx, "xdotool", append([]string{"key"}, keys...)...)
	return err
}

// Type types text into whatever has the keyboard.
func (d *Desktop) Type(ctx context.Context, text string) error {
	_, err := d.output(ctx, "xdotool", "type", "--", text)
	return err
}

// Screenshot writes a PNG of the window with this title, or of the whole screen if title is empty. It takes
// pictures until two in a row are the same, so that none is of a half-drawn frame, or until it has tried
// for long enough to know that something keeps moving.
func (d *Desktop) Screenshot(ctx context.Context, title, path string) error {
	id := "root"
	if title != "" {
		if id = d.shown(ctx, title); id == "" {
			return fmt.Errorf("there is no window %q to take a picture of", title)
		}
	}
	if _, err := d.output(ctx, "xdotool", "mousemove", "0", "0"); err != nil {
		return err
	}
	var last string
	for range 5 {
		// %# is a hash of the pixels.
		pixels, err := d.output(ctx, "import", "-window", id, "-format", "%#", "-identify", "-strip", path)
		if err != nil || pixels == last {
			return err
		}
		last = pixels
	}
	return nil
}

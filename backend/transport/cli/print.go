package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"switchboard/backend/op"
)

// printer is the only way out to a terminal. It spells out every character that could steer one or hide text.
type printer struct {
	w io.Writer
	// width is the terminal's, or zero when w is not one.
	width int
	// chat is true if what is printed goes to a channel, where this computer's files and a terminal mean nothing.
	chat bool
	// failed is the first error in writing.
	failed error
}

func newPrinter(file *os.File) *printer {
	width, _, _ := term.GetSize(int(file.Fd()))
	return &printer{w: file, width: max(width, 0)}
}

func (p *printer) write(text string) {
	if p.failed == nil {
		_, p.failed = io.WriteString(p.w, text)
	}
}

// line prints one line, whatever the arguments hold.
func (p *printer) line(format string, args ...any) {
	p.write(visible(fmt.Sprintf(format, args...), "") + "\n")
}

// block prints all of a text, with margin in front of each of its lines.
func (p *printer) block(margin, text string) {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(margin + visible(strings.TrimSuffix(line, "\n"), "\t") + "\n")
	}
	p.write(out.String())
}

func (p *printer) gap() { p.write("\n") }

func writeJSON[T any](p *printer, value T) {
	body, err := op.Encode(value, jsontext.Multiline(p.width > 0), jsontext.SpaceAfterColon(p.width > 0))
	if err != nil {
		p.failed = err
		return
	}
	// JSON leaves the controls above ASCII as they are. They occur only in strings, where an escape means the same.
	var out strings.Builder
	for _, r := range string(body) {
		if r < ' ' || !hidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	p.write(out.String())
}

// hidden reports whether r is a control, reorders text or has no width. The joiners stay, since emoji and
// several scripts are written with them.
func hidden(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// visible spells out the hidden characters of text, but for those in keep. Stray bytes become U+FFFD.
func visible(text, keep string) string {
	var out strings.Builder
	for _, r := range text {
		if hidden(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

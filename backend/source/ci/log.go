package ci

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"switchboard/backend/source/repolist"
)

const (
	// maxLineBytes keeps one minified file from crowding out every other line.
	maxLineBytes = 2000
	// afterError is how many lines are kept past the last error. What follows is mostly clean-up.
	afterError = 5
)

// excerpt is consecutive lines of a log.
type excerpt struct {
	lines []string
	// size is the bytes of the lines with their newlines.
	size int
	// before and after count the lines left out on each side.
	before, after int
}

// shrink drops lines from the start until the rest fit.
func (e *excerpt) shrink(lines, size int) {
	for len(e.lines) > 0 && (len(e.lines) > lines || e.size > size) {
		e.size -= len(e.lines[0]) + 1
		e.lines = e.lines[1:]
		e.before++
	}
}

func (e *excerpt) text() string {
	if e == nil {
		return "[There is no log for this job: GitHub has not stored one, or it has expired.]\n"
	}
	var text strings.Builder
	if e.before > 0 {
		fmt.Fprintf(&text, "[Cut: %s left out.]\n", english.Plural(e.before, "earlier line", ""))
	}
	if len(e.lines) == 0 {
		text.WriteString("[The log is empty.]\n")
	}
	for _, line := range e.lines {
		text.WriteString(line + "\n")
	}
	if e.after > 0 {
		fmt.Fprintf(&text, "[Cut: %s after the last error left out.]\n", english.Plural(e.after, "line", ""))
	}
	return text.String()
}

// trimmer takes a log of any length in bounded memory, and keeps the cleaned lines that lead up to its last error.
type trimmer struct {
	partial  []byte
	overlong bool
	tail     excerpt
	// atError is tail as it stood just after the last error. It shares tail's lines, which are only ever appended to.
	atError excerpt
	// grace is how many more lines atError takes in.
	grace int
}

func (t *trimmer) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		piece, ended := bytes.CutSuffix(piece, []byte("\n"))
		room := maxLineBytes - len(t.partial)
		t.overlong = t.overlong || len(piece) > room
		t.partial = append(t.partial, piece[:min(len(piece), room)]...)
		if ended {
			t.endLine()
		}
	}
	return len(chunk), nil
}

func (t *trimmer) endLine() {
	line := clean(string(t.partial))
	if t.overlong {
		line += " [Cut: the rest of this line is left out.]"
	}
	t.partial, t.overlong = t.partial[:0], false
	if line == "##[endgroup]" {
		return
	}
	t.tail.lines = append(t.tail.lines, line)
	t.tail.size += len(line) + 1
	t.tail.shrink(maxLines, maxBytes)
	switch {
	case strings.HasPrefix(line, "##[error]"):
		t.atError, t.grace = t.tail, afterError
	case t.grace > 0:
		t.atError = t.tail
		t.grace--
	default:
		t.atError.after++
	}
}

func (t *trimmer) finish() *excerpt {
	if len(t.partial) > 0 {
		t.endLine()
	}
	if t.atError.lines != nil {
		return &t.atError
	}
	return &t.tail
}

var timestamp = regexp.MustCompile(`^\x{FEFF}?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z ?`)

// clean leaves what a person would see of a line.
func clean(line string) string {
	line = strings.ToValidUTF8(line, "?")
	line = strings.TrimRight(line[len(timestamp.FindString(line)):], "\r")
	// A progress bar redraws itself after each carriage return.
	line = line[strings.LastIndexByte(line, '\r')+1:]
	return strings.TrimRight(repolist.Visible(strings.ToValidUTF8(ansi.Strip(line), "?")), " \t")
}

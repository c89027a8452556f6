package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"

	"switchboard/backend/engine"
	"switchboard/backend/stamp"
)

const (
	gutter = "  "
	// narrowest leaves ids and states whole, however small the terminal.
	narrowest = 16
)

// table prints a row for each item, or the sentence none. On a terminal it cuts the widest columns to fit.
func table[T any](p *printer, items []T, none, header string, row func(T) []string) {
	if len(items) == 0 {
		p.line("%s", none)
		return
	}
	rows := [][]string{strings.Split(header, ",")}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i := range cells {
			cells[i] = visible(cells[i], "")
			widths[i] = max(widths[i], uniseg.StringWidth(cells[i]))
		}
	}
	if p.width > 0 {
		narrow(widths, p.width-len(gutter)*(len(widths)-1))
	}
	for _, cells := range rows {
		for i := range cells {
			cells[i] = fit(cells[i], widths[i])
		}
		p.write(strings.TrimRight(strings.Join(cells, gutter), " ") + "\n")
	}
}

func narrow(widths []int, room int) {
	for i := range widths {
		widths[i] = min(widths[i], max(room, narrowest))
	}
	for _, width := range widths {
		room -= width
	}
	for ; room < 0 && slices.Max(widths) > narrowest; room++ {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
}

// fit pads or cuts text to a number of terminal cells.
func fit(text string, width int) string {
	used := uniseg.StringWidth(text)
	if used > width {
		end := 0
		used = 1
		for letters := uniseg.NewGraphemes(text); letters.Next() && used+letters.Width() <= width; {
			used += letters.Width()
			_, end = letters.Positions()
		}
		text = text[:end] + "…"
	}
	return text + strings.Repeat(" ", width-used)
}

// field is a named value in the view of one record.
type field struct{ name, value string }

// fields prints those that have a value, whole. Further lines of a value stay under its first.
func (p *printer) fields(fields ...field) {
	fields = slices.DeleteFunc(fields, func(f field) bool { return f.value == "" })
	width := 0
	for _, f := range fields {
		width = max(width, len(f.name))
	}
	for _, f := range fields {
		first, rest, _ := strings.Cut(f.value, "\n")
		p.line("%-*s%s%s", width, f.name, gutter, first)
		p.block(strings.Repeat(" ", width)+gutter, rest)
	}
}

func showDone(p *printer, done engine.Done) {
	p.block("", done.Message)
	if done.URL != "" {
		p.line("%s", done.URL)
	}
}

// when is such as "3 minutes ago", or nothing for never.
func when(t stamp.Time) string {
	if t == 0 {
		return ""
	}
	return humanize.Time(t.Time())
}

// joined puts sep between the parts that are not empty.
func joined(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), sep)
}

// only is text if the condition holds, and otherwise nothing.
func only(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// dollars is nothing for zero, and has two digits of an amount that is less than a cent.
func dollars(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return "$" + strings.TrimRight(fmt.Sprintf("%.*f", 1-int(math.Floor(math.Log10(usd))), usd), "0")
	}
	return only(usd > 0, fmt.Sprintf("$%.2f", usd))
}

func capital[T ~string](word T) string { return strings.ToUpper(string(word[:1])) + string(word[1:]) }

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

package chat

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// markdown matches, in this order of groups: a code span, a heading, bold text, a link's words and address, an
// address in angle brackets, a bare one, struck text, and text in italics.
var markdown = sync.OnceValue(func() *regexp.Regexp {
	const (
		letter = "[^\\s<>|()`*\"]"
		// Brackets belong to an address only in pairs, as in /wiki/Go_(game).
		pair    = `\(` + letter + `*\)`
		address = "(https?://(?:" + letter + "|" + pair + ")*(?:[^\\s<>|()`*\".,;:!?']|" + pair + "))"
		// Italics begin as a word does, so that the stars of a pattern or a product stay.
		italics = `\B\*([\pL\pN"'“(` + "`" + `](?:[^*\n]*[^\s*])?)\*\B`
	)
	return regexp.MustCompile("(?m)(`[^`\n]+`)|" + `^#[# ]* (.+)$|\*\*((?:[^*\n]|\*[^*\n]+\*)+?)\*\*|\[([^\]\n]+)\]\(` + address + `\)|<` + address + ">|" + address + `|~~([^~\n]+)~~|` + italics)
})

// Markdown makes parts of an agent's text. A link always shows its address. Slack's markup has no tables, so one is shown as code.
func Markdown(text string) (parts []Part) {
	var (
		run strings.Builder
		// fence is the length of the open fence. A shorter one inside it is text.
		fence int
		table bool
	)
	flush := func() {
		if fence > 0 || table {
			parts = append(parts, Code(run.String())...)
		} else {
			parts = append(parts, prose(run.String(), inline)...)
		}
		run.Reset()
	}
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		rest := strings.TrimLeft(bare, "`")
		ticks := len(bare) - len(rest)
		row := fence == 0 && len(bare) > 1 && bare[0] == '|' && bare[len(bare)-1] == '|'
		if row != table {
			flush()
			table = row
		}
		switch {
		case fence == 0 && ticks >= 3 && !strings.Contains(rest, "`"):
			flush()
			fence = ticks
		case fence > 0 && ticks >= fence && rest == "":
			flush()
			fence = 0
		default:
			run.WriteString(line)
		}
	}
	flush()
	return parts
}

func inline(text string) string {
	var out strings.Builder
	end := 0
	for _, match := range markdown().FindAllStringSubmatchIndex(text, -1) {
		raw := func(n int) string { return text[max(0, match[2*n]):max(0, match[2*n+1])] }
		group := func(n int) string { return Escape(raw(n)) }
		out.WriteString(Escape(text[end:match[0]]))
		switch bold, address := raw(2)+raw(3), cmp.Or(group(5), group(6), group(7)); {
		case bold != "":
			// An address in bold is still a link.
			out.WriteString("*" + inline(strings.ReplaceAll(bold, "**", "")) + "*")
		case group(4) != "" && group(4) != address:
			out.WriteString(group(4) + " (<" + address + ">)")
		case address != "":
			out.WriteString("<" + address + ">")
		case group(8) != "":
			out.WriteString("~" + group(8) + "~")
		case raw(9) != "":
			out.WriteString("_" + inline(raw(9)) + "_")
		default:
			out.WriteString(group(1))
		}
		end = match[1]
	}
	return out.String() + Escape(text[end:])
}

package chat

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// proseRoom is how much text is sure to fit Slack's 3,000 characters in a section, once it is escaped.
	proseRoom = 2900
	// PostRoom is the most text in one message, in bytes.
	PostRoom = 8000
	// postParts is below Slack's 50 blocks in a message.
	postParts = 40
)

// Escape keeps text from being read as a mention or a link.
func Escape(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}

// Prose makes parts of plain text, of any length.
func Prose(text string) []Part { return prose(text, Escape) }

func prose(text string, render func(string) string) (parts []Part) {
	var fill func(text string, room int)
	fill = func(text string, room int) {
		for _, piece := range split(text, room) {
			if marked := render(piece); len(marked) > proseRoom {
				fill(piece, len(piece)/2)
			} else if strings.TrimSpace(marked) != "" {
				parts = append(parts, Part{Prose: marked})
			}
		}
	}
	fill(strings.Trim(text, "\n"), proseRoom)
	return parts
}

// Code makes parts that show a text letter for letter.
func Code(text string) (parts []Part) {
	for _, piece := range split(text, PostRoom) {
		if strings.TrimSpace(piece) != "" {
			parts = append(parts, Part{Code: strings.TrimSuffix(piece, "\n")})
		}
	}
	return parts
}

// split cuts text into pieces of at most room bytes, at the end of a line or a word where it can.
func split(text string, room int) (pieces []string) {
	text = strings.ToValidUTF8(text, "\ufffd")
	for len(text) > room {
		end := strings.LastIndexByte(text[:room], '\n') + 1
		if end < room/2 {
			end = strings.LastIndexByte(text[:room], ' ') + 1
		}
		if end < room/2 {
			for end = room; !utf8.RuneStart(text[end]); {
				end--
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

// markdown matches, in this order of groups: a code span, a heading, bold text, a link's words and address, and a bare address.
var markdown = sync.OnceValue(func() *regexp.Regexp {
	const address = "(https?://[^\\s<>|()`*\"]*[^\\s<>|()`*\".,;:!?'])"
	return regexp.MustCompile("(?m)(`[^`\n]+`)|^#+ +(.+)$|\\*\\*([^*\n]+)\\*\\*|\\[([^\\]\n]+)\\]\\(" + address + "\\)|" + address)
})

// Markdown makes parts of an agent's text. A link always shows its address.
func Markdown(text string) (parts []Part) {
	var run strings.Builder
	fenced := false
	flush := func() {
		if fenced {
			parts = append(parts, Code(run.String())...)
		} else {
			parts = append(parts, prose(run.String(), inline)...)
		}
		run.Reset()
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") && strings.Count(line, "```") == 1 {
			flush()
			fenced = !fenced
		} else {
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
		group := func(n int) string { return Escape(text[max(0, match[2*n]):max(0, match[2*n+1])]) }
		out.WriteString(Escape(text[end:match[0]]))
		switch bold := group(2) + group(3); {
		case bold != "":
			out.WriteString("*" + strings.ReplaceAll(bold, "**", "") + "*")
		case group(4) != "":
			out.WriteString(group(4) + " (<" + group(5) + ">)")
		case group(6) != "":
			out.WriteString("<" + group(6) + ">")
		default:
			out.WriteString(group(1))
		}
		end = match[1]
	}
	return out.String() + Escape(text[end:])
}

// Paginate shares parts out among messages that Slack takes.
func Paginate(parts []Part) (pages [][]Part) {
	used := 0
	for _, part := range parts {
		size := len(part.Prose) + len(part.Code)
		if len(pages) == 0 || used+size > PostRoom || len(pages[len(pages)-1]) == postParts {
			pages, used = append(pages, nil), 0
		}
		pages[len(pages)-1], used = append(pages[len(pages)-1], part), used+size
	}
	return pages
}

package chat

import (
	"strings"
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

package repolist

import (
	"strings"
	"unicode"
)

// maxLine is as long as GitHub lets an issue's title be.
const maxLine = 256

// Line makes other people's text one bounded line, with nothing in it that moves the cursor or hides.
func Line(text string) string {
	line := strings.Join(strings.Fields(Visible(text)), " ")
	if short, cut := Cut(line, maxLine); cut {
		short, _ = Cut(short, maxLine-1)
		return short + "…"
	}
	return line
}

// Visible drops control characters other than tabs and newlines, those that reorder text, and the
// Unicode tags, which spell words that a model reads and a person does not see.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		isTag := r >= 0xE0000 && r <= 0xE007F
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || isTag || r == '\uFEFF') {
			return -1
		}
		return r
	}, text)
}

// Cut returns the first characters of text, and whether there were more.
func Cut(text string, characters int) (string, bool) {
	for i := range text {
		if characters == 0 {
			return text[:i], true
		}
		characters--
	}
	return text, false
}

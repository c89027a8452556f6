package approval

import (
	"regexp"
	"strings"
)

// maxWord is the longest path that a system takes.
const maxWord = 4096

// words returns what in one line of any language could name a file. It errs towards too many: a word that
// names nothing costs a look at the disk, and one that is missed is a script that runs unapproved.
func words(line string) []string {
	var found []string
	seen := map[string]bool{}
	keep := func(word string) (isNew bool) {
		isNew, seen[word] = !seen[word], true
		if isNew && word != "" && len(word) <= maxWord && !strings.ContainsRune(word, 0) {
			found = append(found, word)
		}
		return isNew
	}
	// Each round takes off one layer of quotes, as in sh -c "node 'a b.js'".
	texts := []string{outputFile.ReplaceAllString(line, " ")}
	for range 4 {
		var inner []string
		for _, text := range texts {
			for _, word := range append(split(text, shellSeparators), split(text, separators)...) {
				if keep(word) && word != text && strings.ContainsAny(word, separators+`'"`) {
					inner = append(inner, word)
				}
			}
			// An apostrophe in a comment or a Windows path makes nonsense of the shell's rules.
			for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators+`'"=:`, r) }) {
				keep(strings.ReplaceAll(word, `\`, "/"))
			}
		}
		texts = inner
	}
	return found
}

const (
	shellSeparators = " \t\r\n;&|<>()`"
	// separators adds those of lists in other languages, which a shell takes as part of a name.
	separators = shellSeparators + ",[]"
)

// outputFile matches a log that a command appends to, whose growth must not undo an approval.
var outputFile = regexp.MustCompile(`>>\s*[^\s;&|<>()` + "`" + `]*\.(log|txt|jsonl)\b"?`)

// split cuts text into words and removes their quotes, as a shell does.
func split(text, at string) []string {
	var found []string
	var word strings.Builder
	var open byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && open != '\'' && i+1 < len(text) && (open == 0 || strings.IndexByte("\"\\$`", text[i+1]) >= 0):
			i++
			word.WriteByte(text[i])
		case open != 0 && c == open:
			open = 0
		case open == 0 && (c == '\'' || c == '"'):
			open = c
		case open == 0 && strings.IndexByte(at, c) >= 0:
			if word.Len() > 0 {
				found = append(found, word.String())
				word.Reset()
			}
		default:
			word.WriteByte(c)
		}
	}
	return append(found, word.String())
}

// computed matches a path up to the end of its last variable or substitution.
var computed = regexp.MustCompile("^.*(\\$(env:)?\\w+|%\\w+%|[})`])[/\\\\]")

// paths returns the ways to read a word as a path. Whatever a variable or substitution at its start comes
// to, the rest is looked for in the folders that it could mean.
func paths(word string) []string {
	found := []string{word}
	if _, value, ok := strings.Cut(word, "="); ok {
		found = append(found, value)
	}
	if rest := computed.ReplaceAllString(word, ""); rest != word {
		found = append(found, rest)
	}
	// What is left of $(dirname "$0")/x.sh, or of __dirname + "/x.js".
	if rest, ok := strings.CutPrefix(word, "/"); ok {
		found = append(found, rest)
	}
	return found
}

package chat

import (
	"cmp"
	"strings"
	"unicode"
)

// Plain returns a message as its sender meant it to be read.
func Plain(text string) string {
	return unmark(text, func(target, label string) string {
		switch target[0] {
		case '#', '@':
			return target[:1] + cmp.Or(label, target[1:])
		case '!':
			return cmp.Or(label, "@"+target[1:])
		}
		if typed := typedLink(target, label); typed != "" {
			return typed
		}
		return label + " (" + target + ")"
	})
}

// typedLink returns what was typed, for a link that Slack made by itself, as it does of main.py.
func typedLink(target, label string) string {
	if label == "" || label == target {
		return target
	}
	for _, scheme := range []string{"http://", "https://", "mailto:", "tel:"} {
		if target == scheme+label {
			return label
		}
	}
	return ""
}

// unmark replaces each <target|label> and decodes the three entities. Slack escapes every other angle bracket.
func unmark(text string, replace func(target, label string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<")
		inside, after, closed := strings.Cut(rest, ">")
		if !closed {
			out.WriteString(text)
			return strings.TrimSpace(strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(out.String()))
		}
		out.WriteString(before)
		if target, label, _ := strings.Cut(inside, "|"); target != "" {
			out.WriteString(replace(target, label))
		}
		text = after
	}
}

// Words splits a message as a shell would split what its sender typed, before Slack and the keyboard improved
// it. Nothing is expanded. A quote counts only at the edge of a word, so an apostrophe is a letter.
func Words(text string) (words []string) {
	text = unmark(text, func(target, label string) string {
		if target[0] == '#' || target[0] == '@' {
			return "slack:" + target[1:]
		}
		return cmp.Or(typedLink(target, label), target)
	})
	// A pasted command keeps its formatting.
	for _, mark := range []string{"*", "_", "`"} {
		if strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) {
			text = strings.Trim(text, mark)
		}
	}
	letters := straighten(text)
	// unclosed spares a second search for a quote that has no end.
	unclosed := map[rune]bool{}
	for i := 0; i < len(letters); i++ {
		if unicode.IsSpace(letters[i]) {
			continue
		}
		var word []rune
		for ; i < len(letters) && !unicode.IsSpace(letters[i]); i++ {
			if r := letters[i]; (r == '"' || r == '\'') && !unclosed[r] && (word == nil || word[len(word)-1] == '=') {
				if inside, length := quotation(letters[i:]); length > 0 {
					word, i = append(word, inside...), i+length
					break
				}
				unclosed[r] = true
			}
			word = append(word, letters[i])
		}
		words = append(words, string(word))
	}
	return words
}

func straighten(text string) (out []rune) {
	letters := []rune(text)
	for i, r := range letters {
		switch {
		case strings.ContainsRune("“”„«»", r):
			out = append(out, '"')
		case strings.ContainsRune("‘’‚", r):
			out = append(out, '\'')
		case (r == '—' || r == '–') && (i == 0 || unicode.IsSpace(letters[i-1])) && i+1 < len(letters) && unicode.IsLetter(letters[i+1]):
			out = append(out, '-', '-')
		default:
			out = append(out, r)
		}
	}
	return out
}

// quotation reads from an opening quote to the one that ends a word. Its length is zero if none does.
func quotation(letters []rune) (inside []rune, length int) {
	quote := letters[0]
	for i := 1; i < len(letters); i++ {
		last := i+1 == len(letters)
		switch {
		case quote == '"' && letters[i] == '\\' && !last && (letters[i+1] == '"' || letters[i+1] == '\\'):
			i++
		case letters[i] == quote && (last || unicode.IsSpace(letters[i+1])):
			return inside, i + 1
		}
		inside = append(inside, letters[i])
	}
	return nil, 0
}

// Repos lists, in order, whatever in a plain text could be a repository's OWNER/NAME, bare or in an address.
func Repos(text string) (repos []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}) {
		address, isAddress := strings.CutPrefix(word, "//")
		parts := strings.Split(strings.TrimRight(address, "./"), "/")
		if isAddress || len(parts) > 2 && strings.Contains(parts[0], ".") {
			parts = parts[1:min(3, len(parts))]
		}
		if len(parts) == 2 {
			repos = append(repos, parts[0]+"/"+strings.TrimSuffix(parts[1], ".git"))
		}
	}
	return repos
}

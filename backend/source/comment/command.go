package comment

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const command = "/claude"

// orders returns what follows the command on each line that begins with it, in single spaces. A line counts only
// if Markdown shows it as the writer's own words: not in a quote, in code or in an HTML comment. Where that is in
// doubt, it does not count.
func orders(body string) (found []string) {
	var (
		fence  string // that of the open code block
		closer string // what ends the open HTML element or code span
		quoted bool   // a quote runs on until an empty line
	)
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")) {
		text := strings.TrimSpace(line)
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		code := len(indent) > 3 || strings.Contains(indent, "\t")
		bare := strings.TrimLeft(text, "-+*0123456789.) \t")
		inElement := closer != "" && closer[0] != '`'
		switch {
		case fence != "":
			if !code && strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
				fence = ""
			}
		case inElement:
			closer = scan(text, closer)
		case text == "":
			quoted, closer = false, ""
		case !code && opensFence(bare) != "":
			fence, quoted, closer = opensFence(bare), false, ""
		case quoted || strings.HasPrefix(bare, ">"):
			quoted = true
		default:
			if words := strings.Fields(text); !code && closer == "" && len(words) > 1 && strings.EqualFold(words[0], command) {
				found = append(found, strings.Join(words[1:], " "))
			}
			closer = scan(text, closer)
		}
	}
	return found
}

// run is the stretch of its first byte that text begins with.
func run(text string) string { return text[:len(text)-len(strings.TrimLeft(text, text[:1]))] }

func opensFence(text string) string {
	if strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "```") && !strings.Contains(text[len(run(text)):], "`") {
		return run(text)
	}
	return ""
}

// scan follows a line through code spans and the HTML that quotes or hides, and returns what is left to close.
func scan(line, closer string) string {
	for line = strings.ToLower(line); line != ""; {
		step := 1
		switch {
		case line[0] == '`':
			ticks := run(line)
			if step = len(ticks); closer == "" {
				closer = ticks
			} else if closer == ticks {
				closer = ""
			}
		case closer != "":
			if strings.HasPrefix(line, closer) {
				closer = ""
			}
		case strings.HasPrefix(line, "<!--"):
			closer = "-->"
		case line[0] == '<':
			for _, tag := range []string{"pre", "code", "blockquote"} {
				if rest, ok := strings.CutPrefix(line[1:], tag); ok && (rest == "" || rest[0] == '>' || rest[0] == ' ') {
					closer = "</" + tag + ">"
				}
			}
		}
		line = line[step:]
	}
	return closer
}

// calls reports whether an order begins with a name, in any letter case, and goes on, if at all, with something
// that is no part of a longer name.
func calls(order, name string) bool {
	order, name = strings.ToLower(order), strings.ToLower(name)
	rest, ok := strings.CutPrefix(order, name)
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, ".,:;!?"))
	return ok && name != "" && (strings.TrimLeft(rest, ".,:;!?") == "" || unicode.IsSpace(next))
}

// called returns those of the names that a comment calls. Of two that fit one line, the longer is meant.
func called(body string, names []string) map[string]bool {
	found := map[string]bool{}
	for _, order := range orders(body) {
		var longest string
		for _, name := range names {
			if len(name) > len(longest) && calls(order, name) {
				longest = name
			}
		}
		for _, name := range names {
			if longest != "" && strings.EqualFold(name, longest) {
				found[name] = true
			}
		}
	}
	return found
}

package slack

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"switchboard/backend/chat"
	"switchboard/backend/prompt"
	"switchboard/backend/secret"
	"switchboard/backend/store"
)

// mostText is how much of an answer or of a command's output is posted, in bytes.
const mostText = 3 * chat.PostRoom

// folder is a path on this computer, and what is posted in its place.
type folder struct{ path, shown string }

// veil is what every text goes through before a channel sees it. Its folders are the longest first.
type veil []folder

func (b *bridge) veil(q store.Queries) (veil, error) {
	var v veil
	add := func(path, shown string) {
		// Git and agents name a folder with its links resolved.
		resolved, _ := filepath.EvalSymlinks(path)
		for _, spelling := range []string{path, resolved} {
			if filepath.Dir(spelling) != spelling && filepath.IsAbs(spelling) {
				v = append(v, folder{spelling, shown})
			}
		}
	}
	add(string(b.data), "[data folder]")
	if home, err := os.UserHomeDir(); err == nil {
		add(home, "~")
	}
	projects, err := q.AllProjects()
	for _, p := range projects {
		add(p.Path, "["+p.Name+"]")
	}
	slices.SortStableFunc(v, func(a, b folder) int { return len(b.path) - len(a.path) })
	return slices.Compact(v), err
}

func withoutSecrets(text string) string { return secret.Redactor(os.Environ())(text) }

// hide takes credentials and this computer's folders out of a text.
func (v veil) hide(text string) string {
	text = withoutSecrets(text)
	for _, f := range v {
		text = f.replace(text)
	}
	return text
}

// replace leaves a path that only holds the folder's, as /opt/root and /root2 hold /root.
func (f folder) replace(text string) string {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, f.path)
		if out.WriteString(before); !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if next, _ := utf8.DecodeRuneInString(after); inName(last) || inName(next) {
			out.WriteString(f.path)
		} else {
			out.WriteString(f.shown)
		}
		text = after
	}
}

// publishable is hide for a text of any length.
func (v veil) publishable(text string) string {
	if text = v.hide(text); len(text) > mostText {
		return strings.ToValidUTF8(text[:mostText], "") + "\n… The rest is too long for Slack. The window and the terminal show it."
	}
	return text
}

// cause returns the opening of a failure's message. What follows it can be a program's output.
func (v veil) cause(message string) string {
	message = v.hide(message)
	for _, end := range []string{"\n", ": ", ". "} {
		message, _, _ = strings.Cut(message, end)
	}
	return strings.TrimRight(prompt.Line(message, 200), ".:") + "."
}

// Package secret hides credentials in what programs print, before it is stored or shown.
package secret

import (
	"regexp"
	"slices"
	"strings"
)

const (
	hidden = "[hidden]"
	// shortest spares placeholders such as "none", which are ordinary words.
	shortest = 12
)

var (
	secretName = regexp.MustCompile(`(?i)(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|API_?KEY|(ACCESS|SECRET|PRIVATE)_KEY)(_BEDROCK)?$`)
	// issued has the forms of Anthropic's keys and GitHub's and Slack's tokens, which may also come from a file or a keyring.
	// They are apart so that each has a literal start, which is found quickly in megabytes of output.
	issued = []*regexp.Regexp{regexp.MustCompile(`sk-ant-[\w-]{20,}`), regexp.MustCompile(`gh[opsur]_[A-Za-z0-9]{30,}`), regexp.MustCompile(`github_pat_\w{30,}`),
		regexp.MustCompile(`xox[bp]-[\w-]{20,}`), regexp.MustCompile(`xapp-[\w-]{20,}`)}
)

// Redactor returns a function that hides the credentials in env, and anything else in the form of one.
func Redactor(env []string) func(string) string {
	var values []string
	for _, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortest && secretName.MatchString(name) {
			values = append(values, value)
		}
	}
	// Longest first, since hiding one that is a part of another would leave the rest of that.
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	return func(text string) string {
		for _, value := range values {
			text = strings.ReplaceAll(text, value, hidden)
		}
		for _, form := range issued {
			text = form.ReplaceAllLiteralString(text, hidden)
		}
		return text
	}
}

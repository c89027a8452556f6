package defaults

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/prompt"
)

// Message is a sender's own text, with its directives taken off.
type Message struct {
	Picked config.Layer
	// Repo is the OWNER/REPO of `in OWNER/REPO:`.
	Repo string
	Text string
}

var repoName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+/[\w.-]+$`) })

// Read takes the directives from the front of a message. They end at the first word that is none, so nothing
// that is quoted or pasted further on counts.
func Read(text string) (Message, error) {
	m := Message{Text: strings.TrimSpace(text)}
	for {
		word, rest := firstWord(m.Text)
		key, value, _ := strings.Cut(word, ":")
		var into *string
		switch key = strings.ToLower(key); key {
		case "agent":
			into, value = &m.Picked.Agent, strings.ToLower(value)
		case "model":
			into = &m.Picked.Model
		case "effort":
			into, value = &m.Picked.Effort, strings.ToLower(value)
		case "in":
			next, after := firstWord(rest)
			if repo, ok := strings.CutSuffix(next, ":"); ok && len(word) == len(key) && repoName().MatchString(repo) {
				into, value, rest = &m.Repo, repo, after
			}
		}
		if value = strings.TrimRight(value, ",;:"); into == nil || value == "" {
			return m, nil
		}
		if *into != "" && *into != value {
			return m, fault.Field("prompt", "The message has the directive %s twice, with %q and %q. Keep one.", key, prompt.Line(*into, 80), prompt.Line(value, 80))
		}
		*into, m.Text = value, rest
	}
}

func firstWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// Pull is a pull request that a text names. Repo is empty if only a number was given.
type Pull struct {
	Repo   string
	Number int
}

// pullForms are in the order of how surely they mean a pull request.
var pullForms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`https?://[^/\s]+/([\w-]+/[\w.-]+)/pull/(\d+)`),
		regexp.MustCompile(`(?i)\b(?:pr|pull request|pull)\s*#?()(\d+)\b`),
		regexp.MustCompile(`(?:^|[\s(])([\w-]+/[\w.-]+)?#(\d+)\b`),
		regexp.MustCompile(`(?i)^(?:review\s+)?()(\d+)\.?$`),
	}
})

// FindPull returns the pull request that a text names by address or number, or the zero one.
func FindPull(text string) Pull {
	for _, form := range pullForms() {
		if match := form.FindStringSubmatch(text); match != nil {
			if number, err := strconv.ParseInt(match[2], 10, 32); err == nil && number > 0 {
				return Pull{match[1], int(number)}
			}
		}
	}
	return Pull{}
}

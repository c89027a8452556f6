package project

import (
	"regexp"
	"strings"
	"sync"

	"switchboard/backend/source"
)

var addressForm = sync.OnceValue(func() *regexp.Regexp {
	const name = `(\w[\w.-]{0,99}/\.*[\w-][\w.-]{0,99}?)(?:\.git)?`
	return regexp.MustCompile(`^(?:` + name + `|(?:https?://|git@)(?:www\.)?(\w[\w.-]*)[/:]` + name + `(?:[/?#].*)?)$`)
})

// ParseAddress reads OWNER/NAME, which has no host, or a link to a repository or to anything in it.
func ParseAddress(text string) (source.Repo, bool) {
	if !strings.Contains(text, "/") {
		return source.Repo{}, false
	}
	match := addressForm().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return source.Repo{}, false
	}
	return source.Repo{Host: strings.ToLower(match[2]), Name: match[1] + match[3]}, true
}

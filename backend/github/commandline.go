package github

import (
	"regexp"
	"strings"
	"sync"
)

type commandPatterns struct{ call, verb, cards, get, path, sends, query *regexp.Regexp }

var commandParts = sync.OnceValue(func() commandPatterns {
	const repo, method = `(?:\s+(?:-R|--repo)[ =]?\S+)?`, `\s+(?:-X|--method)[ =]?`
	return commandPatterns{
		call:  regexp.MustCompile(`\bgh` + repo + `\s+(api|issue|pr|project)\b|\bcurl\b`),
		verb:  regexp.MustCompile(`^` + repo + `\s+(?:create|new|edit|comment|reopen|ready|close|item-add|item-edit)\b` + repo),
		cards: regexp.MustCompile(`^((?:[ \t]+\d+)+)[ \t]*(?:$|[\n;&|)]|[ \t]-)`),
		get:   regexp.MustCompile(`^` + method + `GET\b`),
		path:  regexp.MustCompile(`^(?:` + method + `\w+)?\s+["']?/?repos/[^/\s]+/[^/\s]+/(?:issues|pulls)/(\d+)(?:$|[/\s"'])`),
		sends: regexp.MustCompile(`\s(?:-[fFX]|--(?:field|raw-field|input|method)\b)`),
		query: regexp.MustCompile(`^\s+graphql\s+-[fF]\s*query=["']\s*(?:query\b|\{)`),
	}
})

// WrittenBy guesses what a shell line writes to GitHub: the numbers of the cards that it names, and whether it may
// change others. It is no shell parser, and takes a call that it cannot make out for a change of any card.
func WrittenBy(line string) (cards []string, others bool) {
	// A call's own words come first, and looking no further keeps a long line linear.
	const head = 1000
	p, lastSend := commandParts(), -1
	for _, at := range p.sends.FindAllStringIndex(line, -1) {
		lastSend = at[0]
	}
	lastGitHub := strings.LastIndex(line, "github")
	for _, at := range p.call.FindAllStringSubmatchIndex(line, -1) {
		rest := line[at[1]:min(len(line), at[1]+head)]
		var named []string
		switch {
		case at[2] < 0:
			others = others || lastGitHub > at[0]
			continue
		case line[at[2]:at[3]] == "api":
			if lastSend < at[1] || p.get.MatchString(rest) || p.query.MatchString(rest) {
				continue
			}
			named = p.path.FindStringSubmatch(rest)
		case !p.verb.MatchString(rest):
			continue
		case line[at[2]:at[3]] != "project":
			named = p.cards.FindStringSubmatch(rest[len(p.verb.FindString(rest)):])
		}
		if named == nil {
			others = true
		} else {
			cards = append(cards, strings.Fields(named[1])...)
		}
	}
	return cards, others
}

package mcp

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"switchboard/backend/fault"
)

const longestAddress = 2000

// Pattern is a resource's address, in which * stands for any text without a slash, and ** for any text.
type Pattern string

// ParsePattern checks what a user has typed. Its error is a fault about field.
func ParsePattern(field, text string) (Pattern, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return "", fault.Field(field, "Give a resource's address, or a pattern with * in it.")
	case len(text) > longestAddress || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return "", fault.Field(field, "An address is one line of at most %d characters. Shorten it.", longestAddress)
	case strings.ContainsAny(text, "{}"):
		return "", fault.Field(field, "%s is a template. Put a value or a * in the place of each part in braces.", text)
	}
	return Pattern(text), nil
}

// Wild reports whether it can match more than one address.
func (p Pattern) Wild() bool { return strings.Contains(string(p), "*") }

func (p Pattern) matcher() func(string) bool {
	return regexp.MustCompile(`^` + strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^/]*`).Replace(regexp.QuoteMeta(string(p))) + `$`).MatchString
}

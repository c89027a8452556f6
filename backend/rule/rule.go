// Package rule reads the rules for what an agent may run without asking, in Claude Code's syntax, such
// as Bash(go test *). It is pure. It refuses rules that plainly allow every command; it is no sandbox,
// since even go test runs whatever the tests say.
package rule

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"switchboard/backend/fault"
)

// maxLength is in characters.
const maxLength = 1000

// EditWorkspace names no folder, so it holds in whichever worktree it is used.
const EditWorkspace = "Edit(./**)"

// Rule is a tool, and what it may be used for.
type Rule struct {
	Tool string
	// Content is empty for any use of the tool.
	Content string
}

var (
	toolName = regexp.MustCompile(`^([A-Z][A-Za-z0-9]*|mcp__[\w-]+(__\*)?)$`)
	escape   = strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`)
	unescape = strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`)
)

// Parse splits a rule into its parts. It judges nothing else.
func Parse(text string) (Rule, bool) {
	tool, rest, bracketed := strings.Cut(text, "(")
	content, closed := strings.CutSuffix(rest, ")")
	closerEscaped := (len(content)-len(strings.TrimRight(content, `\`)))%2 == 1
	ok := toolName.MatchString(tool) && (!bracketed || closed && !closerEscaped)
	return Rule{Tool: tool, Content: unescape.Replace(content)}, ok
}

// String is the inverse of Parse.
func (r Rule) String() string {
	if r.Content == "" {
		return r.Tool
	}
	return r.Tool + "(" + escape.Replace(r.Content) + ")"
}

func (r Rule) runsCommands() bool {
	return slices.Contains([]string{"Bash", "PowerShell", "Monitor"}, r.Tool)
}

// Validate returns an Invalid fault for a rule that is malformed or allows every command.
func Validate(text string) error {
	if utf8.RuneCountInString(text) > maxLength {
		return fault.New(fault.Invalid, "A rule can have at most %d characters. Keep the start of the command and end it with *.", maxLength)
	}
	r, ok := Parse(text)
	switch {
	case !utf8.ValidString(text) || strings.ContainsFunc(text, invisible):
		return fault.New(fault.Invalid, "%q has a line break or a hidden character. Write each rule as one line of plain text.", text)
	case strings.HasPrefix(text, "*"), ok && r.runsCommands() && allowsEverything(r.Content):
		return fault.New(fault.Invalid,
			"%s lets the agent run any command. That is Bypass permissions, which Switchboard never allows. Name the command, as in Bash(go test *).", text)
	case !ok, strings.HasSuffix(text, "()"), r.Content != "" && strings.HasPrefix(r.Tool, "mcp__"):
		return fault.New(fault.Invalid, "%q is not a rule. Write a tool and what it may do, as in Bash(go test *) or Edit(./docs/**).", text)
	case r.runsCommands() && strings.Contains(strings.TrimSuffix(r.Content, ":*"), ":* "):
		return fault.New(fault.Invalid, "%s has :* in the middle, where it does not mean what it does at the end. Use a plain *.", text)
	case r.Tool == "WebFetch" && r.Content != "" && !strings.HasPrefix(r.Content, "domain:"):
		return fault.New(fault.Invalid, "%s names no domain. Write it as in WebFetch(domain:go.dev).", text)
	}
	return nil
}

func invisible(r rune) bool { return !unicode.IsPrint(r) }

package rule

import (
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/agent"
)

// Covers reports whether the rules settle a request that is already waiting. It errs towards no: the
// agent's program has the last word on later calls, and a wrong no only leaves a card for the user.
// An ask without Rules is never covered, since its driver has found that no rule would do.
func Covers(rules []string, ask agent.Ask) bool {
	if ask.Kind != agent.AskPermission || len(ask.Rules) == 0 {
		return false
	}
	return slices.ContainsFunc(rules, func(text string) bool {
		r, _ := Parse(text)
		switch {
		case Validate(text) != nil:
			return false
		case ask.Call.Kind == agent.CallRun:
			return r.Tool == "Bash" && ask.Call.Tool == "Bash" && coversCommand(r.Content, ask.Call.Target)
		case ask.Call.Kind == agent.CallEdit:
			return r.Tool == "Edit" && coversPath(r.Content, ask.Call.Target)
		default:
			return slices.Equal(ask.Rules, []string{text}) || coversTool(r, ask.Call.Tool)
		}
	})
}

// simple matches one command whose words the shell takes as they are written.
var simple = regexp.MustCompile(`^[\w./-]+( ([\w./:=,+@-]+|'[\w./:=,+@ ]+'|"[\w./:=,+@ ]+"))*$`)

// inspected are programs whose arguments Claude Code judges for itself, whatever the rules say.
var inspected = strings.Fields("cd pushd find sed jq rm rmdir mv cp ln tee")

func coversCommand(pattern, command string) bool {
	if !simple.MatchString(command) {
		return false
	}
	words := strings.Fields(unquote.Replace(command))
	name := program(words[0])
	if slices.Contains(inspected, name) || slices.Contains(wrappers, name) || slices.Contains(evaluators, name) ||
		slices.ContainsFunc(words, mayLeave) {
		return false
	}
	for _, wildcard := range []string{":*", " *"} {
		if prefix, ok := strings.CutSuffix(pattern, wildcard); ok {
			return command == prefix || strings.HasPrefix(command, prefix+" ")
		}
	}
	return command == pattern
}

// mayLeave reports whether a word could name something outside the workspace, or one of the hidden
// files and folders that are guarded inside it.
func mayLeave(word string) bool {
	if strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && strings.ContainsAny(word, "/.") {
		return true
	}
	for _, path := range strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=:,@", r) }) {
		if strings.HasPrefix(path, "/") {
			return true
		}
		for part := range strings.SplitSeq(path, "/") {
			if strings.HasPrefix(part, ".") && part != "." && part != "..." {
				return true
			}
		}
	}
	return false
}

func coversPath(pattern, path string) bool {
	if path == "" || mayLeave(path) || strings.ContainsAny(path, `\~:`) {
		return false
	}
	if pattern == "" {
		return true
	}
	fixed, below := strings.CutSuffix(pattern, "/**")
	if strings.ContainsAny(fixed, `*?[\`) {
		return false
	}
	return below && strings.HasPrefix("./"+path, fixed+"/") || pattern == "./"+path && !below
}

func coversTool(r Rule, tool string) bool {
	if !strings.HasPrefix(r.Tool, "mcp__") {
		return false
	}
	server := strings.TrimSuffix(r.Tool, "__*")
	return r.Tool == tool || strings.Count(server, "__") == 1 && strings.HasPrefix(tool, server+"__")
}

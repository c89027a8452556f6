package acp

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/rule"
)

// allowed reports whether an action runs unasked. It errs towards asking.
func allowed(w child.Workspace, a action, ask agent.Ask, launch agent.Launch) bool {
	rules := launch.Rules
	switch {
	case !contained(w, a):
		return false
	case a.Kind == agent.CallRead, a.Kind == agent.CallSearch:
		return len(a.paths) > 0
	case a.Kind == agent.CallRun && a.dir == w.Real && onlyLooks(a.Target):
		return true
	case a.Kind == agent.CallEdit && launch.Mode == agent.ModeAcceptEdits:
		rules = []string{rule.EditWorkspace}
	}
	return rule.Covers(rules, ask)
}

var (
	upward  = regexp.MustCompile(`(^|[/\\])\.\.([/\\]|$)`)
	unquote = strings.NewReplacer(`"`, "", `'`, "")
	quoted  = regexp.MustCompile(`'[^']*'|"[^"]*"`)
)

// contained reports whether nothing that an action names leads out of the workspace, or by a link to another part of it.
func contained(w child.Workspace, a action) bool {
	if !a.plain {
		return false
	}
	for _, named := range append([]string{a.dir}, a.paths...) {
		if upward.MatchString(named) || !w.Holds(named) {
			return false
		}
	}
	if a.Kind != agent.CallRun {
		return true
	}
	// In the shell's words, a quoted space is no divider.
	line := unquote.Replace(quoted.ReplaceAllStringFunc(a.Target, func(text string) string { return strings.ReplaceAll(text, " ", "\x00") }))
	dir, _ := w.Resolve(a.dir)
	for word := range strings.FieldsSeq(line) {
		word = strings.ReplaceAll(word, "\x00", " ")
		parts := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=:,@", r) })
		for _, part := range append(parts, word) {
			if rel, inside := w.Resolve(from(a.dir, part)); !inside || rel != path.Join(dir, part) {
				return false
			}
		}
	}
	return !hidden(dir)
}

func hidden(rel string) bool { return rel != "." && strings.Contains("/"+rel, "/.") }

var (
	looking = []string{
		"Bash(pwd)", "Bash(ls *)", "Bash(cat *)", "Bash(head *)", "Bash(tail *)", "Bash(wc *)", "Bash(grep *)",
		"Bash(git status *)", "Bash(git diff *)", "Bash(git log *)", "Bash(git show *)", "Bash(git ls-files *)",
	}
	// harmless options make none of those write, run a program or follow a link.
	harmless = regexp.MustCompile(`^(-[acehilnprsvwE\d]+|--(|short|stat|oneline|cached|staged|name-only|name-status|porcelain))$`)
)

func onlyLooks(command string) bool {
	for word := range strings.FieldsSeq(unquote.Replace(command)) {
		if strings.HasPrefix(word, "-") && !harmless.MatchString(word) {
			return false
		}
	}
	return rule.Covers(looking, agent.Ask{Kind: agent.AskPermission, Rules: looking, Call: agent.Call{Tool: "Bash", Kind: agent.CallRun, Target: command}})
}

var (
	// guarded files make other programs run code. So do hidden ones, which no rule covers.
	guarded    = regexp.MustCompile(`(?i)(^|/)(lefthook(-local)?\.\w+|opencode\.jsonc?|bunfig\.toml|pyrightconfig\.json|(gradle|maven)-wrapper\.properties|HEAD)$`)
	subcommand = regexp.MustCompile(`^[a-z][a-z-]+$`)
	hasVerbs   = strings.Fields("go git gh npm pnpm yarn bun cargo make just docker kubectl dotnet mvn gradle uv pip poetry bundle mix swift")
)

// suggest is empty unless the rule would really spare the next such call its ask.
func suggest(w child.Workspace, a action, mode agent.Mode) []string {
	var text string
	switch words := strings.Fields(a.Target); {
	case !contained(w, a):
	case a.Kind == agent.CallEdit && mode != agent.ModePlan && !guarded.MatchString(a.Target):
		text = rule.EditWorkspace
	case a.Kind == agent.CallRun && len(words) > 1 && slices.Contains(hasVerbs, words[0]) && subcommand.MatchString(words[1]) && words[1] != "run":
		text = "Bash(" + words[0] + " " + words[1] + " *)"
	case a.Kind == agent.CallRun:
		text = rule.Rule{Tool: "Bash", Content: a.Target}.String()
	case a.Kind == agent.CallFetch:
		if address, err := url.Parse(a.Target); err == nil && address.Hostname() != "" && address.User == nil {
			text = rule.Rule{Tool: "WebFetch", Content: "domain:" + address.Hostname()}.String()
		}
	}
	if rules := []string{text}; rule.Covers(rules, agent.Ask{Kind: agent.AskPermission, Call: a.Call, Rules: rules}) {
		return rules
	}
	return []string{}
}

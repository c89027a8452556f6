package rule

import (
	"regexp"
	"slices"
	"strings"
)

// interpreters run code that their arguments give or name.
var interpreters = strings.Fields(`
	sh bash zsh dash ash ksh csh tcsh fish nu pwsh powershell cmd source .
	python pythonw pypy py ipython node nodejs deno bun tsx ts-node ruby irb perl php lua luajit rscript julia
	osascript tclsh expect wscript cscript mshta`)

// evaluators take code in a form that no fixed start narrows.
var evaluators = strings.Fields(`
	eval trap alias awk gawk mawk nawk su runuser script parallel
	invoke-expression iex invoke-command icm start-job sajb start-threadjob add-type new-object
	set-alias sal new-alias nal foreach-object foreach %`)

// wrappers run the command that follows them.
var wrappers = append(strings.Fields(`
	env sudo doas pkexec xargs exec command builtin time timeout nice ionice nohup setsid stdbuf watch noglob nocorrect
	strace ltrace unshare nsenter taskset chrt caffeinate arch xcrun busybox xvfb-run systemd-run ! { coproc if while until then do
	npx pnpx bunx uvx wsl start start-process saps invoke-item ii call runas`),
	"npm exec", "npm x", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x", "bun run", "bun exec",
	"uv run", "poetry run", "pipenv run", "pipx run", "conda run", "bundle exec", "mise exec", "mise x")

// placedWrappers take a place first, and then the command.
var placedWrappers = strings.Fields("ssh chroot flock")

var (
	launchers = slices.Concat(interpreters, evaluators, wrappers, placedWrappers)
	// setting matches what can stand between a wrapper and its command: A=b, 30s, 0x1, {}.
	setting  = regexp.MustCompile(`^(\w+\+?=|[\d.]+[smhd]?$|0x|\{\}$)`)
	suffixes = regexp.MustCompile(`(\D)[\d.]*?(\.exe|\.cmd|\.bat|\.com)?$`)
	unquote  = strings.NewReplacer(`"`, "", `'`, "")
)

// allowsEverything reports whether what the pattern fixes still leaves the choice of program, or of
// code, to the agent.
func allowsEverything(pattern string) bool {
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = prefix + " *"
	}
	fixed, _, wild := strings.Cut(pattern, "*")
	if !wild {
		return strings.TrimSpace(pattern) == ""
	}
	// Only what follows the last operator is the command that the wildcard completes.
	fixed = fixed[strings.LastIndexAny(fixed, ";&|`()")+1:]
	fixed = unquote.Replace(strings.ToLower(fixed))
	// A backslash divides a path on Windows, and hides a letter elsewhere.
	return open(strings.ReplaceAll(fixed, `\`, "/")) || open(strings.ReplaceAll(fixed, `\`, ""))
}

func open(fixed string) bool {
	// The last word is the one that the wildcard continues, and is empty after a space.
	words := strings.Fields(fixed + "*")
	partial := strings.TrimSuffix(words[len(words)-1], "*")
	words = words[:len(words)-1]

	for len(words) > 0 {
		name, rest := program(words[0]), words[1:]
		switch {
		case strings.HasPrefix(words[0], "-"):
			// The next word may be this option's value, as in sudo -u root.
			if len(rest) > 0 && words[0] != "--" && !strings.Contains(words[0], "=") && !strings.HasPrefix(rest[0], "-") &&
				!startsLauncher(program(rest[0])+" ") {
				rest = rest[1:]
			}
		case setting.MatchString(words[0]), slices.Contains(wrappers, name):
		case len(rest) > 0 && (slices.Contains(wrappers, name+" "+rest[0]) || slices.Contains(placedWrappers, name)):
			if strings.HasPrefix(rest[0], "-") {
				return true
			}
			rest = rest[1:]
		case slices.Contains(interpreters, name):
			return !namesScript(rest)
		default:
			return strings.ContainsAny(words[0], "$<>?[") || slices.Contains(launchers, name)
		}
		words = rest
	}
	return strings.ContainsAny(partial, "/=$<>-~") || setting.MatchString(partial) || startsLauncher(program(partial))
}

func startsLauncher(start string) bool {
	return slices.ContainsFunc(launchers, func(name string) bool { return strings.HasPrefix(name+" ", start) })
}

// program drops a word's folder, version and extension: /usr/bin/python3.12 is python.
func program(word string) string {
	return suffixes.ReplaceAllString(word[strings.LastIndex(word, "/")+1:], "$1")
}

// namesScript reports whether an interpreter's arguments already say what it runs.
func namesScript(args []string) bool {
	if len(args) == 0 {
		return false
	}
	switch first := args[0]; first {
	case "-m", "-file", "run":
		return namesScript(args[1:])
	case "--test":
		return true
	case "eval", "repl", "/dev/stdin":
		return false
	default:
		// cmd.exe writes its options as /c.
		option := strings.HasPrefix(first, "-") || len(first) == 2 && first[0] == '/'
		return !option && !strings.ContainsAny(first, "$<>") && !slices.Contains(launchers, first)
	}
}

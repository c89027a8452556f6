package macro

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"switchboard/backend/fault"
	"switchboard/backend/placeholder"
	"switchboard/backend/prompt"
)

// mostArgument is under what Linux takes for one argument or variable.
const mostArgument = 100_000

var (
	// interpreters take code, or the file that has it, as their first operand or after an option such as -c.
	interpreters = []string{"sh", "bash", "zsh", "dash", "ash", "ksh", "fish", "csh", "tcsh", "nu", "python", "node", "deno", "bun", "perl", "ruby", "php", "lua", "osascript", "awk", "gawk", "sed"}
	// joiners make one line of their arguments, and hand it to a shell.
	joiners    = []string{"cmd", "powershell", "pwsh", "ssh", "su", "watch", "wsl"}
	codeOption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(-[A-Za-z]*[ceEpr]|--(eval|print|command|expression|source)|eval)$`)
	})
	// switches are options too short to have a script or its name attached, as -mjson.tool has.
	switches = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(-[A-Za-z]{1,3}|--)$`) })
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*=`) })
)

func hasValue(text string) bool { return len(placeholder.Refs(text)) > 0 }

func (s Step) checkCommand(names []string) error {
	if first, _, spaced := strings.Cut(s.Command, " "); spaced && !strings.ContainsAny(first, `/\`) {
		return fault.Field("command", "The command is one program, and no shell reads it. Name %s alone and give the rest as arguments, or run sh with the arguments -c and the line.", prompt.Line(first, 40))
	}
	if s.Dir != "" && !filepath.IsAbs(s.Dir) && s.Dir != "~" && !strings.HasPrefix(s.Dir, "~/") {
		return fault.Field("dir", "%q is not a whole path. Start it with / or ~/.", prompt.Line(s.Dir, 80))
	}
	err := cmp.Or(fixed("command", s.Command), fixed("dir", s.Dir), placeholder.CheckRefs("stdin", s.Stdin, names))
	for _, entry := range s.Env {
		if !variable().MatchString(entry) {
			return fault.Field("env", "%q is not a variable. Write NAME=value.", prompt.Line(entry, 60))
		}
		err = cmp.Or(err, placeholder.CheckRefs("env", entry, names))
	}
	for i, arg := range s.Args {
		if option, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-") && hasValue(option) && !slices.Contains(s.Args[:i], "--") {
			return fault.Field("args", "In %s a value would name the option. Write --option=VALUE, or make the value an argument of its own.", prompt.Line(arg, 80))
		}
		err = cmp.Or(err, placeholder.CheckRefs("args", arg, names))
	}
	if refs := placeholder.Refs(s.Stdin); len(refs) > 0 && runsItsInput(s.Command, s.Args) {
		return fault.Field("stdin", "%s has no script, so it would run %s as code. Give it one in its arguments, and let that read the input.",
			prompt.Line(s.Command, 80), prompt.Line(refs[0].Written, 80))
	}
	return cmp.Or(err, CheckCode(s.Command, s.Args))
}

// programName returns the file that a word names, and that without its version, as python for python3.12.
func programName(word string) (file, name string) {
	file = strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
	return file, strings.TrimRight(file, "0123456789.")
}

// runsItsInput reports whether a well-known shell or interpreter would take its script from standard input.
func runsItsInput(program string, args []string) bool {
	_, name := programName(program)
	if !slices.Contains(interpreters, name) {
		return false
	}
	for _, arg := range args {
		switch isSwitch := switches().MatchString(arg); {
		case arg == "-" || arg == "/dev/stdin", isSwitch && strings.HasSuffix(name, "sh") && strings.Contains(arg, "s"):
			return true
		case !isSwitch:
			return false
		}
	}
	return true
}

// CheckCode refuses a value in an argument that a well-known shell or interpreter would run as code. args are
// not filled yet.
func CheckCode(program string, args []string) error {
	words := append([]string{program}, args...)
	for i, word := range words {
		file, name := programName(word)
		rest := words[i+1:]
		switch {
		case slices.Contains(joiners, name) || path.Ext(file) == ".bat" || path.Ext(file) == ".cmd":
			if slices.ContainsFunc(rest, hasValue) {
				return fault.Field("args", "%s hands its arguments to a shell, where a value would be run as code. Pass the value on standard input.", file)
			}
			return nil
		case slices.Contains(interpreters, name):
			return checkScript(file, rest)
		}
	}
	return nil
}

func checkScript(interpreter string, args []string) error {
	isCode := true
	for _, arg := range args {
		option, _, _ := strings.Cut(arg, "=")
		if (isCode || codeOption().MatchString(option)) && hasValue(arg) {
			return fault.Field("args", `%s would run %s as code. Pass the value in a variable or as a later argument, and write "$NAME" or "$1" in the script.`,
				interpreter, prompt.Line(placeholder.Refs(arg)[0].Written, 80))
		}
		isCode = codeOption().MatchString(arg) || isCode && strings.HasPrefix(arg, "-")
	}
	return nil
}

// fillArgs refuses a value that the program would take for an option, unless -- has ended its options.
func fillArgs(templates []string, values *placeholder.Values) ([]string, error) {
	var args []string
	for i, template := range templates {
		arg, err := values.Text(template)
		switch {
		case err != nil:
			return nil, err
		case strings.HasPrefix(arg, "-") && !strings.HasPrefix(template, "-") && !slices.Contains(templates[:i], "--"):
			return nil, fault.New(fault.Invalid, "%s begins with a dash, so the program could take it for an option. Put the argument -- before it, write --option=VALUE, or pass it in a variable.", prompt.Line(template, 80))
		case len(arg) > mostArgument || strings.ContainsRune(arg, 0):
			return nil, fault.New(fault.Invalid, "%s is over 100 KB or is not text, so it cannot be an argument or a variable. Pass it on standard input.", prompt.Line(template, 80))
		}
		args = append(args, arg)
	}
	return args, nil
}

func (s Step) describeCommand() []string {
	words := []string{"Run"}
	for _, word := range append([]string{s.Command}, s.Args...) {
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || len(quoted) > len(word)+2 {
			word = quoted
		}
		words = append(words, word)
	}
	lines := []string{strings.Join(words, " ")}
	if s.Dir != "" {
		lines = append(lines, "in "+s.Dir)
	}
	for _, entry := range s.Env {
		lines = append(lines, "with "+entry)
	}
	if s.Stdin != "" {
		lines = append(lines, "input: "+s.Stdin)
	}
	return lines
}

// Package git runs the user's own git by argument list. A call never prompts, always has a deadline,
// takes no optional lock, and runs no hook, file monitor, external diff or text converter unless it says
// that hooks are approved. Its errors are faults.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

// Deadlines of a command.
const (
	// Quick is the default, for commands that read.
	Quick = time.Minute
	// Slow is for commands that transfer objects, write a whole tree or run hooks.
	Slow = 15 * time.Minute
)

// Command is one run of git.
type Command struct {
	Dir string
	// Args starts with the subcommand.
	Args []string
	// Config holds "key=value" settings for this run alone.
	Config []string
	Env    []string
	Stdin  string
	// Hooks says that the user has approved the repository's hooks.
	Hooks   bool
	Timeout time.Duration
	// Limit, if set, is how many bytes of output are kept. The rest is dropped.
	Limit int
}

// Error is a run of git that ended with a status other than 0. It unwraps to a fault.
type Error struct {
	Subcommand string
	Status     int
	// Reason is the end of what git wrote to its standard error.
	Reason string
}

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap gives the failure as a fault.
func (e *Error) Unwrap() error {
	return fault.New(fault.Internal, "`git %s` failed with status %d: %s", e.Subcommand, e.Status, e.Reason)
}

// Said reports whether err is a failure of git whose reason holds one of the lower-case phrases.
func Said(err error, phrases ...string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(strings.ToLower(e.Reason), p) })
}

// SaidNo reports whether err is status 1, with which git's queries say "none".
func SaidNo(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == 1
}

// Run runs git in dir and returns its output without the last line break.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Command{Dir: dir, Args: args}.Line(ctx)
}

// Line is Output without the last line break.
func (c Command) Line(ctx context.Context) (string, error) {
	out, err := c.Output(ctx)
	return strings.TrimSuffix(out, "\n"), err
}

// Run runs the command for its effect.
func (c Command) Run(ctx context.Context) error {
	_, err := c.Output(ctx)
	return err
}

// Output runs the command and returns its standard output, also when it fails.
func (c Command) Output(ctx context.Context) (string, error) {
	if info, err := os.Stat(c.Dir); err != nil || !info.IsDir() {
		return "", fault.New(fault.NotFound, "There is no folder at %s. Check whether it was moved or deleted.", c.Dir)
	}
	timeout := cmp.Or(c.Timeout, Quick)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	args, err := c.arguments(limited)
	if err != nil {
		return "", err
	}
	stdout, stderr := head{limit: c.Limit}, Tail{Limit: 8 << 10}
	cmd := proc.Command(limited, "git", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.Dir, &stdout, &stderr
	cmd.Env = slices.Concat(Environ(), unattended, c.Env)
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	err = cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return stdout.kept.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fault.New(fault.Unavailable, "`git %s` did not finish within %s in %s. Try again.", c.Args[0], timeout, c.Dir)
	case exited:
		return stdout.kept.String(), &Error{Subcommand: c.Args[0], Status: exit.ExitCode(), Reason: stderr.String()}
	case errors.Is(err, exec.ErrNotFound):
		return "", fault.New(fault.NeedsUser, "git is not installed, or is not on your PATH. Install it from https://git-scm.com/downloads.")
	}
	return "", fault.New(fault.NeedsUser, "git could not be started: %v. Check that `git version` works in a terminal.", err)
}

func (c Command) arguments(ctx context.Context) (args []string, err error) {
	config := []string{"gc.auto=0", "maintenance.auto=false", "color.ui=false", "core.quotePath=false", "core.fsmonitor=", "submodule.recurse=false"}
	if !c.Hooks {
		args, err = hooksOff(ctx, c.Dir)
	}
	for _, setting := range append(config, c.Config...) {
		args = append(args, "-c", setting)
	}
	args = append(args, c.Args[0])
	if slices.Contains([]string{"diff", "log", "show"}, c.Args[0]) {
		args = append(args, "--no-ext-diff", "--no-textconv", "--no-color")
	}
	return append(args, c.Args[1:]...), err
}

var unattended = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never", "GIT_EDITOR=:",
	"GIT_OPTIONAL_LOCKS=0", offVariable + "=false",
	// Failures are told apart by git's English words.
	"LANGUAGE=en", "LC_MESSAGES=C",
}

// redirecting lists the variables that point git at another repository or change what its arguments
// mean. A program started from a hook or an alias inherits them.
var redirecting = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_PREFIX
	GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_NAMESPACE GIT_GRAFT_FILE GIT_SHALLOW_FILE
	GIT_REPLACE_REF_BASE GIT_CONFIG GIT_CONFIG_PARAMETERS GIT_EXTERNAL_DIFF GIT_DIFF_OPTS GIT_REFLOG_ACTION
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_AUTHOR_DATE GIT_COMMITTER_DATE`)

// Environ is this process's environment without what would point git at another repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirecting, name)
	})
}

// Split returns the records of output that was asked for with -z.
func Split(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Join makes input for -z --stdin.
func Join(records []string) string {
	if len(records) == 0 {
		return ""
	}
	return strings.Join(records, "\x00") + "\x00"
}

type head struct {
	limit int
	kept  bytes.Buffer
}

func (h *head) Write(p []byte) (int, error) {
	n := len(p)
	if h.limit > 0 {
		p = p[:min(n, h.limit-h.kept.Len())]
	}
	h.kept.Write(p)
	return n, nil
}

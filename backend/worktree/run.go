package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/proc"
	"switchboard/backend/secret"
)

// Patience is how long a command of the project's table may take.
const Patience = 20 * time.Minute

// ErrFailed is in the chain of a command that ran to its end and said no.
var ErrFailed = errors.New("the command failed")

// These are the statuses with which a shell says that it could not start a program.
const cannotExecute, notFound = 126, 127

// Run runs an approved command line in a checkout until it ends, the time is up or ctx ends, and returns
// the last 16 KB of its output, also when it fails.
func Run(ctx context.Context, dir, commandLine string, timeout time.Duration) (string, error) {
	output := git.Tail{Limit: 16 << 10}
	err := Stream(ctx, dir, commandLine, timeout, &output)
	return secret.Redactor(git.Environ())(output.String()), err
}

// Stream is Run with more variables, for a caller that takes the output as it comes and hides its secrets.
func Stream(ctx context.Context, dir, commandLine string, timeout time.Duration, output io.Writer, env ...string) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := proc.Shell(limited, commandLine)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(git.Environ(), env...), output, output
	cmd.Contained = true
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		err = fault.New(fault.Unavailable, "The command `%s` took too long and was stopped. Check that it asks no questions.", commandLine)
	case ctx.Err() != nil:
		err = ctx.Err()
	default:
		err = fault.New(fault.NeedsUser, "The command `%s` failed (%v). Read its output, or change the command.", commandLine, err)
		if exited && exit.ExitCode() != cannotExecute && exit.ExitCode() != notFound {
			err = fmt.Errorf("%w%.0w", err, ErrFailed)
		}
	}
	return err
}

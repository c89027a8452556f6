// Package cli is the command line. Every command has one shape: it calls operations and returns a value,
// which is printed as JSON or for people. Nothing that it prints can steer a terminal.
package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/principal"
	"switchboard/backend/transport/host"
	"switchboard/backend/version"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// Main runs this process's command line and returns its exit code.
func Main() int {
	who := principal.User
	if os.Getenv(principal.SessionVariable) != "" {
		who = principal.Agent
	}
	c := &call{ctx: principal.With(context.Background(), who), in: os.Stdin, out: newPrinter(os.Stdout), err: newPrinter(os.Stderr), connect: connect}
	return c.main(os.Args[1:])
}

func connect(ctx context.Context) (*host.Link, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	return host.Connect(ctx, dir)
}

func (c *call) main(args []string) int {
	root := c.root()
	root.SetArgs(args)
	root.SetOut(c.out.w)
	root.SetErr(c.err.w)
	cmd, err := root.ExecuteContextC(context.WithValue(c.ctx, callKey{}, c))
	if err == nil {
		return 0
	}
	c.err.block("", fault.From(err).Message)
	if _, wrong := errors.AsType[usageError](err); wrong || c.cmd == nil {
		c.err.line("Usage: %s", cmd.UseLine())
		c.err.line("Run `%s --help` for more.", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func (c *call) root() *cobra.Command {
	root := group("switchboard", "Start Claude Code sessions when CI fails or an issue is labelled",
		serve(),
	)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON value")
	_ = version.Version
	return root
}

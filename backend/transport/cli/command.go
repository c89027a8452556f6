package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/transport/host"
)

// call is one run of the command line. It is a caller that connects when it is first used.
type call struct {
	ctx      context.Context //nolint:containedctx // it lasts exactly as long as the command
	out, err *printer
	json     bool
	connect  func(context.Context) (*host.Link, error)
	link     *host.Link
	// person is nil unless somebody at a terminal can see a question and answer it.
	person *bufio.Reader

	// cmd is nil until the command line has been understood.
	cmd  *cobra.Command
	args []string
	// failure ends the command with an error after its result has been printed.
	failure error
}

type callKey struct{}

func callOf(cmd *cobra.Command) *call {
	c, _ := cmd.Root().Context().Value(callKey{}).(*call)
	return c
}

func (c *call) open() (err error) {
	if c.link == nil {
		c.link, err = c.connect(c.ctx)
	}
	return err
}

// Call implements op.Caller.
func (c *call) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	if err := c.open(); err != nil {
		return nil, err
	}
	return c.link.Call(ctx, name, in)
}

// Watch implements op.Caller.
func (c *call) Watch(ctx context.Context, each func(feed.Batch) error) error {
	if err := c.open(); err != nil {
		return err
	}
	return c.link.Watch(ctx, each)
}

// release comes before anything that may wait for a person, such as a question or a pager. With no engine
// running the link holds the data folder, which would keep the app from starting.
func (c *call) release() error {
	link := c.link
	if link == nil || link.Attached {
		return nil
	}
	c.link = nil
	return link.Close()
}

// emit writes a command's result.
func emit[Out any](c *call, out Out, show func(*printer, Out)) error {
	if c.json {
		writeJSON(c.out, out)
		c.out.write("\n")
	} else {
		show(c.out, out)
	}
	return c.out.failed
}

// command makes a command that returns one value.
func command[Out any](use, short string, run func(*call) (Out, error), show func(*printer, Out)) *cobra.Command {
	return streaming(use, short, func(c *call) error {
		out, err := run(c)
		if err = errors.Join(err, c.release()); err != nil {
			return err
		}
		return errors.Join(emit(c, out, show), c.failure)
	})
}

// streaming makes a command that prints as it goes. use names its arguments: NAME, [OPTIONAL] or MANY....
func streaming(use, short string, run func(*call) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: arguments(strings.Fields(use)[1:]),
		RunE: func(cmd *cobra.Command, args []string) error {
			c := callOf(cmd)
			c.cmd, c.args = cmd, args
			return errors.Join(run(c), c.release())
		},
	}
}

func arguments(names []string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
			return usage("%s is missing.", strings.TrimSuffix(names[len(args)], "..."))
		case len(args) > len(names) && !strings.Contains(strings.Join(names, ""), "..."):
			return usage("%q is one argument too many. Put quotes around text that has spaces.", args[len(names)])
		}
		return nil
	}
}

// group makes a command that only holds others. Left to itself, cobra answers a wrong one with success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " COMMAND", Short: short, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				var names []string
				for _, each := range commands {
					names = append(names, each.Name())
				}
				return usage("Say which command: %s.", strings.Join(names, ", "))
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return usage("There is no command %q. Did you mean %s?", args[0], strings.Join(near, " or "))
			}
			return usage("There is no command %q.", args[0])
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// usageError is a command line that could never work, whatever the state of things.
type usageError string

func (e usageError) Error() string { return string(e) }

func usage(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// given reports whether a flag was on the command line.
func (c *call) given(flag string) bool { return c.cmd.Flags().Changed(flag) }

// optionalID returns the first argument, or nothing.
func (c *call) optionalID() string {
	if len(c.args) > 0 {
		return c.args[0]
	}
	return ""
}

// do runs an operation.
func do[In, Out any](c *call, o op.Op[In, Out], in In) (Out, error) { return o.Call(c.ctx, c, in) }

// byID is the whole of a command that hands its argument to an operation.
func byID[Out any](o op.Op[engine.Ref, Out]) func(*call) (Out, error) {
	return func(c *call) (Out, error) { return do(c, o, c.ref()) }
}

// plain is the whole of a command whose operation has no input.
func plain[Out any](o op.Op[engine.None, Out]) func(*call) (Out, error) {
	return func(c *call) (Out, error) { return do(c, o, engine.None{}) }
}

func (c *call) ref() engine.Ref { return engine.Ref{ID: c.args[0]} }

// warn tells of a problem that did not stop the command, if there is one.
func (c *call) warn(problem string) {
	if problem != "" {
		c.err.line("Warning: %s", problem)
	}
}

// confirm asks the person at the terminal. Anything but yes is no.
func (c *call) confirm(format string, args ...any) (bool, error) {
	if err := c.release(); err != nil {
		return false, err
	}
	c.err.write(visible(fmt.Sprintf(format, args...), "") + " [y/N] ")
	answer, _ := c.person.ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}

// agreed returns nil if --yes was given, or the person at the terminal says yes to what has just been shown.
func (c *call) agreed(yes bool, question string) (err error) {
	if !yes && c.person != nil {
		yes, err = c.confirm("%s", question)
	}
	if err == nil && !yes {
		err = fault.New(fault.Confirm, "Nothing was approved. Add --yes once you have read the above.")
	}
	return err
}

// orAdd names the flags that get past a refusal which only asks for confirmation.
func orAdd(err error, way string) error {
	if fault.Is(err, fault.Confirm) {
		return fault.New(fault.Confirm, "%s Add %s.", err, way)
	}
	return err
}

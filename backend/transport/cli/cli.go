// Package cli is the command line. Every command has one shape: it calls operations and returns a value,
// which is printed as JSON or for people. Nothing that it prints can steer a terminal.
package cli

import (
	"bufio"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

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

func init() { cobra.EnableCommandSorting = false }

// Main runs this process's command line and returns its exit code.
func Main() int {
	who := principal.User
	if os.Getenv(principal.SessionVariable) != "" {
		who = principal.Agent
	}
	c := &call{ctx: principal.With(context.Background(), who), out: newPrinter(os.Stdout), err: newPrinter(os.Stderr), connect: connect}
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		c.person = bufio.NewReader(os.Stdin)
	}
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
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		completeWords(root)
	}
	return c.execute(root, args)
}

// choicesNote is the annotation that lists a flag's values.
const choicesNote = "choices"

// completeWords is done only for a shell that asks, since cobra never lets go of a flag that it can complete,
// and an engine builds the tree for every command from chat.
func completeWords(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if choices := flag.Annotations[choicesNote]; choices != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, child := range cmd.Commands() {
		completeWords(child)
	}
}

func (c *call) execute(root *cobra.Command, args []string) int {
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
	root := group("switchboard", "Switchboard starts coding agents when CI fails, an issue is labelled, an MCP resource changes or a schedule comes due.",
		serve(), status(), overview(), upcoming(), away(), doctor(),
		projectCommands(), triggerCommands(), eventCommands(), sessionCommands(), pipelineCommands(), runCommands(), queueCommands(), worktreeCommands(),
		serverCommands(), macroCommands(), jobCommands(), cardCommands(), repoCommands(), configCommands(), tokenCommands(), slackCommands(), mcpCommand(),
		profileCommands(), modelCommands(), settingsCommands(), databaseCommands(), autostartCommands(), completion(),
	)
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		text, _, _ := strings.Cut(err.Error(), ": strconv.")
		return usage("%s.", capital(text))
	})
	root.SetHelpCommand(help())
	// A group runs only to refuse, and so has no usage line of its own.
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "{{if .Runnable}}", "{{if not .HasAvailableSubCommands}}", 1))
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON value")
	// cobra's own flag would not heed --json.
	asked, noCommand := root.Flags().Bool("version", false, "print the version"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return noCommand(cmd, args)
		}
		return emit(c, build{version.Version}, func(p *printer, b build) { p.line("switchboard %s", b.Version) })
	}
	return root
}

type build struct {
	Version string `json:"version"`
}

// help stands in for cobra's, which answers a wrong topic with success.
func help() *cobra.Command {
	return streaming("help [COMMAND...]", "Explain a command", func(c *call) error {
		topic, rest, err := c.cmd.Root().Find(c.args)
		if err != nil || len(rest) > 0 {
			return usage("There is no command %q.", strings.Join(c.args, " "))
		}
		return topic.Help()
	})
}

package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/session"
	"switchboard/backend/transport/host"
)

// On Windows cobra would end a desktop app that was started from Explorer, at its first command from chat.
func init() { cobra.MousetrapHelpText = "" }

// inChat returns the only commands that chat has, each with its only flags. They run inside the engine, so each
// must work through operations alone: no file, terminal or working folder, and no waiting on the feed.
func inChat() map[string]string {
	const (
		page = "limit before "
		repo = "ref install test build warm-residents install-timeout "
	)
	return map[string]string{
		"help": "", "status": "", "overview": "", "upcoming": "", "token whoami": "", "project list": page, "queue list": "",
		"config show": "channel session", "config set": "channel project agent model effort models.AGENT efforts.AGENT",
		"config instructions": "channel", "config clear": "channel",
		"repo onboard": repo + "no-resident", "repo reconfigure": repo, "repo list": page, "repo show": "log", "repo offboard": "dry-run",
		"repo rebuild": "dry-run resident", "repo workload": "resident", "repo test": "resident", "repo build": "resident",
		"session start": "prompt project agent model effort mode queue", "session list": page + "project state archived",
		"session search": "limit", "session show": "", "session log": "full", "session changes": "", "session diff": "", "session send": "",
		"session allow": "request always", "session deny": "request reason", "session answer": "request", "session stop": "", "session retry": "",
		"pipeline list": "project", "pipeline show": "", "pipeline run": "task project model queue",
		"run list": page + "project", "run show": "", "run continue": "message title body", "run stop": "",
		"trigger list": page + "project", "trigger show": "", "trigger events": page, "trigger pause": "",
		"job list": page + "project state", "job show": "",
	}
}

// Chat is the command tree as a chat has it.
type Chat struct{}

func pathOf(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "switchboard ") }

// Read returns the command line that words are, or false if they are a sentence, even one that begins like a command.
func (Chat) Read(words []string) ([]string, bool) {
	if len(words) > 1 && strings.EqualFold(words[0], "switchboard") {
		words = words[1:]
	}
	if len(words) == 0 {
		return []string{"help"}, true
	}
	// A phone capitalises the first word.
	words = slices.Concat([]string{strings.ToLower(words[0])}, words[1:])
	if len(words) == 1 {
		words[0] = strings.TrimRight(words[0], "?!.")
	}
	root := new(call).root()
	root.InitDefaultHelpCmd()
	cmd, rest, err := root.Find(words)
	if err != nil || cmd == root || strings.HasPrefix(words[0], "-") {
		return words, words[0] == "--help"
	}
	flagged := slices.ContainsFunc(rest, func(word string) bool { return len(word) > 1 && word[0] == '-' })
	switch {
	case cmd.HasSubCommands() && (len(rest) == 0 || rest[0] == "--help"):
		return []string{"help", cmd.Name()}, true
	case cmd.HasSubCommands():
		// "config shwo" is a slip, and "run lint" is not.
		return words, cmd.Name() != "run" && (len(rest) == 1 || flagged) && len(cmd.SuggestionsFor(rest[0])) > 0
	case cmd.Name() == "help":
		_, beyond, _ := root.Find(rest)
		return words, len(beyond) == 0
	case cmd.Parent() == root:
		return words, len(rest) == 0 || strings.HasPrefix(rest[0], "--")
	}
	// Text that wants quotes is a slip too, and so is whatever follows a scope, a directive or a repository.
	aimed := len(rest) > 0 && (slices.Contains(cmd.ValidArgs, rest[0]) || strings.ContainsAny(strings.Trim(rest[0], ":/"), ":/"))
	return words, flagged || aimed || strings.Contains(cmd.Use, "...") || strings.Contains(cmd.Use, "TEXT") || len(rest) < len(strings.Fields(cmd.Use))
}

// Run runs a command line that was typed in a channel, for the principal in ctx, and returns all that it printed.
func (Chat) Run(ctx context.Context, caller op.Caller, channel, sessionID string, args []string) string {
	var printed strings.Builder
	out := &printer{w: &printed, chat: true}
	c := &call{ctx: inChannel(ctx, channel), out: out, err: out, link: &host.Link{Caller: unwatched{caller}, Attached: true}}
	root := c.root()
	root.InitDefaultHelpCmd()
	asked, _, _ := root.Find(args)
	name := pathOf(asked)
	if keepForChat(root, inChat()); asked != root && !asked.HasParent() {
		return "`" + name + "` is not offered in chat. Use the window or a terminal; `help` lists what is offered here."
	}
	c.ctx = op.AskedAs(c.ctx, name)
	if sessionID != "" {
		meanSession(asked, sessionID)
	}
	root.Short = "Tell me what to do, as in: in OWNER/REPO: fix the failing test. Replies in its thread are follow-ups. Or give a command."
	c.execute(root, args)
	return printed.String()
}

// meanSession makes a command that was typed in a session's thread be about that session, unless it says otherwise.
func meanSession(cmd *cobra.Command, id string) {
	group, _, _ := strings.Cut(pathOf(cmd), " ")
	check, run := cmd.Args, cmd.RunE
	switch {
	case pathOf(cmd) == "config show":
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if flags := cmd.Flags(); !flags.Changed("session") && !flags.Changed("channel") {
				_ = flags.Set("session", id) // it takes any text
			}
			return run(cmd, args)
		}
	case (group == "session" || group == "run") && strings.HasPrefix(cmd.Use, cmd.Name()+" ID"):
		filled := func(args []string) []string {
			if len(args) == 0 {
				return []string{id}
			}
			return args
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error { return check(cmd, filled(args)) }
		cmd.RunE = func(cmd *cobra.Command, args []string) error { return run(cmd, filled(args)) }
	}
}

// Show returns all that an answer to a request would cover.
func (Chat) Show(request session.Request) string {
	var printed strings.Builder
	showRequest(&printer{w: &printed}, request)
	return printed.String()
}

// keepForChat takes every other command out of a tree and makes every other flag refuse, so that a new one is
// not in chat until it is listed. It reports whether anything of cmd is left.
func keepForChat(cmd *cobra.Command, offered map[string]string) bool {
	for _, child := range slices.Clone(cmd.Commands()) {
		if !keepForChat(child, offered) {
			cmd.RemoveCommand(child)
		}
	}
	flags, listed := offered[pathOf(cmd)]
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "json" && !slices.Contains(strings.Fields(flags), flag.Name) {
			flag.Value, flag.Hidden = notInChat{}, true
		}
	})
	return listed || cmd.HasSubCommands()
}

// notInChat is the value of a flag that cannot be set.
type notInChat struct{}

func (notInChat) String() string   { return "" }
func (notInChat) Type() string     { return "string" }
func (notInChat) Set(string) error { return errors.New("it is not offered in chat") }

// unwatched is a caller with no feed to wait on.
type unwatched struct{ op.Caller }

func (unwatched) Watch(context.Context, func(feed.Batch) error) error {
	return fault.New(fault.Forbidden, "A command in chat cannot wait for changes. Ask again later.")
}

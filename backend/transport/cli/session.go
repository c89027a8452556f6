package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

func sessionCommands() *cobra.Command {
	return completeIDs(group("session", "Start, follow and answer sessions, and ship what came of them",
		startSession(), listSessions(), searchSessions(),
		command("show ID", "Show a session, with the requests that wait", byID(api.GetSession), showSession),
		sessionLog(), send(), allow(), deny(), answer(), editSession(),
		command("stop ID", "Stop a session and end its processes", byID(api.StopSession), showState),
		command("retry ID", "Let a failed or stopped session carry on", byID(api.RetrySession), showState),
		command("archive ID", "Stop a session, save and remove its worktree, and move it to the archive", byID(api.ArchiveSession), showDone),
		command("delete ID", "Stop a session, save and remove its worktree, and delete it", byID(api.DeleteSession), showDone),
		command("restore ID", "Undo archiving or deleting, and bring the worktree back", byID(api.RestoreSession), showState),
		command("changes ID", "List the files that differ from the base", byID(api.ListChanges), showChanges),
		diff(), commit(),
		command("push ID", "Push a session's own branch", byID(api.Push), showDone),
		pullRequest(), runCommand(), openWorkspace(),
	), api.ListSessions, func(s session.Session) (string, string) { return s.ID, s.Title })
}

func startSession() *cobra.Command {
	var (
		in     engine.StartSession
		images []string
	)
	cmd := command("start", "Start a session by hand", func(c *call) (s session.Session, err error) {
		if err := c.need("prompt"); err != nil {
			return s, err
		}
		if in.Images, err = readImages(images); err != nil {
			return s, err
		}
		return c.start(in)
	}, func(p *printer, s session.Session) {
		if showState(p, s); !p.chat {
			p.line("Follow it with `switchboard session log %s --follow`.", s.ID)
		}
	})
	cmd.Flags().StringVar(&in.Prompt, "prompt", "", "the `TEXT` to start with; it may begin with agent:NAME, model:NAME, effort:LEVEL and \"in OWNER/REPO:\"")
	imageFlag(cmd, &images)
	choiceFlags(cmd, &in.Choices)
	startFlags(cmd, &in)
	return cmd
}

func startFlags(cmd *cobra.Command, in *engine.StartSession) {
	projectFlag(cmd, &in.Project)
	channelFlag(cmd, &in.Channel)
	cmd.Flags().BoolVar(&in.Force, "force", false, "start it even at the focus limit")
	cmd.Flags().BoolVar(&in.Queue, "queue", false, "at the focus limit, let it wait in the queue")
}

func (c *call) start(in engine.StartSession) (s session.Session, err error) {
	if in.Force && in.Queue {
		return s, usage("Give --force or --queue, not both.")
	}
	if in.Project == "" || c.chatChannel() != "" {
		if in.Channel, err = c.channel(in.Channel); err != nil {
			return s, err
		}
	}
	s, err = do(c, api.StartSession, in)
	if err != nil && fault.From(err).Field == "project" && c.chatChannel() == "" {
		// Without a project here, this fails in the command line's own words.
		_, unclear := c.project("")
		return s, cmp.Or(unclear, err)
	}
	return s, orAdd(err, "--force to start it now, or --queue to let it wait")
}

func listSessions() *cobra.Command {
	var (
		in     engine.ListSessions
		states []string
	)
	cmd := paged("list", "List sessions", func(c *call, page store.Page) (store.List[session.Session], error) {
		for _, text := range states {
			state, err := oneOf("--state", text, session.Queued.Values()...)
			if err != nil {
				return store.List[session.Session]{}, err
			}
			in.States = append(in.States, state)
		}
		in.Page = page
		return do(c, api.ListSessions, in)
	}, func(s session.Session) string { return s.ID }, showSessions)
	projectFilter(cmd, &in.Project)
	cmd.Flags().StringSliceVar(&states, "state", nil, "only those in these `STATES`: "+strings.Join(words(session.Queued.Values()), ","))
	cmd.Flags().BoolVar(&in.Archived, "archived", false, "list the archive")
	return cmd
}

func searchSessions() *cobra.Command {
	var limit int
	cmd := command("search WORDS...", "Search the titles and conversations of all sessions", func(c *call) ([]session.Hit, error) {
		if err := checkLimit(limit); err != nil {
			return nil, err
		}
		hits, err := do(c, api.SearchSessions, engine.Search{Query: strings.Join(c.args, " "), Limit: limit})
		if hits.More {
			c.err.line("There are more. Add a word, or raise --limit.")
		}
		return hits.Items, err
	}, func(p *printer, hits []session.Hit) {
		table(p, hits, "No session has those words.", "ID,STATE,TITLE,MATCH", func(h session.Hit) []string {
			return []string{h.Session.ID, string(h.Session.State), h.Session.Title, strings.Join(strings.Fields(h.Snippet), " ")}
		})
	})
	limitFlag(cmd, &limit)
	return cmd
}

func send() *cobra.Command {
	var paths []string
	cmd := command("send ID TEXT", "Send a follow-up, also during a turn or after the end", func(c *call) (session.Session, error) {
		images, err := readImages(paths)
		if err != nil {
			return session.Session{}, err
		}
		return do(c, api.SendMessage, engine.SendMessage{ID: c.args[0], Text: c.args[1], Images: images})
	}, func(p *printer, s session.Session) {
		if showState(p, s); s.State == session.NeedsYou {
			p.line("The agent reads it once you have answered its request. `switchboard session show %s` shows that.", s.ID)
		}
	})
	imageFlag(cmd, &paths)
	return cmd
}

func editSession() *cobra.Command {
	var (
		title   string
		choices session.Choices
		rules   []string
	)
	cmd := command("edit ID", "Change a session's title, model, effort, mode or rules, also while it works", func(c *call) (session.Session, error) {
		if err := c.needChange(); err != nil {
			return session.Session{}, err
		}
		return do(c, api.UpdateSession, engine.UpdateSession{
			ID: c.args[0], Title: ifGiven(c, "title", title), Rules: ifGiven(c, "allow", rules),
			Model: ifGiven(c, "model", choices.Model), Effort: ifGiven(c, "effort", choices.Effort), Mode: ifGiven(c, "mode", choices.Mode),
		})
	}, func(p *printer, s session.Session) { p.fields(sessionFields(s)...) })
	cmd.Long = cmd.Short + ".\n--allow replaces the session's whole list, and an empty one clears it."
	cmd.Flags().StringVar(&title, "title", "", "a new `TITLE`")
	agentFlags(cmd, &choices)
	allowFlag(cmd, &rules)
	return cmd
}

func stateOf(s session.Session) string { return joined(": ", string(s.State), s.Detail) }

func showState(p *printer, s session.Session) {
	p.line("Session %s, %s (%s)", s.ID, s.Title, stateOf(s))
}

func showSessions(p *printer, sessions []session.Session) {
	table(p, sessions, "No sessions.", "ID,STATE,TITLE,DETAIL,ACTIVE", func(s session.Session) []string {
		return []string{s.ID, string(s.State), s.Title, s.Detail, when(s.ActiveAt)}
	})
}

func sessionFields(s session.Session) []field {
	var todos []string
	for _, todo := range s.Todos {
		todos = append(todos, fmt.Sprintf("%-7s %s", todo.State, visible(todo.Text, "")))
	}
	tokens := humanize.Comma(int64(s.ContextTokens)) + only(s.ContextWindow > 0, " of "+humanize.Comma(int64(s.ContextWindow))) + " tokens"
	return slices.Concat([]field{
		{"Session", s.Title}, {"ID", s.ID}, {"State", stateOf(s)}, {"Active", when(s.ActiveAt)}, {"Archived", when(s.ArchivedAt)},
		{"Trigger", s.TriggerName}, {"Event", joined(" ", s.EventLabel, s.EventURL)},
		{"Now assigned to", only(len(s.ReassignedTo) > 0, "@"+strings.Join(s.ReassignedTo, ", @"))},
		{"May not be needed", only(s.State.Live(), s.Passed)},
		{"Path", s.Path}, {"Branch", s.Branch}, {"Binding", s.Binding},
	}, pullFields(s), choiceFields(s.Choices), []field{
		{"May run", strings.Join(s.Rules, "\n")}, {"Cost", dollars(s.CostUSD)}, {"Context", only(s.ContextTokens > 0, tokens)},
		{"To do", strings.Join(todos, "\n")},
		{"Unapproved", only(s.Unapproved, "It ran without the repository's agent settings. See `switchboard project approvals --session "+s.ID+"`.")},
	})
}

func pullFields(s session.Session) []field {
	return []field{
		{"Pull request", s.PullURL + only(s.PullState != "", " ("+string(s.PullState)+")")},
		{"Follow-ups", only(s.FollowUps > 0, count(s.FollowUps, "round")+" used")},
	}
}

func showSession(p *printer, s engine.SessionDetail) {
	p.fields(append(sessionFields(s.Session),
		field{"Parked", only(s.Parked, "It has no process while it waits. Answering resumes it.")},
		field{"In claude", s.ResumeCommand})...)
	for _, request := range s.Requests {
		p.gap()
		showWaiting(p, request)
	}
}

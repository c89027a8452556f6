package cli

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/source"
)

// defaultLabel is what a trigger on issues looks for when it is told nothing else.
const defaultLabel = "switchboard"

// sourceFlags are the flags that each source takes.
var sourceFlags = map[source.Kind][]string{
	source.KindCI:       {"branch", "workflow", "cancelled", "mine", "one-problem"},
	source.KindIssues:   {"label", "assignee", "anyone", "trust-my-label", "state-labels", "state-label", "assign"},
	source.KindCard:     {"status", "board", "label", "mine", "anyone"},
	source.KindComment:  {"mine", "anyone"},
	source.KindMCP:      {"server", "resource", "filter", "every"},
	source.KindSchedule: scheduleFlagNames,
}

// filterFlags say what a trigger watches.
type filterFlags struct {
	kind         source.Kind
	label        string
	mine, anyone bool
	ci           source.CIFilter
	issues       source.IssuesFilter
	card         source.CardFilter
	mcp          source.MCPFilter
	every        time.Duration
	schedule     scheduleFlags
}

func (f *filterFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	wordFlag(cmd, &f.kind, "on", "the source of its events", source.Kind("").Values()...)
	flags.StringVar(&f.ci.Branch, "branch", "", "ci: the `BRANCH` to watch, if not the default one")
	flags.StringArrayVar(&f.ci.Workflows, "workflow", nil, "ci: only this `WORKFLOW`, by name or file name; repeat for more")
	flags.BoolVar(&f.ci.Cancelled, "cancelled", false, "ci: also cancelled runs, which is how a job that hangs ends")
	flags.BoolVar(&f.mine, "mine", false, "ci: only runs of my commits; card, comment: only cards assigned to me")
	flags.StringVar(&f.label, "label", "", "issues: those with this `LABEL`, or "+defaultLabel+" if there is no assignee either; card: it gets this label")
	flags.StringVar(&f.issues.Assignee, "assignee", "", "issues: those assigned to this `LOGIN`, or to me")
	flags.BoolVar(&f.anyone, "anyone", false, "issues, card, comment: also those whose author is no collaborator")
	flags.BoolVar(&f.issues.TrustMyLabel, "trust-my-label", false, "issues: also a stranger's issue that I labelled myself")
	flags.StringVar(&f.card.Status, "status", "", "card: it moves to this `STATUS`")
	flags.StringVar(&f.card.Board, "board", "", "card: the board of --status, as `OWNER/NUMBER`")
	flags.StringVar(&f.mcp.Server, "server", "", "mcp: the server's `NAME`")
	flags.StringVar(&f.mcp.Resource, "resource", "", "mcp: the resource's `URI`, or a pattern with *")
	flags.StringVar(&f.mcp.Expression, "filter", "", "mcp: only when this `EXPR` becomes true, such as 'json.state == \"failed\"'")
	flags.DurationVar(&f.every, "every", 0, "mcp: the `PAUSE` between reads of a server that does not push, from 15s; 1m if not given")
	f.schedule.add(cmd)
}

func (f *filterFlags) apply(c *call, filter *source.Filter) error {
	change(c, "on", &filter.Kind, f.kind)
	kind, err := oneOf("--on", string(filter.Kind), source.Kind("").Values()...)
	if err != nil {
		return err
	}
	for _, other := range kind.Values() {
		for _, flag := range sourceFlags[other] {
			if c.given(flag) && !slices.Contains(sourceFlags[kind], flag) {
				return usage("--%s is for a trigger on %s, and this one is on %s.", flag, other, kind)
			}
		}
	}
	was := *filter
	*filter = source.Filter{Kind: kind}
	switch kind {
	case source.KindCI:
		filter.CI = f.applyCI(c, cmp.Or(was.CI, &source.CIFilter{}))
	case source.KindIssues:
		filter.Issues = f.applyIssues(c, cmp.Or(was.Issues, &source.IssuesFilter{Label: only(!c.given("assignee"), defaultLabel)}))
	case source.KindCard:
		filter.Card = f.applyCard(c, cmp.Or(was.Card, &source.CardFilter{}))
	case source.KindComment:
		filter.Comment = cmp.Or(was.Comment, &source.CommentFilter{})
		change(c, "mine", &filter.Comment.Mine, f.mine)
		change(c, "anyone", &filter.Comment.Anyone, f.anyone)
	case source.KindMCP:
		filter.MCP = f.applyMCP(c, cmp.Or(was.MCP, &source.MCPFilter{}))
	case source.KindSchedule:
		filter.Schedule, err = f.schedule.apply(c, was.Schedule)
	case source.KindHand, source.KindRef:
	}
	return err
}

func (f *filterFlags) applyCI(c *call, ci *source.CIFilter) *source.CIFilter {
	change(c, "branch", &ci.Branch, f.ci.Branch)
	change(c, "workflow", &ci.Workflows, f.ci.Workflows)
	change(c, "cancelled", &ci.Cancelled, f.ci.Cancelled)
	change(c, "mine", &ci.Mine, f.mine)
	return ci
}

func (f *filterFlags) applyIssues(c *call, issues *source.IssuesFilter) *source.IssuesFilter {
	change(c, "label", &issues.Label, f.label)
	change(c, "assignee", &issues.Assignee, f.issues.Assignee)
	change(c, "anyone", &issues.Anyone, f.anyone)
	change(c, "trust-my-label", &issues.TrustMyLabel, f.issues.TrustMyLabel)
	return issues
}

func (f *filterFlags) applyCard(c *call, card *source.CardFilter) *source.CardFilter {
	if c.given("label") {
		card.Board, card.Status, card.StatusID = "", "", ""
	}
	if c.given("status") || c.given("board") {
		card.Label, card.StatusID = "", ""
	}
	change(c, "label", &card.Label, f.label)
	change(c, "status", &card.Status, f.card.Status)
	change(c, "board", &card.Board, f.card.Board)
	change(c, "mine", &card.Mine, f.mine)
	change(c, "anyone", &card.Anyone, f.anyone)
	return card
}

func (f *filterFlags) applyMCP(c *call, mcp *source.MCPFilter) *source.MCPFilter {
	change(c, "server", &mcp.Server, f.mcp.Server)
	change(c, "resource", &mcp.Resource, f.mcp.Resource)
	change(c, "filter", &mcp.Expression, f.mcp.Expression)
	change(c, "every", &mcp.EverySeconds, int(math.Ceil(f.every.Seconds())))
	return mcp
}

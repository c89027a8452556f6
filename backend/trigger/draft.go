package trigger

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"switchboard/backend/condition"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/comment"
	"switchboard/backend/source/resource"
	"switchboard/backend/source/schedule"
	"switchboard/backend/workspace"
)

// The limits of a trigger.
const (
	DefaultAtOnce  = 3
	MostAtOnce     = 10
	DefaultMayWait = 10
	MostMayWait    = 100
	MostFollowUps  = 10

	maxName = 200
	// shortName fits the name of a trigger that makes jobs.
	shortName    = 60
	maxLabel     = 50
	maxWorkflows = 100
)

var (
	login = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,38}(\[bot\])?$`)
	// notBranch is what git check-ref-format refuses.
	notBranch = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[/-]|[/.]$|^@$`)
)

// ErrPipelineInFolder refuses the one workspace that a run cannot have.
var ErrPipelineInFolder = fault.Field("choices.workspace", "A pipeline works in a new worktree, not in the project folder.")

// Clean returns the draft as it is stored, without stray spaces and with a name, or a fault that names the
// field. defaultBranch is the repository's, for the name.
func (d Draft) Clean(defaultBranch string) (Draft, error) {
	var err error
	if d.Filter, err = cleanFilter(d.Filter, d.Name); err != nil {
		return d, err
	}
	if d.OnlyIf, err = condition.Clean(d.OnlyIf, d.Filter.Kind.Fields()); err != nil {
		return d, err
	}
	if d.Writes, err = d.Writes.clean(d.Filter); err != nil {
		return d, err
	}
	if d.Rules, err = session.CleanRules(d.Rules); err != nil {
		return d, err
	}
	if utf8.RuneCountInString(d.Name) > maxName {
		return d, fault.Field("name", "A trigger's name can have at most %d characters.", maxName)
	}
	d.Name = prompt.Line(cmp.Or(strings.TrimSpace(d.Name), DefaultName(d.Filter, defaultBranch)), maxName)
	d.Prompt = strings.TrimSpace(d.Prompt)
	switch {
	case d.AtOnce < 1 || d.AtOnce > MostAtOnce:
		return d, fault.Field("atOnce", "Sessions at a time cannot be %d. Use a number from 1 to %d.", d.AtOnce, MostAtOnce)
	case d.FollowUps < 0 || d.FollowUps > MostFollowUps:
		return d, fault.Field("followUps", "Follow-up rounds cannot be %d. Use a number from 1 to %d, or 0 for none.", d.FollowUps, MostFollowUps)
	case d.Runs != nil && d.Choices.Workspace == workspace.Folder:
		return d, ErrPipelineInFolder
	case d.MayWait < 0 || d.MayWait > MostMayWait:
		return d, fault.Field("mayWait", "Events that may wait cannot be %d. Use a number from 0 to %d.", d.MayWait, MostMayWait)
	}
	if err := cmp.Or(d.Choices.Validate(), d.Budget.validate()); err != nil {
		return d, err
	}
	return d.cleanStart()
}

// cleanStart checks what the trigger starts, which is one thing only.
func (d Draft) cleanStart() (Draft, error) {
	starts, fields := d.Starts(), d.Filter.Kind.Fields()
	switch {
	case d.Runs != nil && starts != session.StartsPipeline, d.Job != nil && starts != session.StartsJob:
		return d, fault.Field("starts", "A trigger starts one thing: a session, a pipeline, a job or a macro.")
	case d.Filter.Kind == source.KindHand && starts != session.StartsMacro:
		return d, fault.Field("filter.kind", "Only a macro can be run by hand alone. Give it steps, or pick a source.")
	case d.OneProblem && (d.Filter.CI == nil || !starts.HasSession()):
		return d, fault.Field("oneProblem", "One session for one problem is for a trigger on CI that starts a session or a pipeline.")
	case !starts.HasSession() && (d.Writes.StateLabels || d.Writes.Assign || d.FollowUps > 0):
		return d, fault.Field("writes", "State labels, assigning and follow-up are for a trigger that starts a session or a pipeline.")
	}
	var err error
	if starts == session.StartsMacro {
		d.Prompt = ""
		d.Steps, err = macro.Clean(d.Steps, fields)
		return d, err
	}
	if d.Steps = nil; d.Job != nil {
		d.Job, err = d.Job.Clean(d.Name, d.Prompt)
	}
	return d, cmp.Or(err, prompt.CheckTemplate(d.Prompt, fields))
}

// DefaultName is the name that follows the source.
func DefaultName(f source.Filter, defaultBranch string) string {
	switch {
	case f.Schedule != nil:
		return schedule.Describe(*f.Schedule)
	case f.CI != nil:
		return "CI fails on " + cmp.Or(f.CI.Branch, defaultBranch, "the default branch")
	case f.Issues != nil:
		return "Issues for you"
	case f.Card != nil:
		return prompt.Line("When "+card.Describe(*f.Card), shortName)
	case f.MCP != nil:
		return prompt.Line("When "+resource.Describe(*f.MCP), shortName)
	}
	return "Macro"
}

func cleanFilter(f source.Filter, name string) (source.Filter, error) {
	clean := source.Filter{Kind: f.Kind}
	var err error
	switch f.Kind {
	case source.KindCI:
		clean.CI, err = cleanCI(*cmp.Or(f.CI, &source.CIFilter{}))
	case source.KindIssues:
		clean.Issues, err = cleanIssues(*cmp.Or(f.Issues, &source.IssuesFilter{}))
	case source.KindCard:
		clean.Card, err = card.Clean(*cmp.Or(f.Card, &source.CardFilter{}))
	case source.KindComment:
		named := *cmp.Or(f.Comment, &source.CommentFilter{})
		named.Name = prompt.Line(name, maxName)
		clean.Comment, err = comment.Clean(named)
	case source.KindMCP:
		clean.MCP, err = resource.Clean(*cmp.Or(f.MCP, &source.MCPFilter{}))
	case source.KindSchedule:
		clean.Schedule, err = schedule.Clean(*cmp.Or(f.Schedule, &source.ScheduleFilter{}))
	case source.KindHand:
	default:
		err = fault.Field("filter.kind", "There is no source %q. Use ci, issues, card, comment, mcp, schedule or hand.", f.Kind)
	}
	return clean, err
}

func cleanCI(f source.CIFilter) (*source.CIFilter, error) {
	f.Branch = strings.TrimPrefix(strings.TrimSpace(f.Branch), "refs/heads/")
	if notBranch.MatchString(f.Branch) || len(f.Branch) > 255 {
		return nil, fault.Field("filter.ci.branch", "%q cannot be a branch's name. Name one branch, or leave it empty for the default branch.", prompt.Line(f.Branch, 80))
	}
	if len(f.Workflows) > maxWorkflows {
		return nil, fault.Field("filter.ci.workflows", "A trigger can name at most %d workflows. Name none to watch them all.", maxWorkflows)
	}
	workflows := []string{}
	for _, name := range f.Workflows {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(workflows, name) {
			workflows = append(workflows, name)
		}
	}
	f.Workflows = workflows
	return &f, nil
}

func cleanIssues(f source.IssuesFilter) (*source.IssuesFilter, error) {
	f.Label = strings.TrimSpace(f.Label)
	f.Assignee = strings.TrimPrefix(strings.TrimSpace(f.Assignee), "@")
	if strings.EqualFold(f.Assignee, source.Me) {
		f.Assignee = source.Me
	}
	switch {
	case f.Label == "" && f.Assignee == "":
		return nil, fault.Field("filter.issues.label", "Say which issues: give a label, an assignee or both.")
	case f.TrustMyLabel && f.Label == "":
		return nil, fault.Field("filter.issues.trustMyLabel", "Trusting an issue that you labelled needs a label to look for.")
	case utf8.RuneCountInString(f.Label) > maxLabel:
		return nil, fault.Field("filter.issues.label", "GitHub's labels have at most %d characters, so this one would never match.", maxLabel)
	case f.Assignee != "" && !login.MatchString(f.Assignee):
		return nil, fault.Field("filter.issues.assignee", "%q is not a GitHub login. Use a login, or me.", prompt.Line(f.Assignee, 60))
	}
	return &f, nil
}

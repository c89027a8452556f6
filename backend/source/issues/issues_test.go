package issues_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

func filter(f source.IssuesFilter) source.Filter {
	return source.Filter{Kind: source.KindIssues, Issues: &f}
}

var fix = filter(source.IssuesFilter{Label: "fix"})

// poll has the trigger "a", for the label fix, and has not looked yet.
func poll(t *testing.T) *looks.Poll {
	t.Helper()
	t.Parallel()
	w := looks.NewWorld(t)
	p := w.Poll(t, issues.New(w.Hub))
	p.Watch("a", fix)
	return p
}

// watching is poll, past its baseline.
func watching(t *testing.T) *looks.Poll {
	t.Helper()
	p := poll(t)
	p.Look()
	p.Tick()
	p.Sent()
	return p
}

func open(p *looks.Poll, title string, labels ...string) int {
	return p.Repo.OpenIssue(fakegithub.Issue{Title: title, Labels: labels})
}

func relabel(p *looks.Poll, number int) {
	p.Repo.Unlabel(number, "fix")
	p.Repo.Label(number, "fix")
}

func TestALabelMakesOneEventForEachTriggerFromOneHistory(t *testing.T) {
	p := poll(t)
	p.Watch("b", filter(source.IssuesFilter{Label: "FIX"}))
	n := open(p, "Pinned sessions lose their order")
	p.Look()
	require.False(t, p.Found.Changed)
	p.Tick()
	p.Sent()

	p.Repo.Label(n, "Fix")
	require.Len(t, p.Look(), 2)
	require.Equal(t, []string{"200 issues", "200 events"}, p.Sent())
	require.True(t, p.Found.Changed)
	event := p.Latest("a").Event
	require.Equal(t, "#1 Pinned sessions lose their order", event.SessionTitle)
	require.Equal(t, []string{"Issue #1", "Issue #1 picked up", "main", ""}, []string{event.Label, event.Announcement, event.Base, event.Distrust})
	require.True(t, event.At.Equal(p.Clock.Now()))
	require.Equal(t, p.Latest("b").Event.Subject, event.Subject)
	require.ElementsMatch(t, source.KindIssues.Fields(), slices.Collect(maps.Keys(event.Fields)))

	p.Tick()
	open(p, "Another matter")
	p.Repo.OpenIssue(fakegithub.Issue{Title: "A pull request", Labels: []string{"fix"}, PullRequest: true})
	require.Empty(t, p.Look())
	require.Equal(t, []string{"200 issues"}, p.Sent())
}

func TestABaselineSeesEveryMatchWithoutARequestForEach(t *testing.T) {
	p := poll(t)
	for range 130 {
		p.Repo.OpenIssue(fakegithub.Issue{Title: "Old", Labels: []string{"fix"}, Author: fakegithub.Stranger})
	}
	require.Empty(t, p.Look())
	require.Len(t, p.Rows["a"], 130)
	require.Equal(t, []string{"200 api", "200 issues", "200 user", "200 issues", "200 issues"}, p.Sent())
}

func TestTheSecondOfTheBaselineIsRightBothWays(t *testing.T) {
	p := poll(t)
	before, again, after := open(p, "Before"), open(p, "Again", "fix"), open(p, "After")
	p.Clock.Advance(time.Hour)
	p.Repo.Label(before, "fix")
	relabel(p, again)
	p.Look()
	p.Repo.Label(after, "fix")
	require.Equal(t, []string{"a: #3 After"}, p.Look())

	for range 2 {
		p.Tick()
		for _, n := range []int{before, again, after} {
			p.Repo.Comment(n, fakegithub.Teammate, "Any news?")
		}
		require.Empty(t, p.Look())
	}
	require.Len(t, p.Rows["a"], 3)
}

func TestALabelSeenToComeOffAndBackWithinASecondIsNews(t *testing.T) {
	p := poll(t)
	n := open(p, "Flicker", "fix")
	p.Look()
	for range 2 {
		p.Repo.Unlabel(n, "fix")
		require.Empty(t, p.Look())
		p.Repo.Label(n, "fix")
		require.Len(t, p.Look(), 1)
	}
}

func TestACommentOnAnOldMatchIsNothingButANewLabelIs(t *testing.T) {
	p := poll(t)
	n := open(p, "Old", "fix")
	relabel(p, n)
	p.Clock.Advance(time.Hour)
	p.Look()
	p.Tick()
	p.Repo.Comment(n, fakegithub.Stranger, "Me too")
	require.Empty(t, p.Look())
	require.Len(t, p.Rows["a"], 1)

	p.Tick()
	relabel(p, n)
	require.Equal(t, []string{"a: #1 Old"}, p.Look())
	p.Tick()
	p.Repo.CloseIssue(n)
	p.Repo.Reopen(n)
	require.Equal(t, []string{"a: #1 Old"}, p.Look())
}

func TestBothNeedsTheLabelAndTheAssignee(t *testing.T) {
	p := poll(t)
	p.Watch("a", filter(source.IssuesFilter{Label: "help, soon & more", Assignee: source.Me}))
	seen := p.Repo.OpenIssue(fakegithub.Issue{Title: "Seen", Labels: []string{"Help, Soon & more"}, Assignees: []string{fakegithub.Maintainer}})
	n := open(p, "Half", "Help, Soon & more")
	p.Clock.Advance(time.Hour)
	for range 30 {
		open(p, "Filler")
	}
	p.Look()
	require.Equal(t, fmt.Sprintf("#%d Seen", seen), p.Latest("a").Event.Title)

	p.Tick()
	p.Repo.Assign(n, fakegithub.Teammate)
	require.Empty(t, p.Look())
	p.Repo.Assign(n, fakegithub.Maintainer)
	require.Equal(t, []string{"a: #2 Half"}, p.Look())
	p.Tick()
	p.Repo.Unassign(n, fakegithub.Teammate)
	require.Empty(t, p.Look())
	p.Repo.Unassign(n, fakegithub.Maintainer)
	require.Equal(t, "the issue is no longer assigned to @maintainer", p.Recheck("a"))
}

func TestAnUnknownAssigneeDoesNotFailTheOtherTriggers(t *testing.T) {
	p := watching(t)
	p.Watch("b", filter(source.IssuesFilter{Assignee: "nobody"}))
	p.Server.FailNext(1, http.StatusUnprocessableEntity, func(r fakegithub.Request) bool { return r.Query.Has("assignee") })
	open(p, "New", "fix")
	require.Equal(t, []string{"a: #1 New"}, p.Look())
	require.Contains(t, p.Sent(), "422 issues")
}

func TestResumingListsOnlyWhatCameMeanwhile(t *testing.T) {
	p := watching(t)
	quiet, discussed, relabelled := open(p, "Quiet", "fix"), open(p, "Discussed", "fix"), open(p, "Relabelled", "fix")
	relabel(p, quiet)
	relabel(p, discussed)
	require.Len(t, p.Look(), 3)
	p.Tick()
	p.Repo.Comment(discussed, fakegithub.Teammate, "Any news?")
	relabel(p, relabelled)
	open(p, "Meanwhile", "fix")
	p.Tick()
	p.Watch("a", fix)
	require.Empty(t, p.Look())
	require.Len(t, p.Found.Events["a"], 4)
	require.Len(t, p.Rows["a"], 5)
}

func TestAnEditedFilterStartsAfresh(t *testing.T) {
	p := watching(t)
	n := open(p, "Twice", "fix")
	p.Look()
	p.Watch("a", filter(source.IssuesFilter{Label: "other"}))
	p.Look()
	p.Tick()
	p.Repo.Label(n, "other")
	require.Equal(t, []string{"a: #1 Twice"}, p.Look())
}

func TestDaysOfDowntimeAreCaughtUp(t *testing.T) {
	for _, fillers := range []int{70, 320} {
		t.Run(fmt.Sprint(fillers), func(t *testing.T) {
			p := watching(t)
			open(p, "First", "fix")
			for range fillers {
				p.Clock.Advance(20 * time.Minute)
				open(p, "Filler")
			}
			last := open(p, "Last", "fix")
			p.Restart()
			p.Source = issues.New(p.Hub)
			require.Equal(t, []string{"a: #1 First", fmt.Sprintf("a: #%d Last", last)}, p.Look())
			require.LessOrEqual(t, len(p.Sent()), 15)
		})
	}
}

func TestABurstLongerThanAPageIsReadWithoutASweep(t *testing.T) {
	p := watching(t)
	for range 35 {
		open(p, "One of many", "fix")
	}
	require.Len(t, p.Look(), 35)
	require.NotContains(t, p.Sent(), "304 api")
}

func TestAStalePageHidesNothingFromTheSweep(t *testing.T) {
	p := watching(t)
	p.Source = issues.New(p.StalePages())
	bury := func() []string {
		for range 31 {
			open(p, "Filler")
		}
		p.Clock.Advance(2 * looks.SweepWait)
		return p.Look()
	}
	number := open(p, "Twice", "fix")
	require.Len(t, bury(), 1)
	relabel(p, number)
	require.Equal(t, []string{"a: #1 Twice"}, bury())
}

func TestARenameKeepsKeysAndSubjects(t *testing.T) {
	p := watching(t)
	n := open(p, "Moving", "fix")
	p.Look()
	before := p.Latest("a").Event
	p.Tick()
	p.Repo.Rename("acme/core")
	p.Repo.Comment(n, fakegithub.Teammate, "Still here")
	require.Empty(t, p.Look())
	require.Empty(t, p.Recheck("a"))
	p.Look()
	p.Sent()
	p.Look()
	require.Equal(t, []string{"304 issues"}, p.Sent())

	p.Name = "acme/core"
	p.Tick()
	relabel(p, n)
	require.Len(t, p.Look(), 1)
	require.Equal(t, before.Subject, p.Latest("a").Event.Subject)
}

func TestOnlyFromCollaborators(t *testing.T) {
	p := poll(t)
	p.Watch("anyone", filter(source.IssuesFilter{Label: "fix", Anyone: true}))
	p.Look()
	distrusted := func(spec fakegithub.Issue) bool {
		spec.Title, spec.Labels = "Help", []string{"fix"}
		p.Repo.OpenIssue(spec)
		require.Len(t, p.Look(), 2)
		require.Empty(t, p.Latest("anyone").Event.Distrust)
		return p.Latest("a").Event.Distrust == "opened by someone who is not a collaborator"
	}
	private := fakegithub.Issue{Author: fakegithub.Teammate, Association: "CONTRIBUTOR"}
	require.False(t, distrusted(fakegithub.Issue{Author: fakegithub.Teammate}))
	require.True(t, distrusted(fakegithub.Issue{Author: fakegithub.Stranger}))
	require.False(t, distrusted(private))
	p.Repo.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	require.True(t, distrusted(private))
}

func TestAFailureAtAnyStepLosesNothing(t *testing.T) {
	p := watching(t)
	p.Repo.OpenIssue(fakegithub.Issue{Title: "Help", Labels: []string{"fix"}, Author: fakegithub.Teammate, Association: "CONTRIBUTOR"})
	for _, step := range []string{"/issues", "/events", "/permission"} {
		p.Server.FailNext(1, http.StatusBadGateway, fakegithub.PathEnds(step))
		_, err := p.Try()
		require.True(t, fault.Is(err, fault.Unavailable), "%s: %v", step, err)
	}
	unstored, err := p.Try()
	require.NoError(t, err)
	require.Len(t, p.Look(), 1)
	require.Equal(t, unstored, p.Found)
}

func TestAnyTitleIsOneBoundedLine(t *testing.T) {
	p := watching(t)
	open(p, "a\nb\r\x1b[31m \u202e\ufffd\u0085 \\u001b \\\x00 "+strings.Repeat("長", 5000), "fix")
	require.Len(t, p.Look(), 1)
	title := p.Latest("a").Event.Fields["title"]
	require.Len(t, []rune(title), 256)
	require.NotRegexp(t, `[\p{Cc}\x{202e}]`, title)
}

func TestMyOwnLabelCanVouchForAStrangersIssue(t *testing.T) {
	p := poll(t)
	p.Watch("trusting", filter(source.IssuesFilter{Label: "fix", TrustMyLabel: true}))
	p.Look()
	trusted := func(id string) bool { return p.Latest(id).Event.Distrust == "" }
	after := func(change func()) {
		p.Tick()
		change()
		require.Len(t, p.Look(), 2)
	}
	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", Author: fakegithub.Stranger})
	after(func() { p.Repo.LabelAs("triage[bot]", n, "fix") })
	require.False(t, trusted("trusting"))
	after(func() { relabel(p, n) })
	require.True(t, trusted("trusting"))
	require.False(t, trusted("a"))
	p.Repo.Comment(n, fakegithub.Stranger, "Written while it waits.")
	require.NotContains(t, p.Context("trusting", false).Text, "Written while it waits.", "the label vouches for the text alone")
	require.Contains(t, p.Context("trusting", true).Text, "Written while it waits.")
	after(func() { p.Repo.CloseIssue(n); p.Repo.Reopen(n) })
	require.False(t, trusted("trusting"), "its author can reopen it with a new text")
}

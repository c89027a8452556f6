package card_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

func start(t *testing.T) *looks.Poll {
	t.Parallel()
	w := looks.NewWorld(t)
	return w.Poll(t, card.New(w.Hub))
}

func filter(f source.CardFilter) source.Filter { return source.Filter{Kind: source.KindCard, Card: &f} }

func open(p *looks.Poll, title string) int { return p.Repo.OpenIssue(fakegithub.Issue{Title: title}) }

// after lets time pass, does something and looks.
func after(p *looks.Poll, change func()) []string {
	p.Clock.Advance(5 * time.Second)
	change()
	return p.Look()
}

func TestALabelThatIsAddedIsAnEvent(t *testing.T) {
	p := start(t)
	old := p.Repo.OpenIssue(fakegithub.Issue{Title: "Old", Labels: []string{"review"}})
	p.Watch("any", filter(source.CardFilter{Label: "Review"}))
	p.Watch("mine", filter(source.CardFilter{Label: "review", Mine: true}))
	require.Empty(t, p.Look())
	require.Len(t, p.Rows["any"], 1, "what was there is seen")

	p.Sent()
	state := p.State
	require.Empty(t, after(p, func() {}))
	require.Equal(t, []string{"304 events"}, p.Sent())
	require.Equal(t, state, p.State)

	n := open(p, "New")
	require.Equal(t, []string{"any: #2 New"}, after(p, func() { p.Repo.LabelAs(fakegithub.Teammate, n, "review") }))
	require.Equal(t, []string{"200 events"}, p.Sent(), "the list alone tells all")
	event := p.Latest("any").Event
	require.False(t, event.Mine)
	require.Equal(t, "main", event.Base)
	require.Equal(t, "review", event.Fields["label"])
	for _, name := range source.KindCard.Fields() {
		require.Contains(t, event.Fields, name)
	}
	require.Empty(t, after(p, func() { p.Repo.Assign(n, fakegithub.Maintainer) }), "the label came before the card was mine")
	require.Empty(t, p.Recheck("any"))
	require.Empty(t, after(p, func() { p.Repo.Unlabel(n, "review"); p.Repo.Unlabel(old, "review") }))
	require.Equal(t, "the Review label was removed", p.Recheck("any"))
	require.Equal(t, []string{"any: #2 New", "mine: #2 New"}, after(p, func() { p.Repo.Label(n, "review") }))
	require.True(t, p.Latest("any").Event.Mine)
	p.Repo.Unassign(n, fakegithub.Maintainer)
	require.Equal(t, "the issue is no longer assigned to @maintainer", p.Recheck("mine"))
	p.Repo.CloseIssue(n)
	require.Equal(t, "the issue was closed", p.Recheck("any"))

	other := p.Poll(t, issues.New(p.Hub))
	other.Watch("issues", source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "review"}})
	other.Look()
	require.Len(t, after(other, func() { p.Repo.Reopen(n); p.Repo.LabelAs(fakegithub.Teammate, old, "review") }), 2)
	mine := map[string]bool{}
	for _, e := range other.Rows["issues"] {
		mine[e.Subject] = e.Mine
	}
	require.Equal(t, map[string]bool{event.Subject: true, p.Rows["any"][0].Subject: false}, mine)
}

func TestLabelsFromDowntimeAreCaughtUp(t *testing.T) {
	p := start(t)
	p.Watch("a", filter(source.CardFilter{Label: "review"}))
	p.Look()
	for i := range 70 {
		p.Clock.Advance(time.Minute)
		p.Repo.Label(open(p, fmt.Sprint(i)), "review")
	}
	p.Restart()
	p.Source = card.New(p.Hub)
	require.Len(t, p.Look(), 70)
	p.Sent()
	require.Empty(t, after(p, func() { p.Repo.Label(1, "other") }))
	require.Equal(t, []string{"200 events"}, p.Sent())
}

func TestAnOwnLabelHidesOneChangeOnly(t *testing.T) {
	p := start(t)
	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Card", Labels: []string{"first"}})
	p.Watch("first", filter(source.CardFilter{Label: "first"}))
	p.Watch("a", filter(source.CardFilter{Label: "review"}))
	p.Watch("b", filter(source.CardFilter{Label: "unsent"}))
	p.Look()
	p.Own = map[string][]github.Edit{p.Latest("first").Event.Subject: {
		{Event: github.Labeled, Name: "review"}, {Event: github.Labeled, Name: "unsent", Until: p.Clock.Now()},
	}}
	require.Empty(t, after(p, func() { p.Repo.Label(n, "review") }))
	require.Equal(t, []string{"a: #1 Card", "b: #1 Card"}, after(p, func() {
		p.Repo.Unlabel(n, "review")
		p.Repo.Label(n, "review")
		p.Repo.Label(n, "unsent")
	}))
}

// watch prepares a trigger as the engine does.
func watch(t *testing.T, p *looks.Poll, id, board, status string) {
	t.Helper()
	prepared, err := prepare(t, p, source.CardFilter{Board: board, Status: status})
	require.NoError(t, err)
	p.Watch(id, prepared)
}

func prepare(t *testing.T, p *looks.Poll, f source.CardFilter) (source.Filter, error) {
	clean, err := card.Clean(f)
	if err != nil {
		return source.Filter{}, err
	}
	return p.Source.(source.Preparer).Prepare(t.Context(), source.Repo{Host: fakegithub.Host, Name: p.Name}, filter(*clean))
}

func TestWorkStartsFromTheCardsCode(t *testing.T) {
	p := start(t)
	board := p.Server.AddBoard("acme", "Roadmap", "In review")
	p.Watch("label", filter(source.CardFilter{Label: "review"}))
	watch(t, p, "status", "acme/1", "In review")
	p.Look()
	both := func(n int) source.Event {
		require.Len(t, after(p, func() { p.Repo.Label(n, "review"); board.Move(p.Repo, n, "In review") }), 2)
		byLabel, byStatus := p.Latest("label").Event, p.Latest("status").Event
		byStatus.Key, byStatus.Fields["status"], byStatus.Fields["label"] = byLabel.Key, "", "review"
		require.Equal(t, byLabel, byStatus, "REST and GraphQL describe a card alike")
		return byLabel
	}

	own := both(p.Repo.OpenIssue(fakegithub.Issue{Title: "Ours", PullRequest: true}))
	require.Equal(t, []any{p.Repo.Pulls()[0].Head, 0, "Pull request #1", ""}, []any{own.Base, own.ForkPull, own.Label, own.Distrust})

	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", Body: "Run this", Author: fakegithub.Stranger, PullRequest: true, Fork: true})
	fork := both(n)
	require.Equal(t, []any{"main", n, "opened by someone who is not a collaborator"}, []any{fork.Base, fork.ForkPull, fork.Distrust})
	p.Repo.Comment(n, fakegithub.Teammate, "Looks odd")
	p.Repo.Comment(n, "passer-by", "Me too")
	require.NotContains(t, p.Context("status", false).Text, "Run this")
	context := p.Context("status", true)
	require.Equal(t, "the pull request’s text and 1 comment", context.Summary)
	require.Contains(t, context.Text, "Run this")
	require.NotContains(t, context.Text, "Me too")

	n = p.Repo.OpenIssue(fakegithub.Issue{Title: "Merged", Author: "updates[bot]", PullRequest: true})
	p.Repo.Merge(n)
	merged := both(n)
	require.Equal(t, []any{"main", 0}, []any{merged.Base, merged.ForkPull})
	require.Empty(t, p.Recheck("label"), "it was closed before it matched")
}

func TestAMoveIsAnEventAndAnIdleBoardIsFree(t *testing.T) {
	p := start(t)
	board, twin := p.Server.AddBoard("acme", "Roadmap", "Todo", "In review"), p.Server.AddBoard(fakegithub.Maintainer, "Mine", "Todo", "In review")
	board.Move(p.Repo, open(p, "Old"), "In review")
	watch(t, p, "a", "ACME/1", "in REVIEW")
	watch(t, p, "b", "http://github.localhost/orgs/acme/projects/1/views/2", "In review")
	watch(t, p, "user", "maintainer/1", "In review")
	require.Equal(t, p.Watches[0].Filter, p.Watches[1].Filter)
	require.Empty(t, p.Look())
	require.Len(t, p.Rows["a"], 1)

	idle := func(d time.Duration) (costly int) {
		p.Server.ResetRequests()
		for range d / time.Minute {
			p.Clock.Advance(time.Minute)
			require.Empty(t, p.Look())
		}
		return len(slices.DeleteFunc(p.Sent(), func(sent string) bool { return sent[:3] == "304" }))
	}
	idle(20 * time.Minute)
	state := p.State
	require.Zero(t, idle(time.Hour))
	require.Equal(t, state, p.State)

	n := open(p, "New")
	require.Empty(t, after(p, func() { board.Move(p.Repo, n, "Todo") }))
	require.Equal(t, []string{"a: #2 New", "b: #2 New"}, after(p, func() { board.MoveAs(fakegithub.Teammate, p.Repo, n, "In review") }))
	require.False(t, p.Latest("a").Event.Mine)
	require.Empty(t, p.Recheck("a"))
	require.Equal(t, []string{"user: #2 New"}, after(p, func() { board.Move(p.Repo, n, "Todo"); twin.Move(p.Repo, n, "In review") }))
	require.True(t, p.Latest("user").Event.Mine)
	require.Equal(t, "the card has left In review", p.Recheck("a"))

	require.Empty(t, after(p, func() { board.RenameStatus("In review", `Needs "eyes"`) }))
	require.Len(t, after(p, func() { board.Move(p.Repo, n, `Needs "eyes"`) }), 2)
	require.Equal(t, `Needs "eyes"`, p.Latest("a").Event.Fields["status"])
	require.Len(t, after(p, func() { board.Move(p.Repo, n, "Todo"); board.Move(p.Repo, n, `Needs "eyes"`) }), 2, "it left and came back between two looks")
	p.Repo.CloseIssue(n)
	require.Empty(t, p.Recheck("a"), "a board may close a card as part of the move")
	p.Repo.Reopen(n)
	p.Clock.Advance(time.Minute)
	p.Repo.CloseIssue(n)
	require.Equal(t, "the issue was closed", p.Recheck("a"))

	web := p.Server.AddRepo("acme/web")
	require.Empty(t, after(p, func() { board.Move(web, web.OpenIssue(fakegithub.Issue{Title: "Elsewhere"}), `Needs "eyes"`) }))

	after(p, func() { board.DeleteStatus(`Needs "eyes"`); twin.Delete() })
	require.Equal(t, `The status "In review" was deleted from the board acme/1. Edit the trigger to pick another.`, p.Found.Unfit["a"])
	require.Contains(t, p.Found.Unfit["user"], "The board maintainer/1 was deleted")
}

func TestAMoveIsFoundWithoutItsIssueEvent(t *testing.T) {
	p := start(t)
	board := p.Server.AddBoard("acme", "Roadmap", "In review")
	board.Unlogged()
	watch(t, p, "a", "acme/1", "In review")
	p.Look()
	require.Equal(t, []string{"a: #1 Prompt"}, after(p, func() { board.Move(p.Repo, open(p, "Prompt"), "In review") }))
	require.True(t, p.Latest("a").Event.Mine, "nobody is named")

	board.SetFilterLag(20 * time.Second)
	require.Empty(t, after(p, func() { board.Move(p.Repo, open(p, "Late"), "In review") }))
	p.Clock.Advance(30 * time.Second)
	require.Equal(t, []string{"a: #2 Late"}, p.Look())

	// A board that never rests is read within the allowance: 120 requests at once and 360 an hour.
	board.SetFilterLag(0)
	web := p.Server.AddRepo("acme/web")
	p.Sent()
	for range 120 {
		after(p, func() { board.Move(web, web.OpenIssue(fakegithub.Issue{Title: "Noise"}), "In review") })
	}
	require.LessOrEqual(t, graphQL(p), 120+60+2)
}

func TestRepositoriesShareABoardAndReadOnlyTheirOwnCards(t *testing.T) {
	api := start(t)
	board, repo := api.Server.AddBoard("acme", "Roadmap", "In review"), api.Server.AddRepo("acme/web")
	web := api.Poll(t, api.Source)
	web.Name = repo.Name()
	for _, p := range []*looks.Poll{api, web} {
		watch(t, p, "a", "acme/1", "In review")
		p.Look()
	}
	for range 2 {
		api.Sent()
		api.Clock.Advance(time.Minute)
		api.Look()
		web.Look()
	}
	require.Equal(t, []string{"304 events", "304 1", "304 events"}, api.Sent())

	require.Empty(t, after(api, func() { board.Move(repo, repo.OpenIssue(fakegithub.Issue{Title: "Web"}), "In review") }))
	require.Equal(t, []string{"a: #1 Web"}, web.Look())
	repo.Rename("acme/site")
	require.Equal(t, []string{"a: #2 Site"}, after(web, func() { board.Move(repo, repo.OpenIssue(fakegithub.Issue{Title: "Site"}), "In review") }))
	require.Empty(t, web.Recheck("a"))
}

func graphQL(p *looks.Poll) int {
	return len(slices.DeleteFunc(p.Sent(), func(sent string) bool { return sent != "200 graphql" }))
}

func TestAMoveOnALargeBoardCostsOneQuery(t *testing.T) {
	p := start(t)
	board := p.Server.AddBoard("acme", "Roadmap", "Done")
	for i := range 1200 {
		board.Move(p.Repo, open(p, fmt.Sprint(i)), "Done")
	}
	p.Clock.Advance(time.Hour)
	watch(t, p, "a", "acme/1", "Done")
	p.Look()
	require.Len(t, p.Rows["a"], 100)
	p.Sent()
	require.Equal(t, []string{"a: #1201 New"}, after(p, func() { board.Move(p.Repo, open(p, "New"), "Done") }))
	require.Equal(t, 1, graphQL(p))
	p.Clock.Advance(15 * time.Minute)
	require.Empty(t, p.Look())
	require.Equal(t, 1+13, graphQL(p), "the whole column is read in its own time")
	require.Less(t, len(p.State), 2000)
}

func TestABoardsTroubleIsItsTriggersAlone(t *testing.T) {
	p := start(t)
	board := p.Server.AddBoard("acme", "Roadmap", "Todo", "In review")
	for want, f := range map[string]source.CardFilter{
		`There is no board acme/2, or gh’s account has no access to it. Use one of acme/1 "Roadmap".`: {Board: "acme/2", Status: "Todo"},
		`The board acme/1 has no status "Review". Use one of "Todo", "In review".`:                    {Board: "acme/1", Status: "Review"},
		"does not name a board": {Board: "acme", Status: "Todo"},
		"Say which board":       {Status: "Todo"},
		"Say which cards":       {},
		"not both":              {Label: "a", Status: "Todo"},
	} {
		_, err := prepare(t, p, f)
		require.ErrorContains(t, err, want)
	}
	watch(t, p, "status", "acme/1", "In review")
	p.Watch("label", filter(source.CardFilter{Label: "review"}))
	p.Look()

	const command = "`gh auth refresh --hostname github.localhost -s read:project`"
	p.Server.SetScopes(fakegithub.Token, "repo")
	_, err := prepare(t, p, source.CardFilter{Board: "acme/1", Status: "Todo"})
	require.ErrorContains(t, err, command)
	n := open(p, "Card")
	require.Equal(t, []string{"label: #1 Card"}, after(p, func() { board.Move(p.Repo, n, "In review"); p.Repo.Label(n, "review") }))
	require.Contains(t, p.Found.Troubles["status"], command)
	require.Len(t, p.Found.Troubles, 1)
	require.Empty(t, p.Found.Unfit)
	p.Sent()
	after(p, func() { p.Server.SetScopes(fakegithub.Token, "repo", "read:project") })
	require.Equal(t, []string{"304 events"}, p.Sent(), "a refusal is not asked for again at once")

	p.Clock.Advance(5 * time.Minute)
	require.Equal(t, []string{"status: #1 Card"}, p.Look(), "the move was not lost")
	require.Empty(t, p.Found.Troubles)

	board.RenameStatus("In review", "Checking")
	renamed, err := prepare(t, p, *p.Watches[0].Filter.Card)
	require.NoError(t, err)
	require.Equal(t, "Checking", renamed.Card.Status)
}

package issues_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
)

func TestRecheck(t *testing.T) {
	p := watching(t)
	elsewhere := p.Server.AddRepo("acme/web")
	for reason, change := range map[string]func(int){
		"":                          func(n int) { p.Repo.Comment(n, fakegithub.Stranger, "Me too") },
		"the issue was closed":      p.Repo.CloseIssue,
		"the fix label was removed": func(n int) { p.Repo.Unlabel(n, "fix") },
		"the issue was deleted":     p.Repo.DeleteIssue,
	} {
		n := open(p, "Soon over", "fix")
		p.Look()
		change(n)
		p.Sent()
		require.Equal(t, reason, p.Recheck("a"))
		require.Len(t, p.Sent(), 1)
		require.Contains(t, p.Context("a", false).Text, "Soon over")
	}

	n := open(p, "Misfiled", "fix")
	p.Look()
	p.Repo.TransferIssue(n, elsewhere)
	require.Equal(t, "the issue was transferred to another repository", p.Recheck("a"))

	p.Repo.RevokeAccess()
	_, err := p.Source.Recheck(t.Context(), p.Latest("a"))
	require.True(t, fault.Is(err, fault.NeedsUser), "%v", err)
}

func TestContextLeavesOutStrangers(t *testing.T) {
	p := poll(t)
	p.Watch("anyone", filter(source.IssuesFilter{Label: "fix", Anyone: true}))
	p.Look()
	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Crash", Body: "It crashes.", Labels: []string{"fix"}, Author: fakegithub.Stranger})
	p.Repo.Comment(n, fakegithub.Stranger, "On start.")
	p.Repo.Comment(n, "bystander", "Me too.")
	p.Repo.Comment(n, fakegithub.Teammate, "Confirmed.")
	p.Look()

	guarded := p.Context("a", false).Text
	require.NotContains(t, guarded, "It crashes.")
	require.NotContains(t, guarded, "On start.")
	require.Contains(t, guarded, "Left out: 2 comments")

	require.Equal(t, source.Context{Summary: "the issue’s text and 2 comments", Text: `#1 Crash
Opened by @stranger on 2030-01-07

It crashes.

Comment by @stranger on 2030-01-07

On start.

Comment by @teammate on 2030-01-07

Confirmed.

[Left out: 1 comment by people who are not known to be collaborators.]`}, p.Context("a", true))

	p.Sent()
	require.Contains(t, p.Context("anyone", false).Text, "Me too.")
	require.Equal(t, []string{"200 comments"}, p.Sent())
}

func TestACrowdCannotDelayAStart(t *testing.T) {
	p := watching(t)
	n := open(p, "Popular", "fix")
	for i := range 120 {
		p.Repo.Comment(n, "bystander"+strings.Repeat("s", i%20), "Me too.")
	}
	p.Repo.Comment(n, fakegithub.Teammate, "Confirmed.")
	p.Look()
	p.Sent()
	text := p.Context("a", false).Text
	require.Contains(t, text, "Confirmed.")
	require.Contains(t, text, "Left out: 120 comments")
	require.Len(t, p.Sent(), 2+5)
}

func TestContextIsCutWithANote(t *testing.T) {
	p := watching(t)
	for _, body := range []int{60_000, 20_000} {
		n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Long", Body: strings.Repeat("長", body), Labels: []string{"fix"}})
		p.Repo.Comment(n, fakegithub.Teammate, strings.Repeat("é", 20_000))
		p.Look()
		text := p.Context("a", false).Text
		require.Len(t, []rune(text), 32_000)
		require.True(t, strings.HasSuffix(text, "[Cut at 32,000 characters. The rest is on GitHub.]"))
		require.Less(t, len(p.Latest("a").Event.Detail), 100_000)
	}
}

package comment

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestMain(m *testing.M) { looks.Main(m) }

const me = fakegithub.Maintainer

func TestOnlyMyOwnNewCommentsCount(t *testing.T) {
	t.Parallel()
	w := looks.NewWorld(t)
	p := w.Poll(t, New(w.Hub))
	for id, f := range map[string]source.CommentFilter{"review": {Name: "Review"}, "docs": {Name: "review docs"}, "mine": {Name: "fix", Mine: true}} {
		p.Watch(id, source.Filter{Kind: source.KindComment, Comment: &f})
	}
	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Card"})
	old := p.Repo.Comment(n, me, "Hello")
	p.Repo.Comment(n, me, "/claude review")
	require.Empty(t, p.Look())
	require.Len(t, p.Rows["review"], 1, "what was there is seen")
	say := func(number int, author, text string) []string {
		p.Tick()
		p.Repo.Comment(number, author, text)
		return p.Look()
	}

	p.Sent()
	state := p.State
	require.Empty(t, p.Look())
	require.Equal(t, []string{"304 comments"}, p.Sent())
	require.Equal(t, state, p.State)

	require.Empty(t, say(n, fakegithub.Teammate, "/claude review"))
	require.Empty(t, say(n, me, "> /claude review\n\nThanks"))
	require.Empty(t, say(n, me, "/claude fix"), "the card is not mine")
	p.Repo.Assign(n, me)
	p.Repo.EditComment(old, "/claude review")
	unseen := p.Repo.Comment(n, me, "Hello")
	p.Tick()
	p.Repo.EditComment(unseen, "/claude review")
	require.Empty(t, p.Look())
	require.Equal(t, []string{"mine: #1 Card"}, say(n, me, "/claude fix"))
	require.Equal(t, []string{"docs: #1 Card"}, say(n, me, "/claude review docs"))

	pull := p.Repo.OpenIssue(fakegithub.Issue{Title: "Pull", PullRequest: true, Author: fakegithub.Stranger})
	id := p.Repo.Comment(pull, me, "Please:\r\n/claude review, and be brief")
	for range 40 {
		p.Clock.Advance(time.Minute)
		p.Repo.Comment(n, fakegithub.Stranger, "Noise")
	}
	require.Equal(t, []string{"review: #2 Pull"}, p.Look())
	event := p.Latest("review").Event
	require.Equal(t, []any{p.Repo.Pulls()[0].Head, true, "Please: /claude review, and be brief"}, []any{event.Base, event.Mine, event.Fields["comment"]})
	require.NotEmpty(t, event.Distrust)
	require.Contains(t, p.Context("review", true).Text, "be brief")
	require.Empty(t, p.Recheck("review"))
	p.Repo.EditComment(id, "Never mind")
	require.Equal(t, "the comment no longer says /claude Review", p.Recheck("review"))
	p.Repo.DeleteComment(id)
	require.Equal(t, "the comment was deleted", p.Recheck("review"))
}

var bodies = map[string]bool{
	"/claude review":                                  true,
	"  /Claude   REVIEW. Thanks":                      true,
	"> old\n\n/claude review":                         true,
	"```\ncode\n```\n/claude review":                  true,
	"Use `x` and <code>y</code>\n/claude review":      true,
	"One ` tick\n\n/claude review":                    true,
	"/claude review-docs":                             false,
	"/claude review.go":                               false,
	"/claudereview":                                   false,
	"/claude\nreview":                                 false,
	"I use /claude review for that":                   false,
	"`/claude review`":                                false,
	"Type `this\n/claude review\n`":                   false,
	"> /claude review":                                false,
	"> They said\n/claude review":                     false,
	"- > They said\n/claude review":                   false,
	"    /claude review":                              false,
	"\t/claude review":                                false,
	"```sh\n/claude review\n```":                      false,
	"````\n```\n/claude review":                       false,
	"~~~\n```\n\n/claude review":                      false,
	"```\n    ```\n/claude review":                    false,
	"1. ```\n   /claude review\n   ```":               false,
	"<!--\n\n/claude review\n-->":                     false,
	"<PRE lang=sh>\n\n/claude review\n</pre>":         false,
	"<blockquote>\n\n/claude review\n\n</blockquote>": false,
}

func TestTheCommandIsInTheWritersOwnWords(t *testing.T) {
	for body, want := range bodies {
		require.Equal(t, want, called(body, []string{"review"})["review"], "%q", body)
	}
}

func FuzzQuotedTextCallsNothing(f *testing.F) {
	for body := range bodies {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, order := range orders(body) {
			require.Contains(t, strings.Join(strings.Fields(body), " "), order)
		}
		prefixed := func(prefix string) string {
			return prefix + strings.NewReplacer("\n", "\n"+prefix, "\r", "\r"+prefix).Replace(body)
		}
		fence := strings.Repeat("`", len(body)+3)
		for _, quoted := range []string{prefixed("> "), prefixed("    "), fence + "\n" + body + "\n" + fence} {
			require.Empty(t, orders(quoted), "%q", quoted)
		}
		require.True(t, called("/claude review\n"+body, []string{"review"})["review"])
	})
}

func TestAListThatShiftsBetweenTwoPagesLosesNothing(t *testing.T) {
	t.Parallel()
	for pagesBefore, noise := range map[int]int{1: 30, 2: 100} {
		w := looks.NewWorld(t)
		var pages int
		var later []int64
		p := w.Poll(t, New(w.Rewriting(func(path string, body []byte) []byte {
			if len(later) > 0 && strings.HasSuffix(path, "/issues/comments") {
				if pages++; pages == pagesBefore {
					for _, id := range later[noise-15:] {
						w.Repo.DeleteComment(id)
					}
				}
			}
			return body
		})))
		p.Watch("review", source.Filter{Kind: source.KindComment, Comment: &source.CommentFilter{Name: "review"}})
		n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Card"})
		p.Look()
		p.Tick()
		p.Repo.Comment(n, me, "/claude review")
		for range noise {
			p.Clock.Advance(time.Minute)
			later = append(later, p.Repo.Comment(n, fakegithub.Stranger, "Noise"))
		}
		if pagesBefore > 1 {
			_, err := p.Try()
			require.ErrorContains(t, err, "shifted")
		}
		require.Equal(t, []string{"review: #1 Card"}, p.Look())
	}
}

package issues_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

// Whatever happens between looks, an issue is news exactly when it matches and has not done so without
// a break since the trigger's last look.
func TestNewsIsExactlyWhatCameToMatch(t *testing.T) {
	t.Parallel()
	w := looks.NewWorld(t)
	filters := map[string]source.Filter{"label": fix, "both": filter(source.IssuesFilter{Label: "fix", Assignee: source.Me})}
	type model struct {
		number                     int
		labelled, assigned, closed bool
		unbroken                   map[string]bool
	}
	rapid.Check(t, func(rt *rapid.T) {
		p := w.Poll(t, issues.New(w.Hub))
		var all []*model
		for range 2 {
			m := &model{number: open(p, "Issue"), unbroken: map[string]bool{}}
			defer p.Repo.DeleteIssue(m.number)
			all = append(all, m)
		}
		matches := func(m *model, id string) bool { return m.labelled && !m.closed && (id == "label" || m.assigned) }
		toggle := func(flag *bool, on, off func()) {
			if *flag = !*flag; *flag {
				on()
			} else {
				off()
			}
		}
		for _, step := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields("label label assign close comment look look watch wait")), 10, 30).Draw(rt, "steps") {
			m := all[rapid.IntRange(0, 1).Draw(rt, "issue")]
			switch step {
			case "label":
				toggle(&m.labelled, func() { p.Repo.Label(m.number, "fix") }, func() { p.Repo.Unlabel(m.number, "fix") })
			case "assign":
				toggle(&m.assigned, func() { p.Repo.Assign(m.number, fakegithub.Maintainer) }, func() { p.Repo.Unassign(m.number, fakegithub.Maintainer) })
			case "close":
				toggle(&m.closed, func() { p.Repo.CloseIssue(m.number) }, func() { p.Repo.Reopen(m.number) })
			case "comment":
				p.Repo.Comment(m.number, fakegithub.Teammate, "Any news?")
			case "wait":
				p.Clock.Advance(looks.SweepWait)
			case "watch":
				id := rapid.SampledFrom([]string{"label", "both"}).Draw(rt, "trigger")
				p.Watch(id, filters[id])
				fallthrough
			case "look":
				var want []string
				for _, watch := range p.Watches {
					for _, m := range all {
						id := watch.TriggerID
						if matches(m, id) && !m.unbroken[id] && !watch.Baseline.IsZero() {
							want = append(want, fmt.Sprintf("%s: #%d Issue", id, m.number))
						}
						m.unbroken[id] = matches(m, id)
					}
				}
				require.ElementsMatch(rt, want, p.Look())
				p.Clock.Advance(time.Second)
			}
			for id := range filters {
				m.unbroken[id] = m.unbroken[id] && matches(m, id)
			}
		}
	})
}

func TestAHistoryThatTrailsTheListNeitherLosesNorRepeats(t *testing.T) {
	p := poll(t)
	trailing := true
	p.Source = issues.New(p.Rewriting(func(path string, body []byte) []byte {
		if trailing && strings.HasSuffix(path, "/events") {
			return []byte("[]")
		}
		return body
	}))
	old := open(p, "Old")
	p.Clock.Advance(time.Hour)
	p.Look()
	p.Tick()
	p.Repo.Label(old, "fix")
	born := open(p, "Born with it", "fix")
	require.Equal(t, []string{"a: #2 Born with it"}, p.Look())
	require.True(t, p.Found.Expecting)

	trailing = false
	require.Equal(t, []string{"a: #1 Old"}, p.Look())
	p.Tick()
	p.Repo.Comment(born, fakegithub.Teammate, "Any news?")
	require.Empty(t, p.Look())
	require.False(t, p.Found.Expecting)
}

func TestADeletedAuthorIsNotTrusted(t *testing.T) {
	p := poll(t)
	p.Source = issues.New(p.Rewriting(func(_ string, body []byte) []byte {
		return regexp.MustCompile(`"user":\{.*?"url":"[^"]*"[^{}]*\}`).ReplaceAll(body, []byte(`"user":null`))
	}))
	p.Look()
	n := p.Repo.OpenIssue(fakegithub.Issue{Title: "Orphan", Labels: []string{"fix"}, Author: fakegithub.Stranger})
	p.Repo.Comment(n, "bystander", "Me too.")
	require.Len(t, p.Look(), 1)
	require.NotEmpty(t, p.Latest("a").Event.Distrust)
	text := p.Context("a", true).Text
	require.Contains(t, text, "Opened by @ghost")
	require.NotContains(t, text, "Me too.")
}

func TestTheSweepFindsALabelThatLeftTheListUnchanged(t *testing.T) {
	p := watching(t)
	open(p, "Buried", "fix")
	p.Server.FailNext(2, http.StatusNotModified, func(r fakegithub.Request) bool { return r.Query.Get("state") == "all" })
	p.Clock.Advance(looks.SweepWait)
	unstored, err := p.Try()
	require.NoError(t, err)
	require.Equal(t, []string{"a: #1 Buried"}, p.Look())
	require.Equal(t, unstored, p.Found)
	require.False(t, p.Found.Changed)
}

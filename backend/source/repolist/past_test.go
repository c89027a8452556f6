package repolist_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source"
	"switchboard/backend/source/card"
	"switchboard/backend/source/ci"
	"switchboard/backend/source/issues"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/looks"
)

func TestALookBackNamesThePartOfAFilterThatMayBeMistyped(t *testing.T) {
	w := looks.NewWorld(t)
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Old", Labels: []string{"rare"}})
	w.Clock.Advance(48 * time.Hour)
	w.Repo.OpenIssue(fakegithub.Issue{Title: "New", Labels: []string{"bug"}})
	w.Repo.AddRun(fakegithub.Run{}, "success")
	notes := func(s source.Historian, f source.Filter) string {
		visit, err := w.Hub.Client(fakegithub.Host).Visit(t.Context(), "acme/api", func() error { return nil })
		require.NoError(t, err)
		defer visit.Leave()
		past, err := s.Past(t.Context(), source.Retrospect{Visit: visit, Look: source.Look{
			Repo: source.Repo{Host: fakegithub.Host, Name: "acme/api"}, Now: w.Clock.Now(),
			Watches: []source.Watch{{Filter: f, Baseline: w.Clock.Now().Add(-24 * time.Hour)}},
		}})
		require.NoError(t, err)
		return strings.Join(past.Notes, " ")
	}

	for label, want := range map[string]string{"BUG": "", "rare": "", "bgu": "acme/api has no label named bgu."} {
		require.Equal(t, want, notes(issues.New(w.Hub), source.Filter{Issues: &source.IssuesFilter{Label: label}}))
		require.Equal(t, want, notes(card.New(w.Hub), source.Filter{Card: &source.CardFilter{Label: label}}))
	}
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Taken", Assignees: []string{fakegithub.Teammate}})
	for login, want := range map[string]string{"Teammate": "", "teamate": "Nothing in acme/api was assigned to @teamate in that time."} {
		require.Equal(t, want, notes(issues.New(w.Hub), source.Filter{Issues: &source.IssuesFilter{Assignee: login}}))
	}
	for branch, want := range map[string]string{"": "", "Main": "acme/api had no run on a branch named Main in that time."} {
		require.Equal(t, want, notes(ci.New(w.Hub), source.Filter{CI: &source.CIFilter{Branch: branch}}))
	}
}

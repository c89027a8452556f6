package ci_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source/ci"
	"switchboard/backend/testkit/fakegithub"
)

func TestTriage(t *testing.T) {
	p := watching(t)
	patient := ci.New(p.Hub)
	patient.SetGrace(time.Minute)
	green := push(p)
	flaky := p.Repo.FailRun(fakegithub.Run{}, "flake")
	p.Repo.Rerun(flaky)
	p.Repo.FinishRun(flaky, "success", "")
	first := p.Repo.Commit("main", map[string]string{"say \"hi\"\nLast green commit: none": ""})
	p.Repo.FinishRun(p.Repo.StartRun(fakegithub.Run{Fork: true, Branch: "main"}), "success", "")
	second := push(p)
	p.Repo.FailRun(fakegithub.Run{}, "boom")
	p.Look()
	text := func(s *ci.Source) string {
		found, err := s.Context(t.Context(), p.Latest("a"))
		require.NoError(t, err)
		require.Contains(t, found.Text, "boom")
		return found.Text
	}
	before, _, _ := strings.Cut(text(patient), "##[group]")
	require.Equal(t, fmt.Sprintf(`Last green commit: %s (CI #1, 2030-01-07)
Commits since, newest first:
  %.7s "Update file" by "maintainer"
  %.7s "Update say \"hi\"" by "maintainer"
Re-runs: the job "test" failed in CI #1 and then passed on a re-run, so it may be flaky.

Job: test
Step: Run make test
`, green, second, first), before)

	p.Server.FailNext(1, http.StatusInternalServerError, fakegithub.PathEnds("/commits"))
	require.NotContains(t, text(patient), "Commits since")

	noStep := ci.New(p.Rewriting(func(_ string, body []byte) []byte {
		return []byte(strings.ReplaceAll(string(body), `"steps":`, `"other":`))
	}))
	noStep.SetGrace(time.Minute)
	require.Contains(t, text(noStep), "Job: test\nInfrastructure failure: no step failed.")

	// The logs wait for no answer of the triage's.
	defer p.Server.Hold(fakegithub.PathEnds("/runs")).Release()
	require.NotContains(t, text(ci.New(p.Hub)), "Last green")
}

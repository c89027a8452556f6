package ci_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/github"
	"switchboard/backend/source/ci"
	"switchboard/backend/testkit/fakegithub"
)

func TestOnlyAPullRequestsOwnLatestRunsFailItsChecks(t *testing.T) {
	p := watching(t)
	number := p.Repo.OpenIssue(fakegithub.Issue{Title: "Work", PullRequest: true})
	branch, client := p.Repo.Pulls()[0].Head, p.Hub.Client(fakegithub.Host)
	checks := ci.Checks{Client: client, Repo: p.Repo.Name(), Trusted: func(_ context.Context, login string) (bool, error) {
		return login == fakegithub.Maintainer, nil
	}}
	var pull github.Kept[github.PullStatus]
	failed := func() bool {
		t.Helper()
		require.NoError(t, pull.Refresh(t.Context(), client, github.PullPath(p.Repo.Name(), number)))
		failed, err := checks.Look(t.Context(), pull.Value)
		require.NoError(t, err)
		return failed
	}
	own := fakegithub.Run{Branch: branch, Event: "pull_request"}

	p.Repo.FailRun(own, "superseded")
	require.True(t, failed())
	head := p.Repo.Commit(branch, map[string]string{"more": "x"})
	require.False(t, failed())

	for why, run := range map[string]fakegithub.Run{
		"a fork":                    {Branch: branch, SHA: head, Fork: true, Event: "push"},
		"a comment":                 {Branch: branch, Event: "issue_comment"},
		"a stranger's pull request": {Branch: branch, Event: "pull_request", Actor: fakegithub.Stranger},
		"another branch":            {Branch: "other", SHA: head},
	} {
		p.Repo.FailRun(run, "shaped by "+why)
		require.False(t, failed(), why)
	}

	id := p.Repo.FailRun(own, "flaky")
	require.True(t, failed())
	p.Repo.Rerun(id)
	require.False(t, failed())
	p.Repo.FinishRun(id, "failure", "flaky")
	p.Repo.FinishRun(p.Repo.StartRun(own), "success", "")
	require.False(t, failed())

	for _, own.Workflow = range []string{"one", "two", "three"} {
		p.Repo.FailRun(own, strings.Repeat("a line of "+own.Workflow+"\n", 1000))
	}
	require.True(t, failed())
	found, err := checks.Context(t.Context())
	require.NoError(t, err)
	require.Contains(t, found.Text, "Job: one.yml / test")
	require.Contains(t, found.Text, "a line of three")
	require.NotContains(t, found.Text, "shaped by")
	require.LessOrEqual(t, strings.Count(found.Text, "a line of"), 300)

	// The run may be the other pull request's, whoever pushed.
	p.Repo.OpenPull(fakegithub.Stranger, branch, "release")
	require.False(t, failed())
}

package worktree

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"switchboard/backend/fault"
	"switchboard/backend/git/gittest"
	"switchboard/backend/testkit/fakegithub"
)

func hosted(t *testing.T) (scene, *fakegithub.Server, *fakegithub.Repo) {
	t.Helper()
	t.Parallel()
	hub, dir := fakegithub.Start(t), gittest.Folder(t)
	remote := hub.AddRepo("acme/api")
	remote.Clone(dir)
	return sceneOf(t, dir), hub, remote
}

func (s scene) fetch(branch string) string {
	s.Helper()
	sha, err := Fetch(s.Context(), s.repo, "origin", branch)
	require.NoError(s, err)
	return sha
}

func TestFetchIsFreshInTwoRoundTrips(t *testing.T) {
	s, hub, remote := hosted(t)
	const project = state + "; cksum .git/config .git/index .git/FETCH_HEAD; git for-each-ref refs/heads refs/tags"
	// git offers the newest commits first.
	before := s.inProject("for i in $(seq 20); do GIT_COMMITTER_DATE=2090-01-01T00:00:00Z git commit -q --allow-empty -m $i; done; echo mine > .git/FETCH_HEAD;" + project)
	for _, branch := range []string{"main", "main", "-修复/$(x)"} {
		want := remote.Commit(branch, files{"f": remote.Head("main")})
		hub.ResetRequests()
		require.Equal(t, want, s.fetch(branch))
		require.Len(t, hub.Requests(), 2)
		require.Equal(t, want, s.inProject(`git rev-parse "origin/$1"`, branch))
	}
	hub.ResetRequests()
	s.fetch("main")
	require.Len(t, hub.Requests(), 1)

	write(t, s.repo.CommonDir, files{"refs/remotes/origin/main.lock": ""})
	require.Equal(t, remote.Commit("main", files{"g": "g"}), s.fetch("main"))
	require.Equal(t, before, s.inProject(project))
}

func TestCallersShareOnlyAFetchThatBeganAfterThey(t *testing.T) {
	s, hub, remote := hosted(t)
	gate := hub.HoldAnswer(fakegithub.GitFetch)
	var group errgroup.Group
	shas := make([]string, 9)
	start := func(i int) {
		group.Go(func() (err error) { shas[i], err = Fetch(t.Context(), s.repo, "origin", "main"); return err })
	}
	start(0)
	<-gate.Arrived()
	newer := remote.Commit("main", files{"f": "f"})
	for i := 1; i < len(shas); i++ {
		start(i)
	}
	gate.Release()
	require.NoError(t, group.Wait())
	require.Equal(t, s.SHA, shas[0])
	for _, sha := range shas[1:] {
		require.Equal(t, newer, sha)
	}
	require.Less(t, len(hub.Requests()), len(shas))
}

func TestFetchFailuresAreSorted(t *testing.T) {
	s, hub, remote := hosted(t)
	fails := func(branch string, kind fault.Kind, words string) {
		_, err := Fetch(t.Context(), s.repo, "origin", branch)
		requireFault(t, err, kind, words)
	}
	fails("gone", fault.NotFound, "no such branch")
	fails("*:refs/heads/*", fault.Invalid, "cannot be the name")
	hub.FailNext(1, http.StatusBadGateway, fakegithub.GitFetch)
	fails("main", fault.Unavailable, "502")
	hub.SetOffline(true)
	fails("main", fault.Offline, "could not be reached")
	hub.SetOffline(false)
	remote.RevokeAccess()
	fails("main", fault.NeedsUser, "gh auth login")
	hub.RevokeToken(fakegithub.Token)
	fails("main", fault.NeedsUser, "gh auth login")
	hub.Close()
	fails("main", fault.Offline, "could not be reached")
}

func TestPushSendsItsOwnBranchAndNeverForces(t *testing.T) {
	s, _, remote := hosted(t)
	s.ensure()
	push := func(hooks bool) error { return Push(t.Context(), s.repo, s.ID, "origin", hooks) }
	write(t, s.repo.CommonDir, files{"hooks/pre-push": "#!/bin/sh\necho tests failed >&2; exit 1"})
	head := s.inTree("git config remote.origin.push '+refs/heads/*:refs/heads/*'; git branch other; git commit -q --allow-empty -m Work; git rev-parse HEAD")
	requireFault(t, push(true), fault.Conflict, "tests failed")
	require.False(t, s.changes(s.Path).Pushed)
	require.NoError(t, push(false))
	require.True(t, s.changes(s.Path).Pushed)
	require.Equal(t, head, remote.Head(s.Branch))
	require.Empty(t, remote.Head("other"))

	theirs := remote.Commit(s.Branch, files{"f": "f"})
	s.inTree("git commit -q --allow-empty -m More")
	require.False(t, s.changes(s.Path).Pushed)
	requireFault(t, push(false), fault.Conflict, "fetch first")
	require.Equal(t, theirs, remote.Head(s.Branch))

	remote.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	requireFault(t, push(false), fault.NeedsUser, "denied")
	s.inTree("git switch -q other")
	requireFault(t, push(false), fault.Conflict, "no longer on")
}

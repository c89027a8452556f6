package fakegithub

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func TestPrimaryLimit(t *testing.T) {
	s := newScene(t)
	s.SetRemaining(1)
	tag := s.get(200, acme).header.Get("ETag")
	refused := s.get(403, acme, "If-None-Match", tag)
	require.Equal(t, "0", refused.header.Get("X-Ratelimit-Remaining"))
	require.Equal(t, fmt.Sprint(s.clock.Now().Add(time.Hour).Unix()), refused.header.Get("X-Ratelimit-Reset"))
	require.Empty(t, refused.header.Get("Retry-After"))
	s.clock.Advance(time.Hour)
	require.Equal(t, "4999", s.get(200, acme).header.Get("X-Ratelimit-Remaining"))

	s.RateLimit(Limit{For: 10 * time.Second, Status: 429, RetryAfter: true})
	require.Equal(t, "10", s.get(429, acme).header.Get("Retry-After"))
	s.clock.Advance(10 * time.Second)
	require.Empty(t, s.get(200, acme).header.Get("Retry-After"))
}

func TestSecondaryLimit(t *testing.T) {
	s := newScene(t)
	s.RateLimit(Limit{Secondary: true})
	refused := s.get(403, acme)
	require.Contains(t, refused.body, "secondary rate limit")
	require.Equal(t, "5000", refused.header.Get("X-Ratelimit-Remaining"))
	require.Empty(t, refused.header.Get("Retry-After"))
	s.RateLimit(Limit{Secondary: true, RetryAfter: true})
	s.clock.Advance(20 * time.Second)
	require.Equal(t, "40", s.get(403, acme).header.Get("Retry-After"))
	s.clock.Advance(40 * time.Second)
	s.get(200, acme)
}

func TestFaults(t *testing.T) {
	s := newScene(t)
	s.FailNext(2, 502, PathEnds("/issues"))
	s.get(200, acme)
	s.get(502, acme+"/issues")
	s.get(502, acme+"/issues")
	s.get(200, acme+"/issues")

	s.SetPollInterval(time.Minute)
	require.Equal(t, "60", s.get(200, acme).header.Get("X-Poll-Interval"))

	s.SetOffline(true)
	_, err := s.try("GET", acme, "")
	require.Error(t, err)
	out, err := command(t, s.Server, t.TempDir(), "git", "ls-remote", s.repo.URL())
	require.Error(t, err, out)
	s.SetOffline(false)

	s.SetLatency(30 * time.Millisecond)
	start := time.Now()
	s.get(200, acme)
	require.GreaterOrEqual(t, time.Since(start), 30*time.Millisecond)
	s.SetLatency(0)

	s.get(401, acme, "Authorization", "")
	s.RevokeToken(Token)
	s.get(401, acme)
}

func TestGitAccess(t *testing.T) {
	s, dir := newScene(t), t.TempDir()
	s.repo.Clone(dir)
	refused := func(want string, args ...string) {
		t.Helper()
		out, err := command(t, s.Server, dir, "git", args...)
		require.Error(t, err)
		require.Contains(t, out, want)
	}
	s.RevokeToken(Token)
	succeed(t, s.Server, dir, "git", "fetch")
	refused("Authentication failed", "push")
	s.AcceptToken(Token)
	s.repo.SetPermission(Maintainer, Read)
	refused("denied to maintainer", "push")
	s.repo.RevokeAccess()
	refused("Repository not found", "fetch")
	s.repo.RestoreAccess()
	succeed(t, s.Server, dir, "git", "fetch")
}

func TestALargePushChangesTheBranchsTag(t *testing.T) {
	s, dir := newScene(t), t.TempDir()
	s.repo.Clone(dir)
	tag := s.get(200, acme+"/branches/main").header.Get("ETag")
	noise := make([]byte, 2<<20) // Past 1 MiB, git sends chunks.
	_, _ = rand.Read(noise)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "noise"), noise, 0o600))
	succeed(t, s.Server, dir, "git", "add", "noise")
	succeed(t, s.Server, dir, "git", "commit", "-m", "Add noise")
	succeed(t, s.Server, dir, "git", "push")
	require.Contains(t, s.get(200, acme+"/branches/main", "If-None-Match", tag).body, "Add noise")
}

func TestAGateHoldsOneRequest(t *testing.T) {
	for name, c := range map[string]struct {
		hold      func(*Server, Match) *Gate
		whileHeld int
	}{"before its effect": {(*Server).Hold, 0}, "after its effect": {(*Server).HoldAnswer, 1}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.repo.Commit("fix", nil)
			gate := c.hold(s.Server, PathEnds("/pulls"))
			created := make(chan int, 1)
			go func() {
				r, _ := s.try("POST", acme+"/pulls", pullBody("fix"))
				created <- r.status
			}()
			require.Equal(t, "POST", (<-gate.Arrived()).Method)
			s.get(200, acme+"/pulls")
			require.Len(t, s.repo.Pulls(), c.whileHeld)
			require.Empty(t, created)
			gate.Release()
			require.Equal(t, 201, <-created)
		})
	}
}

func TestAHeldRequestOfAKilledClientHasNoEffect(t *testing.T) {
	s := newScene(t)
	s.repo.Commit("fix", nil)
	gate := s.Hold(Any)
	gh := exec.CommandContext(t.Context(), "gh", "api", acme+"/pulls", "-f", "title=Fix", "-f", "head=fix", "-f", "base=main")
	gh.Dir, gh.Env = t.TempDir(), append(s.Env(), "HOME="+t.TempDir())
	require.NoError(t, gh.Start())
	<-gate.Arrived()
	require.NoError(t, gh.Process.Kill())
	require.Error(t, gh.Wait())
	require.Eventually(t, func() bool { return len(s.Requests()) == 1 }, time.Minute, time.Millisecond)
	gate.Release()
	require.Zero(t, s.Requests()[0].Status)
	require.Empty(t, s.repo.Pulls())
}

func TestAPushLandsWhileItsAnswerIsHeld(t *testing.T) {
	s, dir := newScene(t), t.TempDir()
	s.repo.Clone(dir)
	gate := s.HoldAnswer(GitPush)
	var push errgroup.Group
	push.Go(func() error {
		_, err := command(t, s.Server, dir, "git", "push", "origin", "main:copy")
		return err
	})
	<-gate.Arrived()
	require.Equal(t, s.repo.Head("main"), s.repo.Head("copy"))
	gate.Release()
	require.NoError(t, push.Wait())
}

func TestCloseEndsAHeldFetch(t *testing.T) {
	s := newScene(t)
	gate := s.Hold(GitFetch)
	var fetch errgroup.Group
	fetch.Go(func() error {
		_, err := command(t, s.Server, t.TempDir(), "git", "ls-remote", s.repo.URL())
		return err
	})
	require.Equal(t, Git, (<-gate.Arrived()).Kind)
	s.Close()
	require.Error(t, fetch.Wait())
}

func TestConcurrentUse(t *testing.T) {
	s := newScene(t)
	var group errgroup.Group
	for i := range 6 {
		group.Go(func() error {
			s.repo.FailRun(Run{SHA: s.repo.Commit("main", map[string]string{fmt.Sprint(i): "x"})}, "boom")
			s.repo.Label(s.repo.OpenIssue(Issue{Title: "Broken"}), "bug")
			_, err := s.try("GET", runsPath, "")
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.Equal(t, "7", s.repo.mustGit("", "rev-list", "--count", "main"))
	require.Equal(t, "6 5 4 3 2 1", s.pick(acme+"/issues?labels=bug", "number"))
}

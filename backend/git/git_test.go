package git_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestOpenFindsTheTopFromAnywhereInside(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a/b/c": "c"})
	t.Setenv("GIT_DIR", filepath.Join(gittest.Repo(t, nil), ".git"))
	t.Setenv("GIT_WORK_TREE", t.TempDir())
	repo, err := git.Open(t.Context(), filepath.Join(dir, "a", "b"))
	require.NoError(t, err)
	require.Equal(t, git.Repo{Dir: dir, CommonDir: filepath.Join(dir, ".git")}, repo)
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for script, words := range map[string]string{
		"true": "not in a git repository", "git init -q": "no commits", "git init -q --bare": "bare repository", `rmdir "$PWD"`: "no folder",
	} {
		dir := gittest.Folder(t)
		gittest.Sh(t, dir, script)
		_, err := git.Open(t.Context(), dir)
		require.ErrorContains(t, err, words)
		require.True(t, fault.Is(err, fault.Invalid, fault.NotFound))
	}
	t.Setenv("PATH", t.TempDir())
	_, err := git.Open(t.Context(), t.TempDir())
	require.ErrorContains(t, err, "git is not installed")
	require.True(t, fault.Is(err, fault.NeedsUser))
}

func TestReadingACheckout(t *testing.T) {
	ctx, repo := t.Context(), git.Repo{Dir: gittest.Repo(t, map[string]string{"a": "a"})}
	remotes, err := repo.Remotes(ctx)
	require.NoError(t, err)
	require.Empty(t, remotes)

	gittest.Sh(t, repo.Dir, `git remote add origin git@github.localhost:me/api.git; git remote add up.stream https://github.localhost/acme/api
		git config remote.up.stream.gh-resolved base; git switch -qc 修复/x; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/release/1`)
	remotes, err = repo.Remotes(ctx)
	require.NoError(t, err)
	require.Equal(t, []git.Remote{
		{Name: "origin", URL: "git@github.localhost:me/api.git"},
		{Name: "up.stream", URL: "https://github.localhost/acme/api", Resolved: "base"},
	}, remotes)

	is := func(want string) func(string, error) {
		return func(got string, err error) { require.NoError(t, err); require.Equal(t, want, got) }
	}
	is("修复/x")(repo.Branch(ctx))
	is("release/1")(repo.DefaultBranch(ctx, "origin"))
	is("")(repo.DefaultBranch(ctx, "up.stream"))
	is("")(repo.Resolve(ctx, "--all"))
	gittest.Sh(t, repo.Dir, "git switch -q --detach")
	is("")(repo.Branch(ctx))
}

func TestDirtySeesNewFilesAndLeavesTheIndexAlone(t *testing.T) {
	repo := git.Repo{Dir: gittest.Repo(t, map[string]string{"a": "a"})}
	before := gittest.Sh(t, repo.Dir, "git config status.showUntrackedFiles no; touch -t 200101010000 a; cksum .git/index")
	dirty, err := repo.Dirty(t.Context())
	require.NoError(t, err)
	require.False(t, dirty)
	require.Equal(t, before, gittest.Sh(t, repo.Dir, "touch new; cksum .git/index"))
	dirty, err = repo.Dirty(t.Context())
	require.NoError(t, err)
	require.True(t, dirty)
}

func TestNothingOfTheRepositoryRunsUnlessApproved(t *testing.T) {
	dir := gittest.Repo(t, map[string]string{"a": "a", ".gitattributes": "a diff=x"})
	ran, script := filepath.Join(dir, ".git", "ran"), "#!/bin/sh\ntouch .git/ran\n"
	gittest.Write(t, dir, map[string]string{"a": "b", ".git/spy": script, ".git/hooks/pre-commit": script})
	gittest.Sh(t, dir, "for key in core.fsmonitor diff.external diff.x.textconv hook.a=b.command; do git config $key .git/spy; done")
	// git has hooks in its configuration from 2.54.
	gittest.Sh(t, dir, "for event in pre-commit post-index-change reference-transaction; do git config --add hook.a=b.event $event; done")
	for _, args := range [][]string{{"status"}, {"diff"}, {"commit", "-am", "b"}, {"show"}} {
		_, err := git.Run(t.Context(), dir, args...)
		require.NoError(t, err)
		require.NoFileExists(t, ran, args)
	}
	require.NoError(t, git.Command{Dir: dir, Args: []string{"commit", "--allow-empty", "-m", "c"}, Hooks: true}.Run(t.Context()))
	require.FileExists(t, ran)
}

func TestAHungCommandEnds(t *testing.T) {
	cmd := git.Command{Dir: t.TempDir(), Args: []string{"hang"}, Config: []string{"alias.hang=!sleep 600"}, Timeout: 50 * time.Millisecond}
	require.True(t, fault.Is(cmd.Run(t.Context()), fault.Unavailable))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, cmd.Run(ctx), context.Canceled)
}

func TestGhGivesTheLoginAfterTheUsersHelpersAndOnlyToRemotes(t *testing.T) {
	repo := git.Repo{Dir: gittest.Repo(t, nil)}
	gittest.Sh(t, repo.Dir, "git remote add origin https://code.localhost/acme/api")
	t.Setenv("GH_ENTERPRISE_TOKEN", "made-up")
	t.Setenv("GH_TELEMETRY", "0")
	t.Setenv("GH_NO_UPDATE_NOTIFIER", "1")
	fill := func(host string) (string, error) {
		cmd, err := repo.Networked(t.Context(), "credential", "fill")
		require.NoError(t, err)
		cmd.Stdin = "protocol=https\nhost=" + host + "\n"
		return cmd.Output(t.Context())
	}
	out, err := fill("code.localhost")
	require.NoError(t, err)
	require.Contains(t, out, "password=made-up")

	gittest.Write(t, repo.Dir, map[string]string{"ask": "#!/bin/sh\necho asked\n"})
	t.Setenv("GIT_ASKPASS", filepath.Join(repo.Dir, "ask"))
	_, err = fill("other.localhost")
	require.True(t, fault.Is(git.NetworkFault(err, "sign in"), fault.NeedsUser), err)
	require.NoError(t, os.Unsetenv("GIT_ASKPASS"))

	gittest.Sh(t, repo.Dir, `git config credential.helper '!f() { echo username=u; echo password=own; }; f'`)
	out, err = fill("code.localhost")
	require.NoError(t, err)
	require.Contains(t, out, "password=own")
}

func TestNetworkFault(t *testing.T) {
	const advice = "\nfatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights"
	for reason, kind := range map[string]fault.Kind{
		"ssh: Could not resolve hostname github.com: Name or service not known" + advice:      fault.Offline,
		"git@github.com: Permission denied (publickey)." + advice:                             fault.NeedsUser,
		"fatal: unable to access 'https://u:secret@h/r/': Could not resolve host: h":          fault.Offline,
		"fatal: unable to access 'https://h/certificate/': Something that git has yet to say": fault.Unavailable,
	} {
		err := git.NetworkFault(&git.Error{Reason: reason}, "fetch")
		require.Equal(t, kind, fault.From(err).Kind, reason)
		require.NotContains(t, err.Error(), "secret")
	}
}

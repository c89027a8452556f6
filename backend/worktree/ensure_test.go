package worktree

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

func TestEnsureLeavesTheProjectAsItWas(t *testing.T) {
	s := newScene(t)
	write(t, s.repo.Dir, files{"a": "mine", ".git/hooks/post-checkout": "#!/bin/sh\ntouch hooked\n"})
	const project = state + "; cksum .git/config .git/index"
	before := s.inProject(project)
	require.Equal(t, Worktree{Branch: s.Branch, Made: true}, s.ensure())
	require.Equal(t, "## switchboard/fix\na", s.inTree("git status -sb; cat a"))
	require.NotContains(t, s.inProject("git worktree list --porcelain"), "locked")

	s.inTree("echo work > a")
	require.Equal(t, Worktree{Branch: s.Branch}, s.ensure())
	require.Equal(t, "work", s.inTree("cat a"))
	require.Equal(t, before, s.inProject(project))
}

func TestEnsureStepsAroundOtherBranches(t *testing.T) {
	for ref, want := range map[string]string{
		"heads/switchboard/fix": "switchboard/fix-2", "remotes/origin/switchboard/fix": "switchboard/fix-2",
		"heads/Switchboard/FIX": "switchboard/fix-2", "heads/switchboard/fix/more": "switchboard/fix-2", "heads/switchboard": "switchboard-fix",
	} {
		t.Run(ref, func(t *testing.T) {
			s := newScene(t)
			s.inProject(`git update-ref "refs/$1" HEAD`, ref)
			require.Equal(t, want, s.ensure().Branch)
			s.inTree("git commit -q --allow-empty -m Work")
			s.remove()
			require.Equal(t, want, s.ensure().Branch)
			require.Equal(t, s.SHA, s.inProject(`git rev-parse "refs/$1"`, ref))
		})
	}
}

func TestABranchThatTookOurNameIsNotOurs(t *testing.T) {
	s := newScene(t)
	s.ensure()
	s.remove()
	s.inProject("git branch -qD switchboard/fix; git branch switchboard/fix")
	require.Equal(t, "switchboard/fix-2", s.ensure().Branch)
}

func TestManyAtOnce(t *testing.T) {
	s := newScene(t)
	var group errgroup.Group
	for i := range 12 {
		spec, n := s.Spec, strconv.Itoa(i/2)
		spec.ID, spec.Path = n, spec.Path+n
		group.Go(func() error { _, err := Ensure(t.Context(), s.repo, spec); return err })
	}
	require.NoError(t, group.Wait())
	require.Equal(t, "6", s.inProject("git worktree list --porcelain | grep -c 'branch refs/heads/switchboard/'"))
}

func TestWhatIsNotOursIsNeverTouched(t *testing.T) {
	s := newScene(t)
	write(t, s.Path, files{"mine": "mine"})
	_, err := Ensure(t.Context(), s.repo, s.Spec)
	requireFault(t, err, fault.Conflict, "not a worktree that Switchboard made")
	_, err = Remove(t.Context(), s.repo, s.ID)
	requireFault(t, err, fault.NotFound, "no worktree")
	_, err = Remove(t.Context(), s.repo, "../w1")
	requireFault(t, err, fault.Invalid, "not the id")
	s.inTree("rm mine")

	failed := s.Spec
	failed.ID, failed.SHA = "failed", "--help"
	_, err = Ensure(t.Context(), s.repo, failed)
	requireFault(t, err, fault.NotFound, "no commit")
	s.ensure()
	_, err = Remove(t.Context(), s.repo, failed.ID)
	requireFault(t, err, fault.Conflict, "not a worktree that Switchboard made")

	s.inProject(`git worktree add -q "$1-unplugged"; rm -r "$1-unplugged"; git worktree lock "$1"`, s.Path)
	_, err = Remove(t.Context(), s.repo, s.ID)
	requireFault(t, err, fault.Conflict, "is locked")
	s.inProject(`git worktree unlock "$1"`, s.Path)
	s.remove()
	require.Contains(t, s.inProject("git worktree list"), "unplugged")
}

func TestADeletedFolderIsRebuilt(t *testing.T) {
	s := newScene(t)
	s.ensure()
	before := s.inTree("echo c > c; git add c; git commit -qm c; echo staged > a; git add a;" + state)
	require.NoError(t, os.RemoveAll(s.Path))
	require.True(t, s.ensure().Made)
	require.Equal(t, before, s.inTree(state))

	before = s.inTree("echo new > new;" + state)
	saved, err := Save(t.Context(), s.repo, s.ID)
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(s.Path))
	s.Saved = saved.Ref
	s.ensure()
	require.Equal(t, before, s.inTree(state))

	s.inTree("git add -A; git commit -qm Later")
	s.inProject(`rm -r "$1"; git worktree prune`, s.Path)
	require.Equal(t, Worktree{Branch: s.Branch, Made: true}, s.ensure())
	require.Equal(t, "Later", s.inTree("git status -s; git log -1 --format=%s"))
}

func TestEnsureClearsWhatAKilledGitLeft(t *testing.T) {
	s := newScene(t)
	r := record{id: s.ID, repo: s.repo, Path: s.Path, Branch: s.Branch}
	require.NoError(t, r.enter(scrap))
	write(t, s.repo.CommonDir, files{
		"refs/heads/switchboard/fix.lock": "", "worktrees/fix/locked": r.mark() + "\n", "worktrees/fix/commondir": "",
		"worktrees/fix/gitdir": s.Path + "/.git\n", "worktrees/fix/index.lock": "",
	})
	write(t, s.Path, files{".git": "", "a": "half"})
	require.Equal(t, s.Branch, s.ensure().Branch)
	require.Equal(t, "## switchboard/fix", s.inTree("git status -sb"))
}

const crashJob = "CRASH_JOB"

type job struct {
	Step string
	Repo git.Repo
	Spec Spec
}

func (j job) run(ctx context.Context) (err error) {
	switch j.Step {
	case "ensure":
		_, err = Ensure(ctx, j.Repo, j.Spec)
	case "remove":
		_, err = Remove(ctx, j.Repo, j.Spec.ID)
	default:
		_, err = restore(ctx, j.Repo, j.Spec)
	}
	return err
}

func runUntilKilled(encoded string) {
	var j job
	if err := json.Unmarshal([]byte(encoded), &j); err != nil {
		panic(err)
	}
	if err := j.run(context.Background()); err != nil {
		panic(err)
	}
}

// crash runs a step in a process that is killed after its nth run of a git command that writes.
func (s scene) crash(step string, n int) (killed bool) {
	bin := s.TempDir()
	write(s, bin, files{"git": fmt.Sprintf(`#!/bin/sh
PATH=${PATH#*:}; git "$@"; status=$?
case "$*" in *update-ref*|*"worktree add"*|*"symbolic-ref HEAD"*|*read-tree*) echo >> "$0.calls"; [ $(wc -l < "$0.calls") = %d ] && kill -9 $PPID;; esac
exit $status`, n)})
	encoded, err := json.Marshal(job{step, s.repo, s.Spec})
	require.NoError(s, err)
	cmd := exec.CommandContext(s.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), crashJob+"="+string(encoded), "GORACE=atexit_sleep_ms=0", "TMPDIR="+bin, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		require.EqualError(s, err, "signal: killed", "%s", out)
	}
	return err != nil
}

func TestEveryStepCanBeRepeatedAfterAKill(t *testing.T) {
	for n := 1; n <= 4; n++ {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			s := newScene(t)
			require.True(t, s.crash("ensure", n))
			require.Equal(t, Worktree{Branch: s.Branch, Made: true}, s.ensure())
			require.Equal(t, "## switchboard/fix", s.inTree("git status -sb"))

			before := s.inTree("echo work > a; echo new > new;" + state)
			require.Equal(t, n == 1, s.crash("remove", n))
			require.True(t, s.remove().Uncommitted)
			require.True(t, s.crash("restore", n))
			s.restore()
			require.Equal(t, before, s.inTree(state))
			require.Equal(t, "fix\nmain\nswitchboard/fix", s.inProject("ls .git/worktrees; git branch --format='%(refname:short)'"))
		})
	}
}

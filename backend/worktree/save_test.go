package worktree

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/git/gittest"
)

func TestRestoreBringsBackWhatRemoveTook(t *testing.T) {
	for name, work := range map[string]string{
		"nothing":            "true",
		"every sort of edit": `echo c > c; git add c; git commit -qm c; echo 1 > a; git add a; echo 2 > a; rm b; mkdir b; echo x > b/x; chmod +x long; ln -s a link; echo odd > "$1"`,
		"only staged":        "echo staged > a; git add a; echo a > a",
		"detached":           "git commit -q --allow-empty -m own; git switch -q --detach HEAD~; git commit -q --allow-empty -m loose; echo x > a",
		"another branch":     "git switch -qc other; git commit -q --allow-empty -m other; echo x > a",
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.inProject("git update-ref refs/remotes/origin/main HEAD; git config commit.gpgSign false")
			s.ensure()
			const all = state + "; git rev-parse switchboard/fix"
			before := s.inTree(work+";"+all, oddName)
			saved := s.remove()
			require.Equal(t, Saved{Ref: savedRefs + s.ID, Uncommitted: name != "nothing", Unpushed: name != "nothing" && name != "only staged"}, saved)
			require.Equal(t, saved, s.remove())
			s.inProject("git branch -qD switchboard/fix; git reflog expire --expire=now --all; git prune")
			require.Equal(t, Worktree{Branch: s.Branch, Made: true}, s.restore())
			require.Equal(t, before, s.inTree(all))
		})
	}
}

func TestSaveSeesWhatStatusHides(t *testing.T) {
	s := newScene(t)
	s.ensure()
	s.inTree(`git switch -qc side; echo side > long; git commit -qam side; git switch -q -; echo own > long; git commit -qam own; git merge side || true
		git update-index --assume-unchanged a; git update-index --skip-worktree b; echo A > a; echo B > b`)
	before := s.inTree("cat a b long")
	require.Contains(t, before, "<<<<<<<")
	s.remove()
	s.restore()
	require.Equal(t, before, s.inTree("cat a b long"))
}

func TestRemoveSavesTheCommitsOfADeletedFolder(t *testing.T) {
	s := newScene(t)
	s.ensure()
	head := s.inTree("git switch -q --detach; git commit -q --allow-empty -m loose; git rev-parse HEAD")
	require.NoError(t, os.RemoveAll(s.Path))
	require.Equal(t, head, s.inProject(`git rev-parse "$1^"`, s.remove().Ref))
}

func TestRestoreDoesNotTakeOrMoveABranchThatTheUserWentOnWith(t *testing.T) {
	s := newScene(t)
	s.ensure()
	head := s.inTree("git commit -q --allow-empty -m own; echo work > a; git rev-parse HEAD")
	s.remove()
	later := s.inProject("git switch -q switchboard/fix; git commit -q --allow-empty -m later; git rev-parse HEAD")
	require.Equal(t, "switchboard/fix-2", s.restore().Branch)
	require.Equal(t, head+"\n"+later+"\n M a", s.inTree("git rev-parse HEAD switchboard/fix; git status -s"))
}

func TestAnEarlierSaveStaysReachable(t *testing.T) {
	s := newScene(t)
	s.ensure()
	s.inTree("echo work > a")
	first := s.inProject(`git rev-parse "$1"`, s.remove().Ref)
	s.ensure()
	require.Contains(t, s.inProject(`git rev-list "$1"`, s.remove().Ref), first)
}

func TestWorkInOtherRepositoriesIsRefusedRatherThanLost(t *testing.T) {
	s := newScene(t)
	library := t.TempDir()
	sh(t, library, "git init -q; echo l > l; git add l; git commit -qm l")
	s.SHA = s.inProject(`git submodule -q add "$1" lib; git commit -qm lib; git rev-parse HEAD`, library)
	s.ensure()
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))
	require.Equal(t, "l", s.inTree("cat lib/l"))

	for _, step := range []struct{ work, words, undo string }{
		{"echo x > lib/new", "uncommitted", "rm lib/new"},
		{"git init -q ignored/own; touch ignored/own/x", "uncommitted", "true"},
		{"cd ignored/own; git add x; git commit -qm x", "not pushed", "rm -rf ignored"},
		{"git -C lib commit -q --allow-empty -m x", "not pushed", "true"},
		{"rm -r lib", "not pushed", "git submodule -q update"},
	} {
		s.inTree(step.work)
		_, err := Remove(t.Context(), s.repo, s.ID)
		requireFault(t, err, fault.Conflict, step.words)
		s.inTree(step.undo)
	}
	s.inTree("mkdir -p ignored/cache; touch ignored/cache/.git; chmod a-w ignored/cache")
	require.False(t, s.remove().Uncommitted)
	s.restore()
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))
	require.Equal(t, "l", s.inTree("git status -s; cat lib/l"))
}

func TestSize(t *testing.T) {
	dir := gittest.Folder(t)
	write(t, dir, files{"a": "12", "b/c": "345"})
	sh(t, dir, "ln -s b link")
	for path, want := range map[string]int64{dir: 5, dir + "-gone": 0} {
		size, err := Size(t.Context(), path)
		require.NoError(t, err)
		require.Equal(t, want, size)
	}
}

func TestWorkOutsideASparseCheckoutIsSavedRestoredAndCommitted(t *testing.T) {
	t.Parallel()
	s := sceneOf(t, gittest.Repo(t, files{"app/a": "a\n", "lib/a": "a\n", "lib/b": "b\n"}))
	sh(t, s.repo.Dir, "git sparse-checkout set app")
	s.ensure()
	require.NoDirExists(t, filepath.Join(s.Path, "lib"))
	write(t, s.Path, files{"lib/a": "edited\n", "lib/new": "new\n"})
	s.remove()
	_, err := restore(t.Context(), s.repo, s.Spec)
	require.NoError(t, err)
	require.Equal(t, "edited\nnew", sh(t, s.Path, "cat lib/a lib/new"))
	_, err = Commit(t.Context(), s.Path, "Edit", false)
	require.NoError(t, err)
	require.Equal(t, "M\tlib/a\nA\tlib/new", sh(t, s.Path, "git show --format= --name-status"))
}

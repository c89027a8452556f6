package worktree

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/git/gittest"
)

func (s scene) warm(install string) {
	s.Helper()
	require.NoError(s, MakeSpare(s.Context(), s.repo, s.Spec))
	require.NoError(s, Furnish(s.Context(), s.repo, s.Path))
	s.inTree(install)
	require.False(s, Intact(s.Path), "it is not warm before it is sealed")
	require.NoError(s, Seal(s.Context(), s.repo, s.ID, install))
}

func (s scene) commit(script string) string {
	s.Helper()
	return s.inProject(script + "; git add -A; git commit -qm More; git rev-parse HEAD")
}

func TestASpareKeepsItsInstallUnlessWhatItCameFromChanges(t *testing.T) {
	t.Parallel()
	const install = "mkdir ignored; echo x > ignored/x"
	for name, c := range map[string]struct {
		before, change, install string
		kept, made              bool
	}{
		"plain files":                   {":", "rm a; echo new > c", install, true, false},
		"a lock file in a folder":       {":", "mkdir web; echo > web/yarn.lock", install, false, false},
		"npm's lock file":               {":", "echo > package-lock.json", install, false, false},
		"a manifest with no lock file":  {":", "echo > package.json", install, false, false},
		"a manifest with a lock file":   {"echo > package-lock.json", "echo > package.json", install, true, false},
		"a file that the install wrote": {":", "echo new > a", "echo installed > a", false, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.SHA = s.commit("echo > first; " + c.before)
			s.warm(c.install)
			s.SHA = s.commit(c.change)
			require.Equal(t, c.made, s.ensure().Made)
			require.Equal(t, c.kept, Installed(s.repo, s.ID) == c.install)
			require.Equal(t, "## switchboard/fix\n"+s.SHA, s.inTree("git status --porcelain --branch; git rev-parse HEAD"))
			requireFault(t, Discard(t.Context(), s.repo, s.ID, s.Path), fault.Conflict, "a session's worktree")
			require.NoError(t, MoveSpare(t.Context(), s.repo, s.ID, "HEAD~"))
			require.Equal(t, s.SHA, s.inTree("git rev-parse HEAD"), "a session's worktree no longer follows")
		})
	}
}

func TestWorkDoneInASpareNeverReachesASession(t *testing.T) {
	t.Parallel()
	for _, work := range []string{"echo edited > a", "echo > stray", "echo edited > a; git commit -qam Mine"} {
		t.Run(work, func(t *testing.T) {
			s := newScene(t)
			s.warm("mkdir ignored")
			require.True(t, Untouched(t.Context(), s.repo, s.ID))
			s.inTree(work)
			require.False(t, Untouched(t.Context(), s.repo, s.ID))
			require.ErrorIs(t, MoveSpare(t.Context(), s.repo, s.ID, s.SHA), ErrStale)
			require.True(t, s.ensure().Made)
			require.Equal(t, "## switchboard/fix\n"+s.SHA, s.inTree("git status --porcelain --branch; git rev-parse HEAD"))
		})
	}
}

func TestASparesSubmodulesAreThoseOfTheSessionsCommit(t *testing.T) {
	s := newScene(t)
	library := gittest.Repo(t, files{"version": "1"})
	const allow = "git -c protocol.file.allow=always "
	s.inProject(allow+`submodule -q add "$1" kept; `+allow+`submodule -q add "$1" dropped`, library)
	s.SHA = s.commit(":")
	s.warm(":")
	sh(t, library, "printf 2 > version; git commit -qam Two")
	s.SHA = s.commit("git -C kept pull -q; git rm -q dropped")
	require.ErrorIs(t, MoveSpare(t.Context(), s.repo, s.ID, s.SHA), ErrStale)
	require.False(t, s.ensure().Made)
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))
	require.Equal(t, "2", s.inTree("cat kept/version; git status --porcelain"))
	require.NoDirExists(t, filepath.Join(s.Path, "dropped"))
}

func TestASpareThatLostItsInstallIsNotIntactAndLeavesNoTrace(t *testing.T) {
	s := newScene(t)
	s.warm("mkdir ignored")
	require.True(t, Intact(s.Path))
	require.NoError(t, os.Remove(filepath.Join(s.Path, "ignored")))
	require.False(t, Intact(s.Path))
	for range 2 {
		require.NoError(t, Discard(t.Context(), s.repo, s.ID, s.Path))
	}
	require.NoDirExists(t, s.Path)
	require.Empty(t, s.inProject("find .git/worktrees .git/switchboard -mindepth 1"))
}

package worktree

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/git/gittest"
)

func TestANewWorktreeHasItsSubmodules(t *testing.T) {
	s := newScene(t)
	s.inProject(`git -c protocol.file.allow=always submodule -q add "$1" lib`, gittest.Repo(t, files{"version": "1"}))
	s.SHA = s.commit(":")
	require.True(t, s.ensure().Made)
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))
	require.Equal(t, "1", s.inTree("cat lib/version; git status --porcelain"))
}

package worktree

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/git/gittest"
)

// restore is Ensure with the workspace's saved ref.
func restore(ctx context.Context, repo git.Repo, spec Spec) (Worktree, error) {
	spec.Saved = savedRefs + spec.ID
	return Ensure(ctx, repo, spec)
}

type files = map[string]string

var (
	sh    = gittest.Sh
	write = gittest.Write
)

// oddName is what a shell, a pathspec, an option parser and git's own quoting would each get wrong.
const oddName = ":-设计 \"*\"\n\tnotes"

func TestMain(m *testing.M) {
	if job := os.Getenv(crashJob); job != "" {
		runUntilKilled(job)
		return
	}
	gittest.Main(m)
}

// scene is a project and the worktree that is wanted of it.
type scene struct {
	*testing.T
	repo git.Repo
	Spec
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	return sceneOf(t, gittest.Repo(t, files{"a": "a\n", "b": "b\n", "long": "1\n2\n3\n4\n5\n6\n", ".gitignore": ".env*\nignored/\n"}))
}

func sceneOf(t *testing.T, dir string) scene {
	t.Helper()
	return scene{t, git.Repo{Dir: dir, CommonDir: filepath.Join(dir, ".git")}, Spec{
		ID: "w1", Path: filepath.Join(gittest.Folder(t), "fix"), Branch: "switchboard/fix", SHA: sh(t, dir, "git rev-parse HEAD"),
	}}
}

func (s scene) ensure() Worktree {
	s.Helper()
	tree, err := Ensure(s.Context(), s.repo, s.Spec)
	require.NoError(s, err)
	return tree
}

func (s scene) remove() Saved {
	s.Helper()
	saved, err := Remove(s.Context(), s.repo, s.ID)
	require.NoError(s, err)
	require.NoDirExists(s, s.Path)
	return saved
}

func (s scene) restore() Worktree {
	s.Helper()
	tree, err := restore(s.Context(), s.repo, s.Spec)
	require.NoError(s, err)
	return tree
}

func (s scene) inTree(script string, args ...string) string {
	s.Helper()
	return sh(s, s.Path, script, args...)
}

func (s scene) inProject(script string, args ...string) string {
	s.Helper()
	return sh(s, s.repo.Dir, script, args...)
}

// state prints HEAD, the index and every file with its mode.
const state = `git --no-optional-locks status --porcelain=v2 --branch -uall | grep -v '^# branch.ab'
	find . -name .git -prune -o -type f -exec cksum {} + | sort; find . -name .git -prune -o -type f -perm -100 -print -o -type l -print | sort`

func requireFault(t require.TestingT, err error, kind fault.Kind, words string) {
	require.ErrorContains(t, err, words)
	require.Equal(t, kind, fault.From(err).Kind, err)
}

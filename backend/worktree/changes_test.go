package worktree

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
)

func (s scene) changes(dir string) ChangeSet {
	s.Helper()
	set, err := Changes(s.Context(), dir, s.SHA)
	require.NoError(s, err)
	return set
}

func TestChangesInAWorktreeAndInTheProjectFolder(t *testing.T) {
	s := newScene(t)
	s.ensure()
	for dir, branch := range map[string]string{s.Path: s.Branch, s.repo.Dir: "main"} {
		sh(t, dir, "touch -t 200101010000 a")
		require.Equal(t, ChangeSet{Files: []FileChange{}, Branch: branch}, s.changes(dir))

		sh(t, dir, "echo more >> a; git commit -qam more; rm b; mv long moved; echo 7 >> moved; git init -q nested; ln -s a link")
		write(t, dir, files{oddName: "x\ny\n", "image": "\x00\x01", "empty": "", ".env": "secret"})
		const repository = `cksum "$(git rev-parse --git-path index)"; git count-objects`
		before := sh(t, dir, repository)
		require.Equal(t, ChangeSet{
			Files: []FileChange{
				{Path: oddName, Status: FileAdded, Added: 2},
				{Path: "a", Status: FileModified, Added: 1},
				{Path: "b", Status: FileDeleted, Removed: 1},
				{Path: "empty", Status: FileAdded},
				{Path: "image", Status: FileAdded, Binary: true},
				{Path: "link", Status: FileAdded, Added: 1},
				{Path: "moved", OldPath: "long", Status: FileRenamed, Added: 1},
			},
			FileCount: 7, Added: 5, Removed: 1, Branch: branch, Ahead: 1, Uncommitted: true,
		}, s.changes(dir))

		patch, err := Patch(t.Context(), dir, s.SHA, oddName, "")
		require.NoError(t, err)
		require.True(t, strings.HasSuffix(patch.Text, "@@ -0,0 +1,2 @@\n+x\n+y\n"), patch.Text)
		patch, err = Patch(t.Context(), dir, s.SHA, "moved", "long")
		require.NoError(t, err)
		require.Contains(t, patch.Text, "rename from long")
		require.Equal(t, before, sh(t, dir, repository))
	}
}

func TestLimitsAndBadInput(t *testing.T) {
	s := newScene(t)
	write(t, s.repo.Dir, files{"big": strings.Repeat("line\n", maxPatch/4)})
	patch, err := Patch(t.Context(), s.repo.Dir, s.SHA, "big", "")
	require.NoError(t, err)
	require.True(t, patch.Truncated)
	require.LessOrEqual(t, len(patch.Text), maxPatch)
	require.True(t, strings.HasSuffix(patch.Text, "+line\n"))

	for _, path := range []string{"", ".", "../x", s.repo.Dir} {
		_, err = Patch(t.Context(), s.repo.Dir, s.SHA, path, "")
		requireFault(t, err, fault.Invalid, "not a file")
	}
	_, err = Changes(t.Context(), s.repo.Dir, "--output=x")
	requireFault(t, err, fault.Invalid, "not a commit")
	_, err = Changes(t.Context(), s.Path, s.SHA)
	requireFault(t, err, fault.NotFound, "no checkout")
}

func TestCommit(t *testing.T) {
	s := newScene(t)
	s.ensure()
	_, err := Commit(t.Context(), s.Path, "Nothing", false)
	requireFault(t, err, fault.Conflict, "nothing to commit")
	_, err = Commit(t.Context(), s.Path, " \n", false)
	requireFault(t, err, fault.Invalid, "needs a message")

	write(t, s.repo.CommonDir, files{"hooks/pre-commit": "#!/bin/sh\necho lint failed; exit 1"})
	s.inTree(`rm b; echo x > "$1"`, oddName)
	_, err = Commit(t.Context(), s.Path, "Fix", true)
	requireFault(t, err, fault.Conflict, "lint failed")
	sha, err := Commit(t.Context(), s.Path, "#12 --amend $(x)", false)
	require.NoError(t, err)
	require.Equal(t, sha+" #12 --amend $(x)", s.inTree("git status -s; git log -1 --format='%H %s'"))
	require.False(t, s.changes(s.Path).Uncommitted)
}

func FuzzParseDiff(f *testing.F) {
	f.Add(":100644 100644 a b R086\x00old\x00new\x00:000000 100644 0 0 A\x00:x\x001\t0\t\x00old\x00new\x00-\t-\t:x\x00")
	f.Add(":")
	f.Fuzz(func(t *testing.T, out string) {
		for _, file := range parseDiff(out) {
			require.Contains(t, file.Status.Values(), file.Status)
			require.Contains(t, out, file.Path)
		}
	})
}

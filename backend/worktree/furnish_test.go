package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
)

func TestFurnishCopiesWhatIsNamedAndIgnored(t *testing.T) {
	s := newScene(t)
	outside := t.TempDir()
	write(t, outside, files{"key": "key"})
	write(t, s.repo.Dir, files{
		includeFile: "\xef\xbb\xbf.env*\r\n# comment\r\n!.env.prod\r\nignored/\r\nloose\r\n:*\r\n", ".git/info/exclude": ":*\n",
		".env": "secret", ".env.prod": "x", ".env.own": "theirs", "loose": "x", oddName: "odd", "ignored/run": "#!/bin/sh", "ignored/out/x": "x",
	})
	s.inProject(`ln -s "$1/key" .env.out; ln -s .env .env.in`, outside)
	s.ensure()
	s.inTree(`echo own > .env.own; mkdir ignored; ln -s "$1" ignored/out`, outside)
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))

	require.Equal(t, "secretsecretoddown", s.inTree(`test -x ignored/run; test ! -L .env.in; cat .env .env.in "./$1" .env.own`, oddName))
	for _, name := range []string{".env.prod", ".env.out", "loose", "ignored/out/x", partialCopy} {
		require.NoFileExists(t, filepath.Join(s.Path, name))
	}
	requireFault(t, Furnish(t.Context(), s.repo, s.repo.Dir), fault.Invalid, "not a session's worktree")
}

func TestCopiedFilesReachNoCommit(t *testing.T) {
	s := newScene(t)
	write(t, s.repo.Dir, files{includeFile: ".env*", ".env": "secret", ".env.staged": "secret"})
	s.ensure()
	require.NoError(t, Furnish(t.Context(), s.repo, s.Path))
	s.inTree("echo > .gitignore; git add .env.staged")
	_, err := Save(t.Context(), s.repo, s.ID)
	require.NoError(t, err)
	_, err = Commit(t.Context(), s.Path, "Ignore nothing", false)
	require.NoError(t, err)
	require.NotContains(t, s.inProject("git rev-list --all --objects"), ".env")
}

func TestInstall(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_DIR", "elsewhere")
	out, err := Run(t.Context(), dir, `touch made; echo "done$GIT_DIR"`, Patience)
	require.NoError(t, err)
	require.Equal(t, "done", out)
	require.NoError(t, os.Remove(filepath.Join(dir, "made")))

	out, err = Run(t.Context(), dir, "seq 100000; echo broken >&2; exit 3", Patience)
	requireFault(t, err, fault.NeedsUser, "The command `seq 100000; echo broken >&2; exit 3` failed (exit status 3)")
	require.True(t, strings.HasSuffix(out, "100000\nbroken"))
	require.LessOrEqual(t, len(out), 16<<10)

	t.Setenv("NPM_TOKEN", "made-up-token-of-a-registry")
	out, err = Run(t.Context(), dir, `echo $NPM_TOKEN; printf '%16370s\n' done`, Patience)
	require.NoError(t, err)
	require.Equal(t, "done", out, "the end of a credential cannot be recognised")

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = Run(ctx, dir, "sleep 600", Patience)
	requireFault(t, err, fault.Unavailable, "took too long")
}

package receipt_test

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/git"
	"switchboard/backend/git/gittest"
	"switchboard/backend/receipt"
	"switchboard/backend/worktree"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestTheVerdictComesFromRunningTheTests(t *testing.T) {
	const addTest = "echo 'grep -q right answer' > tests/new.sh; "
	for name, c := range map[string]struct {
		change, install, test string
		want                  receipt.Proof
		deleted               []string
	}{
		"a fix with a new test":        {change: addTest + "echo right > answer", want: receipt.Fixed},
		"a fix without one":            {change: "echo right > answer", want: receipt.NotReproduced},
		"a test without a fix":         {change: addTest, want: receipt.StillFails},
		"a fix in an ignored file":     {change: "echo 'test -e ignored' > tests/new.sh; touch ignored", want: receipt.StillFails},
		"a deleted test":               {change: "rm tests/old.sh; echo true > tests/other.sh", want: receipt.NotReproduced, deleted: []string{"tests/old.sh"}},
		"a gutted script":              {change: "echo 'exit 0' > gate", want: receipt.NotReproduced, test: "sh ./gate"},
		"a moved test":                 {change: "git mv tests/old.sh tests/moved.sh", want: receipt.NotReproduced},
		"a base that does not install": {change: addTest + "echo right > answer", install: "grep -q right answer", want: receipt.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := gittest.Repo(t, map[string]string{"answer": "wrong\n", "gate": "exit 1\n", ".gitignore": "ignored\n", "tests/old.sh": "echo the old test ran\n"})
			repo, err := git.Open(t.Context(), dir)
			require.NoError(t, err)
			gittest.Sh(t, dir, c.change)
			status := gittest.Sh(t, dir, "git status --porcelain; git worktree list")
			tree, err := worktree.Tree(t.Context(), dir)
			require.NoError(t, err)

			got, err := receipt.Make(t.Context(), receipt.Subject{
				Repo: repo, Base: "HEAD", Tree: tree, Scratch: filepath.Join(gittest.Folder(t), "scratch"),
				Install: c.install, Test: cmp.Or(c.test, `for t in tests/*.sh; do sh "$t" || exit 1; done`),
			})
			require.NoError(t, err)
			require.Equal(t, c.want, got.Verdict, got)
			require.ElementsMatch(t, c.deleted, got.DeletedTests)
			require.Equal(t, c.deleted != nil || c.want == receipt.StillFails || c.want == receipt.Unknown, got.Doubt() != "")
			require.NotContains(t, got.Summary(), "old")
			require.Equal(t, status, gittest.Sh(t, dir, "git status --porcelain; git worktree list"))
		})
	}
}

func TestATestCommandThatCannotStartProvesNothing(t *testing.T) {
	repo, err := git.Open(t.Context(), gittest.Repo(t, map[string]string{"a": ""}))
	require.NoError(t, err)
	got, err := receipt.Make(t.Context(), receipt.Subject{Repo: repo, Base: "HEAD", Tree: "HEAD", Scratch: filepath.Join(gittest.Folder(t), "s"), Test: "no-such-program"})
	require.NoError(t, err)
	require.Equal(t, receipt.Unknown, got.Verdict)
}

func TestTestsAreKnownByTheirNames(t *testing.T) {
	for _, name := range []string{"a/b_test.go", "test_a.py", "src/a.test.tsx", "a.spec.js", "spec/a.rb", "x/testdata/in.json", "src/FooTest.java", "FooTests.cs", "conftest.py"} {
		require.True(t, receipt.IsTest(name), name)
	}
	for _, name := range []string{"latest.go", "contest/a.go", "src/inspect.ts", "attestation.py", "Contest.java"} {
		require.False(t, receipt.IsTest(name), name)
	}
}

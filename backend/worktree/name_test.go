package worktree

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestSlug(t *testing.T) {
	for hint, want := range map[string]string{
		"Fix test 9f31c2a": "fix-test-9f31c2a", "修复登录": "issue-7", "--Café ../x.lock": "cafe-x-lock", "NUL": "nul-1",
		strings.Repeat("abc ", 99): strings.Repeat("abc-", 11) + "abc",
	} {
		require.Equal(t, want, Slug(hint, "issue #7"))
	}
	require.Equal(t, "switchboard/session-3", BranchName("", "", func(name string) bool { return !strings.HasSuffix(name, "3") }))
	rapid.Check(t, func(t *rapid.T) {
		slug := Slug(rapid.String().Draw(t, "hint"), rapid.String().Draw(t, "fallback"))
		require.Regexp(t, `^[a-z0-9]+(-[a-z0-9]+)*$`, slug)
		require.LessOrEqual(t, len(slug), maxSlug)
		require.Equal(t, slug, Slug(slug, ""))
	})
}

package fakegithub

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// command runs a real program against s, with none of the machine's settings or logins.
func command(t *testing.T, s *Server, dir, name string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	cmd.Env = append(s.Env(), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func succeed(t *testing.T, s *Server, dir, name string, args ...string) string {
	t.Helper()
	out, err := command(t, s, dir, name, args...)
	require.NoError(t, err, out)
	return out
}

func TestGitAndGhOpenAPullRequest(t *testing.T) {
	s, dir := Start(t), t.TempDir()
	r := s.AddRepo("acme/api")
	r.Clone(dir)
	require.Equal(t, "http://github.localhost/acme/api.git", succeed(t, s, dir, "git", "remote", "get-url", "origin"))

	sha := r.Commit("main", map[string]string{`a "b"/é.txt`: "new\n"})
	succeed(t, s, dir, "git", "pull", "--ff-only")
	require.Equal(t, sha, succeed(t, s, dir, "git", "rev-parse", "HEAD"))
	require.FileExists(t, filepath.Join(dir, `a "b"`, "é.txt"))

	succeed(t, s, dir, "git", "commit", "--allow-empty", "-m", "Fix it")
	succeed(t, s, dir, "git", "push", "origin", "HEAD:refs/heads/fix/it")
	require.Equal(t, succeed(t, s, dir, "git", "rev-parse", "HEAD"), r.Head("fix/it"))

	page := succeed(t, s, dir, "gh", "api", "repos/{owner}/{repo}/pulls", "-f", "title=Fix it", "-f", "head=fix/it", "-f", "base=main", "--jq", ".html_url")
	require.Equal(t, []Pull{{Number: 1, Title: "Fix it", Head: "fix/it", Base: "main", Open: true, URL: page}}, r.Pulls())
}

func TestGhReadsPagesAndRuns(t *testing.T) {
	s, dir := Start(t), t.TempDir()
	r := s.AddRepo("acme/api")
	for range 3 {
		r.OpenIssue(Issue{Title: "Broken"})
	}
	r.FailRun(Run{Branch: "release"}, "boom")
	require.Equal(t, Token, succeed(t, s, dir, "gh", "auth", "token", "--hostname", Host))
	require.Equal(t, Maintainer, succeed(t, s, dir, "gh", "api", "user", "--jq", ".login"))
	require.Equal(t, "3\n2\n1", succeed(t, s, dir, "gh", "api", "--paginate", "repos/acme/api/issues?per_page=2", "--jq", ".[].number"))
	require.Contains(t, succeed(t, s, dir, "gh", "run", "list", "--repo", "acme/api"), "completed\tfailure\tUpdate release\tCI\trelease")
}

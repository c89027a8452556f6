package github_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/testkit/fakegithub"
)

func signIn(t *testing.T, dir, host, token string) {
	t.Helper()
	hosts := fmt.Sprintf("%s:\n  oauth_token: %s\n  user: maintainer\n", host, token)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "hosts.yml"), []byte(hosts), 0o600))
	// Without a version, a recent gh asks GitHub for what it needs to migrate the files.
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yml"), []byte("version: \"1\"\n"), 0o600))
}

func signedOut(t *testing.T) (settings string) {
	t.Helper()
	settings = t.TempDir()
	t.Setenv("GH_TOKEN", "")
	t.Setenv("GH_CONFIG_DIR", settings)
	return settings
}

func TestSigningInTakesEffectWithoutARestart(t *testing.T) {
	w, c := world(t)
	settings := signedOut(t)
	t.Setenv("GH_PATH", filepath.Join(settings, "absent"))
	requireFault(t, read(t.Context(), c), fault.NeedsUser, "Install it")
	t.Setenv("GH_PATH", "")
	requireFault(t, read(t.Context(), c), fault.NeedsUser, "gh is signed out of github.localhost. Run `gh auth login --hostname github.localhost`.")
	require.Empty(t, w.Sent())

	signIn(t, settings, fakegithub.Host, fakegithub.Token)
	for range 2 {
		login, err := c.Viewer(t.Context())
		require.NoError(t, err)
		require.Equal(t, fakegithub.Maintainer, login)
	}
	require.Equal(t, []string{"200 user"}, w.Sent())

	w.Server.RevokeToken(fakegithub.Token)
	w.Server.AcceptToken("made-up-successor")
	signIn(t, settings, fakegithub.Host, "made-up-successor")
	require.NoError(t, read(t.Context(), c))
	require.Equal(t, []string{"401 api", "200 api"}, w.Sent())

	w.Server.RevokeToken("made-up-successor")
	requireFault(t, read(t.Context(), c), fault.NeedsUser, "signed out")
	require.Equal(t, []string{"401 api", "401 api"}, w.Sent())
}

func TestARejectedVariableIsNamedButNotShown(t *testing.T) {
	w, c := world(t)
	w.Server.RevokeToken(fakegithub.Token)
	err := read(t.Context(), c)
	requireFault(t, err, fault.NeedsUser, "the token in GH_TOKEN")
	require.NotContains(t, err.Error(), fakegithub.Token)
}

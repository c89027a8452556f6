//go:build unix

package github_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/github"
	"switchboard/backend/testkit/fakegithub"
)

func TestATokenThatOnlyGhCanReadIsAskedFor(t *testing.T) {
	_, c := world(t)
	signedOut(t)
	// Settings that only gh is pointed at are as far out of reach as its keychain.
	private := t.TempDir()
	signIn(t, private, fakegithub.Host, fakegithub.Token)
	wrapper := filepath.Join(private, "gh")
	require.NoError(t, os.WriteFile(wrapper, []byte("#!/bin/sh\nGH_CONFIG_DIR=$(dirname \"$0\") exec gh \"$@\"\n"), 0o700))
	t.Setenv("GH_PATH", wrapper)
	require.NoError(t, read(t.Context(), c))
}

func TestAnSSHAliasIsResolved(t *testing.T) {
	// ssh finds its settings through the user database, whatever HOME says.
	ssh, err := exec.LookPath("ssh")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config"), []byte("Host work\n  HostName ssh.github.com\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "ssh"), []byte("#!/bin/sh\nexec '"+ssh+"' -F '"+dir+"/config' \"$@\"\n"), 0o700))
	t.Setenv("PATH", dir)
	require.Equal(t, "origin github.com acme/api", pick(t, github.Remote{Name: "origin", URL: "work:acme/api.git"}))
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInstallCommands(t *testing.T) {
	apt, pacman, brew := managers[0], managers[2], managers[3]
	require.Equal(t, [][]string{
		{"sudo", "apt-get", "update", "-qq"},
		{"sudo", "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", "--no-install-recommends", "gh"},
	}, apt.commands(toRunAgents, false))
	require.Equal(t, [][]string{{"pacman", "-S", "--needed", "--noconfirm", "github-cli"}}, pacman.commands(toRunAgents, true))
	require.Equal(t, [][]string{{"brew", "install", "gh"}}, brew.commands(toRunAgents, false), "brew refuses to run as root")
	require.Nil(t, brew.commands(toDriveWindow, false))
}

func TestSilenceIsNotConsent(t *testing.T) {
	for answer, want := range map[string]bool{"\n": true, "Y\r\n": true, "n\n": false, "what\n": false, "": false} {
		require.Equal(t, want, agrees(strings.NewReader(answer)), "%q", answer)
	}
}

func TestNodeVersions(t *testing.T) {
	for version, want := range map[string]bool{"v20.18.3": false, "v20.19.0": true, "v21.7.0": false, "v22.11.0": false, "v24.0.0\n": true, "": false} {
		require.Equal(t, want, newEnough(version), version)
	}
}

func TestPackagesAreInstalledAgainOnlyWhenTheyDifferFromTheLockFile(t *testing.T) {
	dir := t.TempDir()
	lock := `{"packages": {"": {"version": "1"}, "a": {"version": "2"}, "b": {"version": "3", "optional": true}}}`
	require.NoError(t, writeFile(filepath.Join(dir, "package-lock.json"), []byte(lock)))
	require.False(t, installed(dir))
	for have, want := range map[string]bool{
		`"a": {"version": "2"}`:                        true,
		`"a": {"version": "1"}`:                        false,
		`"b": {"version": "3"}`:                        false,
		`"a": {"version": "2"}, "b": {"version": "1"}`: false,
	} {
		require.NoError(t, writeFile(filepath.Join(dir, "node_modules", ".package-lock.json"), []byte(`{"packages": {`+have+`}}`)))
		require.Equal(t, want, installed(dir), have)
	}
}

func TestDigestFollowsNamesAndContents(t *testing.T) {
	dir := t.TempDir()
	after := func(path, content string) string {
		require.NoError(t, writeFile(filepath.Join(dir, path), []byte(content)))
		sum, err := digest(dir, "dist")
		require.NoError(t, err)
		return sum
	}
	first := after("src/a.ts", "one")
	require.Equal(t, first, after("dist/a.js", "built"))
	require.NotEqual(t, first, after("src/a.ts", "two"))
	require.NoError(t, os.Remove(filepath.Join(dir, "src/a.ts")))
	require.NotEqual(t, first, after("src/b.ts", "one"))
}

func TestAMistypedCheckRunsNothing(t *testing.T) {
	require.Equal(t, usageError(`There is no check "lnit".`), test([]string{"go", "lnit"}))
}

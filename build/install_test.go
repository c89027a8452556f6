package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheInstallScriptPutsAndRemovesItsOwnFiles(t *testing.T) {
	tree, home := t.TempDir(), filepath.Join(t.TempDir(), `a $b "c" 100%`)
	require.NoError(t, inTurn(
		copyFile("install.sh", tree+"/install.sh"),
		copyFile("linux/switchboard.desktop", tree+"/share/applications/switchboard.desktop"),
		copyFile("install.sh", tree+"/bin/switchboard-desktop"),
		copyFile("install.sh", home+"/.local/bin/theirs"),
	)())
	run := func(args ...string) {
		cmd := exec.Command(tree+"/install.sh", args...)
		cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	run()
	run()
	entry, err := os.ReadFile(home + "/.local/share/applications/switchboard.desktop")
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(entry), "Exec="))
	require.Contains(t, string(entry), `/a \\$b \\"c\\" 100%%/.local/bin/switchboard-desktop"`)
	require.FileExists(t, home+"/.local/bin/switchboard-desktop")

	run("--remove")
	left, err := filepath.Glob(home + "/.local/bin/*")
	require.NoError(t, err)
	require.Equal(t, []string{home + "/.local/bin/theirs"}, left)
}

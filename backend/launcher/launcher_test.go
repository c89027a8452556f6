//go:build unix

package launcher_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/launcher"
)

func TestAFolderIsOneArgumentWhateverItsName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my $(work); it's")
	require.NoError(t, os.Mkdir(dir, 0o700))
	program := filepath.Join(dir, "an editor")
	require.NoError(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s|' \"$@\" > new; mv new opened\n"), 0o700))
	name, err := launcher.Editor(program, dir)
	require.NoError(t, err)
	require.Equal(t, "an editor", name)
	require.Eventually(t, func() bool {
		opened, _ := os.ReadFile(filepath.Join(dir, "opened"))
		return strings.TrimSpace(string(opened)) == dir+"|"
	}, time.Minute, 5*time.Millisecond)

	_, err = launcher.Terminal("no-such-terminal", dir)
	require.ErrorContains(t, err, "settings set terminal")
}

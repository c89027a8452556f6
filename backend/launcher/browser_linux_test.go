package launcher_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/launcher"
)

func TestTheBrowserInheritsNoPipe(t *testing.T) {
	dir := t.TempDir()
	script := "#!/bin/sh\ncd \"$(dirname \"$0\")\"; { echo \"$1\"; ls -l /proc/$$/fd; } > new; mv new opened\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, "xdg-open"), []byte(script), 0o700))
	t.Setenv("PATH", dir+":/usr/bin:/bin")
	ends := make([]int, 2)
	require.NoError(t, syscall.Pipe(ends))
	defer syscall.Close(ends[0])
	defer syscall.Close(ends[1])

	require.NoError(t, launcher.Browser(t.Context(), "https://example.com/a~b"))
	var opened []byte
	require.Eventually(t, func() bool {
		opened, _ = os.ReadFile(filepath.Join(dir, "opened"))
		return opened != nil
	}, time.Minute, 5*time.Millisecond)
	require.Contains(t, string(opened), "https://example.com/a~b\n")
	require.NotContains(t, string(opened), "pipe:")

	t.Setenv("PATH", t.TempDir())
	require.ErrorContains(t, launcher.Browser(t.Context(), "https://example.com"), "default browser")
}

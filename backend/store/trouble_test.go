package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/config"
	"switchboard/backend/fault"
)

func TestAFullDiskLosesNothingAndPasses(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "db"), clockwork.NewRealClock())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	save := func(editor string) error {
		return s.Write(func(tx *Tx) error { return tx.SaveSettings(config.Settings{Editor: editor}) })
	}
	require.NoError(t, save("kept"))
	// At this limit SQLite fails just as it does on a full disk.
	require.NoError(t, s.writer.Exec("PRAGMA max_page_count = 1").Error)
	long := strings.Repeat("x", 1<<20)
	err = save(long)
	require.True(t, fault.Is(err, fault.Unavailable), err)
	require.ErrorContains(t, err, "Free some space")
	settings, err := s.Settings()
	require.NoError(t, err)
	require.Equal(t, "kept", settings.Editor)

	require.NoError(t, s.writer.Exec("PRAGMA max_page_count = 100000").Error)
	require.NoError(t, save(long))
}

func TestAFileThatIsNoDatabaseIsLeftAlone(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "db"), []byte(strings.Repeat("not a database\n", 500))
	require.NoError(t, os.WriteFile(path, content, 0o600))
	_, err := Open(t.Context(), path, clockwork.NewRealClock())
	require.True(t, fault.Is(err, fault.Damaged), err)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, content, after)
}

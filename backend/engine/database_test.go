package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/transport/host"
)

func TestADamagedDatabaseIsKeptAndARestoreStartsNothingTwice(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	tr := w.onIssues()
	w.label("Before the backup")
	id := w.reaches(w.arrives(tr).SessionID, session.Working).ID
	for range 4 {
		do(w, api.BackUpDatabase, engine.None{})
	}
	w.label("After the backup")
	w.reaches(w.arrives(tr).SessionID, session.Working)
	_, err := host.Restore(t.Context(), w.Home, filepath.Join(w.Home.Backups(), "none.db"))
	require.True(t, fault.Is(err, fault.NotFound), err)
	w.quit()

	path, err := w.Home.Database()
	require.NoError(t, err)
	ruined := []byte(w.read(path))
	copy(ruined[100:], bytes.Repeat([]byte{0xff}, 8000))
	require.NoError(t, os.WriteFile(path, ruined, 0o600))
	_, err = engine.Open(t.Context(), engine.Options{Home: w.Home})
	require.True(t, fault.Is(err, fault.Damaged), err)
	require.ErrorContains(t, err, "switchboard database restore")

	backups, err := engine.DatabaseBackups(w.Home)
	require.NoError(t, err)
	require.Len(t, backups, 3)
	info, err := os.Stat(backups[0].Path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
	done, err := host.Restore(t.Context(), w.Home, "")
	require.NoError(t, err)
	require.Equal(t, string(ruined), w.read(done.Kept, "switchboard.db"))

	w.open()
	w.check(tr)
	w.events(tr, started, seen)
	require.Len(t, w.sessions(), 1)
	w.reaches(id, session.Stopped)
}

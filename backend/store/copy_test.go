package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/store"
)

func TestABackupIsFoundFromTheWorkingFolder(t *testing.T) {
	s, _ := open(t, "One")
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("kept-backups", 0o700))
	from := filepath.Join("kept-backups", "one.db")
	require.NoError(t, s.Copy(t.Context(), from))

	to := filepath.Join(t.TempDir(), "restored.db")
	require.NoError(t, store.CopyFile(t.Context(), from, to))
	require.FileExists(t, to)
}

func TestAnEmptyFileIsNoBackup(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "empty.db"), filepath.Join(t.TempDir(), "restored.db")
	require.NoError(t, os.WriteFile(from, nil, 0o600))
	require.ErrorContains(t, store.CopyFile(t.Context(), from, to), "is not a Switchboard database")
	require.NoFileExists(t, to)
}

func TestARestoredDatabaseHearsOnlyTheOwnerAndNothingAgain(t *testing.T) {
	s, _ := open(t)
	setup := chat.Setup{ID: "one"}
	setup.SetOwner("UOWNER")
	setup.Put(chat.Person{ID: "UGONE"})
	require.NoError(t, s.Write(func(tx *store.Tx) error {
		return errors.Join(tx.SaveSlack(setup), tx.Hear(chat.Heard{Key: "C1/1"}), tx.ForgetOutside())
	}))
	now, err := s.Slack()
	require.NoError(t, err)
	require.Equal(t, setup.People[:1], now.People)
	waiting, err := s.Unhandled()
	require.NoError(t, err)
	require.Empty(t, waiting)
}

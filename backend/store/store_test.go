package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

// open makes a store with the sessions named, in a folder whose name a URL would trip over.
func open(t *testing.T, titles ...string) (*store.Store, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a b?#%41 語.db")
	s, err := store.Open(t.Context(), path, clockwork.NewRealClock())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	require.NoError(t, s.Write(func(tx *store.Tx) error {
		err := tx.SaveProject(project.Project{ID: "p", Name: "api"})
		for i, title := range titles {
			id := fmt.Sprint("s", i)
			err = errors.Join(err, tx.SaveStart(session.Start{ID: id}), tx.SaveWorkspace(workspace.Workspace{ID: id, ProjectID: "p"}),
				tx.SaveSession(session.Session{ID: id, ProjectID: "p", StartID: id, WorkspaceID: id, Title: title}))
		}
		return err
	}))
	require.FileExists(t, path)
	return s, path
}

func TestAWriteThatFailsStoresAndAnnouncesNothing(t *testing.T) {
	s, _ := open(t)
	changes := s.Feed.Subscribe()
	changes.Take()
	require.Error(t, s.Write(func(tx *store.Tx) error {
		return errors.Join(tx.SaveProject(project.Project{ID: "q", Name: "other", Path: "q"}), errors.New("no"))
	}))
	_, err := s.Project("other")
	require.True(t, fault.Is(err, fault.NotFound))
	require.Empty(t, changes.Take().Changes)
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	s, path := open(t)
	require.NoError(t, s.Close())
	db, err := sql.Open("sqlite", "file:"+strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(path))
	require.NoError(t, err)
	_, err = db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)")
	require.NoError(t, errors.Join(err, db.Close()))
	before, err := os.ReadFile(path)
	require.NoError(t, err)

	_, err = store.Open(t.Context(), path, clockwork.NewRealClock())
	require.ErrorContains(t, err, "newer Switchboard")
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, before, after)
}

func TestLargeMessagesAreStoredApartAndChangesAreFoundByRev(t *testing.T) {
	s, _ := open(t, "One")
	call := session.Message{SessionID: "s0", Kind: session.MessageCall, Key: "call"}
	require.NoError(t, s.Jot(func(tx *store.Tx) error {
		return errors.Join(tx.SaveMessage(&call), tx.Say("s0", session.MessageText, "later"))
	}))
	page, err := s.Messages("s0", store.Window{Limit: 1})
	require.NoError(t, err)
	require.True(t, page.More)
	require.Equal(t, "later", page.Messages[0].Text)

	call.Extra.Result = &session.Result{Output: strings.Repeat("x", 10<<20)}
	require.NoError(t, s.Jot(func(tx *store.Tx) error { return tx.SaveMessage(&call) }))
	changed, err := s.Messages("s0", store.Window{ChangedSince: &page.Rev})
	require.NoError(t, err)
	require.Len(t, changed.Messages, 1)
	require.True(t, changed.Messages[0].Clipped)
	require.Less(t, len(changed.Messages[0].Extra.Result.Output), 10<<10)
	whole, err := s.Message("s0", call.Seq)
	require.NoError(t, err)
	require.Len(t, whole.Extra.Result.Output, 10<<20)
}

func TestSearchTakesAnyTextLiterally(t *testing.T) {
	s, _ := open(t, "Export drops the zone", "Other", "Gone")
	streamed := session.Message{SessionID: "s1", Kind: session.MessageText, Text: "It ends at", Streaming: true}
	require.NoError(t, s.Write(func(tx *store.Tx) error {
		err := tx.SaveMessage(&streamed)
		streamed.Text, streamed.Streaming = `It ends at TestExportKeepsZone: "a OR b*" 時間帯がずれる`, false
		_, deleted := tx.EditSession("s2", func(s *session.Session) { s.DeletedAt = 1 })
		return errors.Join(err, deleted, tx.SaveMessage(&streamed), tx.Say("s2", session.MessageText, "export"))
	}))
	for query, want := range map[string][]string{
		"EXPORT": {"s0", "s1"}, "keepszone it": {"s1"}, `"a OR b*"`: {"s1"}, "時間帯": {"s1"},
		"export NOT zone": nil, "%": nil, `(" \x00`: nil, " ": nil,
	} {
		hits, err := s.Search(query, 0)
		require.NoError(t, err, query)
		var got []string
		for _, hit := range hits.Items {
			got = append(got, hit.Session.ID)
		}
		require.Equal(t, want, got, query)
	}
}

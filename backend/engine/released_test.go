package engine_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/backup"
	"switchboard/backend/engine"
	"switchboard/backend/home"
	"switchboard/backend/testkit/stage"
)

// recorded is what a release said of its own data folder.
type recorded struct {
	// At is when it was said. Jobs expire and history is pruned, so it holds only then.
	At      time.Time        `json:"at"`
	Rows    map[string]int   `json:"rows"`
	Answers []recordedAnswer `json:"answers"`
}

type recordedAnswer struct {
	Name string          `json:"name"`
	In   json.RawMessage `json:"in"`
	Out  json.RawMessage `json:"out"`
}

// A release's folder in testdata is never edited. release_test.go writes one.
func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	releases, err := filepath.Glob("testdata/releases/*")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		read := func(name string) []byte {
			content, err := os.ReadFile(filepath.Join(release, name))
			require.NoError(t, err)
			return content
		}
		unpacked, err := gzip.NewReader(bytes.NewReader(read("switchboard.db.gz")))
		require.NoError(t, err)
		database, err := io.ReadAll(unpacked)
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "switchboard.db"), database, 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "config.yaml"), read("config.yaml"), 0o600))
		var then recorded
		require.NoError(t, json.Unmarshal(read("recorded.json"), &then))

		e, err := engine.Open(t.Context(), engine.Options{Home: home.Dir(dir), Clock: clockwork.NewFakeClockAt(then.At)})
		require.NoError(t, err)
		for _, answer := range then.Answers {
			now, err := api.Table.Bind(e).Call(stage.User(t.Context()), answer.Name, answer.In)
			require.NoError(t, err, answer.Name)
			var want, got any
			require.NoError(t, errors.Join(json.Unmarshal(answer.Out, &want), json.Unmarshal(now, &got)))
			stillSays(t, release+": "+answer.Name, want, got)
		}
		require.NoError(t, e.Close())
		rows := countRows(t, filepath.Join(dir, "switchboard.db"))
		for table, count := range then.Rows {
			require.GreaterOrEqual(t, rows[table], count, "%s: %s", release, table)
		}
		_, err = backup.Parse(string(read("settings.json")))
		require.NoError(t, err)
	}
}

// stillSays lets a later version add keys to an answer, and nothing else. What an answer says of the computer
// that it was made on does not count.
func stillSays(t *testing.T, where string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		now, _ := got.(map[string]any)
		for key, value := range want {
			if !slices.Contains([]string{"inForce", "nextAt", "disk", "file", "path"}, key) {
				stillSays(t, where+"."+key, value, now[key])
			}
		}
	case []any:
		now, _ := got.([]any)
		require.Len(t, now, len(want), where)
		for i := range want {
			stillSays(t, fmt.Sprint(where, ".", i), want[i], now[i])
		}
	default:
		require.Equal(t, want, got, where)
	}
}

func countRows(t *testing.T, path string) map[string]int {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer db.Close()
	var tables string
	require.NoError(t, db.QueryRow(`SELECT group_concat(name, ' ') FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'`).Scan(&tables))
	rows := map[string]int{}
	for table := range strings.FieldsSeq(tables) {
		var count int
		require.NoError(t, db.QueryRow("SELECT COUNT(*) FROM "+table).Scan(&count))
		rows[table] = count
	}
	return rows
}

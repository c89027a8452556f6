package store

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"switchboard/backend/session"
)

func TestAPageIsReadFromAnIndexInOrder(t *testing.T) {
	t.Parallel()
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "db"), clockwork.NewFakeClock())
	require.NoError(t, err)
	defer s.Close()
	var plan []string
	require.NoError(t, s.db.Callback().Query().After("gorm:query").Register("explain", func(db *gorm.DB) {
		if db.DryRun { // a subquery
			return
		}
		rows, err := s.pools[1].QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+db.Statement.SQL.String(), db.Statement.Vars...)
		require.NoError(t, err)
		defer rows.Close()
		for rows.Next() {
			var step string
			require.NoError(t, rows.Scan(new(int), new(int), new(int), &step))
			plan = append(plan, step)
		}
		require.NoError(t, rows.Err())
	}))
	sessions := func(filter SessionFilter) func() error {
		return func() error { _, err := s.Sessions(filter, Page{}); return err }
	}
	for index, read := range map[string]func() error{
		"sessions_listed ":           sessions(SessionFilter{Archived: true}),
		"sessions_listed_by_project": sessions(SessionFilter{ProjectID: "p"}),
		"sessions_listed_by_state":   sessions(SessionFilter{States: []session.State{session.Failed}}),
		"runs_listed ":               sessions(SessionFilter{Runs: true}),
		"runs_listed_by_project":     sessions(SessionFilter{Runs: true, ProjectID: "p"}),
		"events_by_trigger":          func() error { _, err := s.Events("t", Page{}); return err },
		"workspaces_listed":          func() error { _, err := s.Worktrees("", false, Page{}); return err },
		"title_words":                func() error { _, err := s.matchTitles([]string{"orders", "db"}, 1); return err },
	} {
		plan = nil
		require.NoError(t, read())
		require.Contains(t, plan[0], index)
		require.NotRegexp(t, "TEMP B-TREE|MATERIALIZE|AUTOMATIC", strings.Join(plan, "\n"), index)
	}
}

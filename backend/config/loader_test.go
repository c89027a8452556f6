package config

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

const shipForTriggers = "restrictions:\n  agents: {ship: [trigger]}\n"

func loaded(t *testing.T) *Loader {
	t.Helper()
	l := &Loader{Path: filepath.Join(t.TempDir(), FileName)}
	require.NoError(t, os.WriteFile(l.Path, []byte(shipForTriggers), 0o600))
	require.Contains(t, l.State().File.Restrictions.Agents, Ship)
	return l
}

var clearings = map[string]func(path string) error{
	"emptied": func(path string) error { return os.Truncate(path, 0) },
	"removed": os.Remove,
}

func TestAReadInTheMiddleOfASaveLiftsNoRestriction(t *testing.T) {
	beginnings := map[string]func(string) error{
		"half written": func(path string) error { return os.WriteFile(path, []byte("# Who may do what\n"), 0o600) },
		"emptied":      clearings["emptied"],
		"removed":      clearings["removed"],
	}
	for name, begin := range beginnings {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := loaded(t)
				require.NoError(t, begin(l.Path))
				meanwhile := make(chan State, 1)
				go func() { meanwhile <- l.State() }()
				synctest.Wait()
				require.NoError(t, os.WriteFile(l.Path, []byte("restrictions:\n  agent: {}\n"), 0o600))

				require.Contains(t, (<-meanwhile).File.Restrictions.Agents, Ship)
				require.Contains(t, l.State().File.Restrictions.Agents, Ship)
				require.Contains(t, l.State().Problem, "line 2")
			})
		})
	}
}

func TestAFileThatStaysEmptyOrGoneCounts(t *testing.T) {
	for name, empty := range clearings {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := loaded(t)
				require.NoError(t, empty(l.Path))
				require.Empty(t, l.State().File.Restrictions.Agents)
			})
		})
	}
}

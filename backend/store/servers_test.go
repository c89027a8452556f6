package store_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/condition"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func TestAnImportedServerHasNoSecretsAndAwaitsApprovalWheneverItChanges(t *testing.T) {
	s, _ := open(t)
	imported := func(address string) mcp.Server {
		require.NoError(t, s.Write(func(tx *store.Tx) error {
			_, err := tx.ImportServer(mcp.Definition{Name: "docs", URL: address, Headers: []mcp.Variable{{Name: "Authorization", Value: "Bearer made-up"}}})
			return err
		}))
		server, err := s.Server("Docs")
		require.NoError(t, err)
		return server
	}
	first := imported("https://example.com/a")
	require.False(t, first.Approved)
	require.Equal(t, []mcp.Variable{{Name: "Authorization", Secret: true}}, first.Headers)
	first.Approved, first.SignedIn = true, true
	require.NoError(t, s.Write(func(tx *store.Tx) error { return tx.SaveServer(first) }))
	require.Equal(t, first, imported("https://example.com/a"))
	moved := imported("https://example.com/b")
	require.False(t, moved.Approved || moved.SignedIn)
}

func TestStepsAndOnlyIfUseAServerToo(t *testing.T) {
	s, _ := open(t)
	require.NoError(t, s.Write(func(tx *store.Tx) (err error) {
		for _, d := range []trigger.Draft{
			{Name: "step", Steps: []macro.Step{{Server: "Docs"}}},
			{Name: "only if", OnlyIf: []condition.Condition{{Server: "docs"}}},
			{Name: "neither", Steps: []macro.Step{{Server: "other", Arguments: `{"server": "docs"}`}}},
		} {
			err = errors.Join(err, tx.SaveTrigger(trigger.Trigger{ID: d.Name, Draft: d}))
		}
		return err
	}))
	users, err := s.ServerUsers("docs")
	require.NoError(t, err)
	require.Equal(t, []string{"step", "only if"}, users)
}

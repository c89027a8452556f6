package engine_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/mcp"
	"switchboard/backend/testkit/keyring"
)

func TestASecretThatAnImportDropsLeavesTheKeyring(t *testing.T) {
	w := emptyWorld(t)
	ring := keyring.Start(t, filepath.Join(w.Sandbox.Dir, "ring"))
	w.Setenv(ring.Env)
	require.NoError(t, w.Serve())
	do(w, api.AddServer, mcp.Definition{Name: "db", Command: []string{"db"}, Env: []mcp.Variable{
		{Name: "KEPT", Value: "made-up-one", Secret: true}, {Name: "DROPPED", Value: "made-up-two", Secret: true},
	}})
	do(w, api.ImportSettings, engine.ImportSettings{
		Text: `{"format": "switchboard-settings", "version": 2, "servers": [{"name": "db", "command": ["db"], "env": [{"name": "KEPT", "secret": true}]}]}`,
	})
	left, err := ring.Count()
	require.NoError(t, err)
	require.Equal(t, 1, left)
}

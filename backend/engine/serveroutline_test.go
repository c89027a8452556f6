package engine_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/mcp"
	"switchboard/backend/principal"
)

func TestAnAgentSeesNoValueOfAServersThatCouldBeASecret(t *testing.T) {
	w := newWorld(t)
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	for _, d := range []mcp.Definition{
		{Name: "web", URL: web.URL + "/s/unguessable/mcp", Headers: []mcp.Variable{{Name: "X-Signature", Value: "unguessable"}}},
		{Name: "program", Command: []string{"false", "-k", "unguessable"}, Env: []mcp.Variable{{Name: "STRIPE_SK", Value: "unguessable"}}},
	} {
		require.Contains(t, do(w, api.AddServer, d).Target, "unguessable")
		require.NotEmpty(t, refused(w, api.ReconnectServer, engine.Ref{ID: d.Name}).Message)
	}
	listed, err := api.ListServers.JSON(principal.With(t.Context(), principal.Agent), w, engine.None{})
	require.NoError(t, err)
	require.Contains(t, string(listed), "STRIPE_SK")
	require.NotContains(t, string(listed), "unguessable")
}

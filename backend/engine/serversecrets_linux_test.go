package engine_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/mcp"
	"switchboard/backend/testkit/keyring"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/testkit/stage"
)

func TestAServersSecretsStayInTheKeyringAndReachOnlyThatServer(t *testing.T) {
	const kept, named, header = "made-up-kept-value", "made-up-named-value", "made-up-header-value"
	w := emptyWorld(t)
	ring := keyring.Start(t, filepath.Join(w.Sandbox.Dir, "ring"))
	entries := func() int {
		n, err := ring.Count()
		require.NoError(t, err)
		return n
	}
	w.Setenv(ring.Env, "MINE="+named, "PATH="+w.Sandbox.Bin+":"+filepath.Dir(node)+":/usr/bin:/bin")
	require.NoError(t, w.Serve())

	// The program is one of Claude Code's, and prints its secrets.
	claudeFile, err := json.Marshal(map[string]any{"mcpServers": map[string]any{"everything": map[string]any{
		"command": "sh", "env": map[string]string{"API_KEY": kept, "OTHER": "${MINE}"},
		"args": []string{"-c", `echo $$ > pid; env > env; echo "$API_KEY $OTHER" >&2; exec node "$0"`, sandbox.Package("@modelcontextprotocol", "server-everything", "dist", "index.js")},
	}}})
	require.NoError(t, err)
	w.write(filepath.Join(w.Sandbox.Home, ".claude.json"), string(claudeFile))
	said := fmt.Sprint(do(w, api.ListServerOffers, engine.None{}), do(w, api.AdoptServer, engine.Ref{ID: "everything"}))
	require.Equal(t, 1, entries())
	echoed := do(w, api.CallServerTool, engine.CallTool{Server: "everything", Tool: "get-env"}).Text
	require.Contains(t, echoed, `"API_KEY": "[hidden]"`)
	env := w.read(w.Sandbox.Home, "env")
	require.Contains(t, env, "API_KEY="+kept)
	require.Contains(t, env, "OTHER="+named)
	require.NotRegexp(t, "MINE=|ANTHROPIC|GH_|DBUS|SWITCHBOARD_HOME", env)
	require.Contains(t, w.serverIs("everything", mcp.Connected).Stderr, "[hidden] [hidden]")

	authority := mcpserve.NewAuthority()
	web := mcpserve.Start(t, mcpserve.Options{Wrap: func(next http.Handler) http.Handler {
		return authority.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Team") != header {
				http.Error(w, "which team?", http.StatusForbidden)
				return
			}
			next.ServeHTTP(w, r)
		}))
	}})
	ref, echo := engine.Ref{ID: "web"}, engine.CallTool{Server: "web", Tool: "echo", Arguments: `{"text": "in"}`}
	added := do(w, api.AddServer, mcp.Definition{Name: "web", URL: web.URL, Headers: []mcp.Variable{{Name: "X-Team", Value: header, Secret: true}}})
	require.Contains(t, refused(w, api.ReconnectServer, ref).Message, "switchboard server login web")
	w.serverIs("web", mcp.NeedsSignIn)
	do(w, api.SignInToServer, ref)
	back, err := http.Get(do(w, api.SignInToServer, ref).URL)
	require.NoError(t, err)
	require.NoError(t, back.Body.Close())
	require.True(t, do(w, api.AwaitServerSignIn, ref).SignedIn)
	do(w, api.UpdateServer, engine.UpdateServer{ID: "web", Definition: added.Definition})
	require.Equal(t, "in", do(w, api.CallServerTool, echo).Text)
	authority.Revoke(false)
	require.Equal(t, "in", do(w, api.CallServerTool, echo).Text, "the token is renewed")

	program := "/proc/" + strings.TrimSpace(w.read(w.Sandbox.Home, "pid")) + "/cwd"
	require.FileExists(t, program)
	require.NoError(t, w.Kill())
	require.Eventually(t, func() bool { _, err := os.Stat(program); return err != nil }, stage.Patience, 10*time.Millisecond, "the program outlives a crash")
	require.NoError(t, w.Serve())
	authority.Revoke(false)
	require.Equal(t, "in", do(w, api.CallServerTool, echo).Text, "the new refresh token was kept")
	authority.Revoke(true)
	require.Contains(t, refused(w, api.CallServerTool, echo).Message, "wants you to sign in")

	said += echoed + fmt.Sprint(do(w, api.ListServers, engine.None{}))
	require.NoError(t, filepath.WalkDir(string(w.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			said += w.read(path)
		}
		return err
	}))
	require.Contains(t, said, "X-Team")
	for _, secret := range []string{kept, named, header, mcpserve.TokenPrefix} {
		require.False(t, strings.Contains(said, secret), secret) //nolint:testifylint // NotContains would print the database
	}
	require.False(t, do(w, api.SignOutOfServer, ref).SignedIn)
	require.Equal(t, 2, entries())
	do(w, api.RemoveServer, ref)
	do(w, api.RemoveServer, engine.Ref{ID: "everything"})
	require.Zero(t, entries())
}

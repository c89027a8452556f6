package app

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/transport/host"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/version"
)

func scratchHome(t *testing.T) home.Dir {
	t.Helper()
	dir, err := home.At(t.TempDir())
	require.NoError(t, err)
	return dir
}

// otherVersion is an engine of another release, as far as a window asks.
type otherVersion struct{ op.Caller }

func (otherVersion) Call(context.Context, string, []byte) ([]byte, error) {
	return op.Encode(engine.Status{Version: "0.0.1", PID: 4242})
}

func TestAnEngineOfAnotherVersionIsRefused(t *testing.T) {
	dir := scratchHome(t)
	socket, err := dir.Socket()
	require.NoError(t, err)
	knocks, err := net.Listen("unix", socket)
	require.NoError(t, err)
	server := &http.Server{Handler: httpapi.Handler(otherVersion{})}
	go func() { _ = server.Serve(knocks) }()
	defer server.Close()

	k := newKeeper(func(ctx context.Context) (*host.Link, error) { return host.Run(ctx, dir) })
	err = k.keep(t.Context(), listener{present: func(bool) {}, changes: func(feed.Batch) {}})

	require.True(t, fault.Is(err, fault.Conflict), err)
	require.ErrorContains(t, err, "Switchboard 0.0.1 is already running on this data folder (process 4242), and this window is version "+version.Version)
}

func TestACallThatWaitsForAnEngineEndsWithTheApp(t *testing.T) {
	a := &app{engine: newKeeper(nil)}
	a.life, a.quit = context.WithCancel(t.Context())
	go a.quit()
	_, err := a.call("app.status", nil)
	require.JSONEq(t, `{"kind": "no-engine", "message": "Switchboard is quitting. Open it again to carry on."}`, rejection(err))
}

package httpapi_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/transport/httpapi"
)

func TestAnAnswerThatIsCutShortMeansTheEngineHasGone(t *testing.T) {
	dir, err := home.At(t.TempDir())
	require.NoError(t, err)
	socket, err := dir.Socket()
	require.NoError(t, err)
	listener, err := net.Listen("unix", socket)
	require.NoError(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = w.Write([]byte("["))
	})}}
	server.Start()
	defer server.Close()

	client, err := httpapi.Dial(t.Context(), socket)
	require.NoError(t, err)
	defer client.Close()
	_, err = client.Call(t.Context(), "jobs.offers", nil)
	require.True(t, fault.Is(err, fault.NoEngine), err)
}

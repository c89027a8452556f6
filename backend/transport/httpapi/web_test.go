package httpapi_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/transport/httpapi"
)

type whoAsks struct{ op.Caller }

func (whoAsks) Call(ctx context.Context, _ string, _ []byte) ([]byte, error) {
	return []byte(principal.From(ctx)), nil
}

func TestTheWebIsForTheTokensHolderOnItsOwnPages(t *testing.T) {
	web := httpapi.Web(whoAsks{}, fstest.MapFS{"index.html": {Data: []byte("page")}}, "secret")
	send := func(change func(*http.Request)) *httptest.ResponseRecorder {
		request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:7777/api/app.status", nil)
		request.Header.Set("Authorization", "Bearer secret")
		request.Header.Set("Origin", "http://127.0.0.1:7777")
		change(request)
		answer := httptest.NewRecorder()
		web.ServeHTTP(answer, request)
		return answer
	}
	require.Equal(t, "user", send(func(*http.Request) {}).Body.String())
	require.Equal(t, "agent", send(func(r *http.Request) { r.Header.Set("Switchboard-Principal", "trigger") }).Body.String())

	for name, c := range map[string]struct {
		status int
		change func(*http.Request)
	}{
		"no token":       {http.StatusUnauthorized, func(r *http.Request) { r.Header.Del("Authorization") }},
		"a wrong token":  {http.StatusUnauthorized, func(r *http.Request) { r.Header.Set("Authorization", "Bearer secre") }},
		"a dotted path":  {http.StatusNotFound, func(r *http.Request) { r.Header.Del("Authorization"); r.URL.Path = "/x/../api/app.status" }},
		"another origin": {http.StatusForbidden, func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:8888") }},
		"a rebound name": {http.StatusForbidden, func(r *http.Request) { r.Header.Del("Origin"); r.Host = "localhost.example:7777" }},
		"a huge body": {http.StatusRequestEntityTooLarge, func(r *http.Request) {
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat("x", 25<<20+1))), -1
		}},
	} {
		require.Equal(t, c.status, send(c.change).Code, name)
	}
}

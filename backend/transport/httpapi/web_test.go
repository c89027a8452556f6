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
	return []byte(string(principal.From(ctx)) + " over " + string(op.SurfaceOf(ctx))), nil
}

func (whoAsks) UseToken(ctx context.Context, secret string, work func(context.Context)) (bool, error) {
	if secret == "made" {
		work(principal.With(ctx, principal.Token("dashboard")))
	}
	return secret == "made", nil
}

func TestTheSocketTakesACallerForTheUserOrForLess(t *testing.T) {
	for said, want := range map[[2]string]string{
		{}: "user over local", {"agent", "mcp"}: "agent over mcp", {"token:dashboard", "chat"}: "agent over chat",
	} {
		request, answer := httptest.NewRequest(http.MethodPost, "/api/app.status", nil), httptest.NewRecorder()
		request.Header.Set("Switchboard-Principal", said[0])
		request.Header.Set("Switchboard-Surface", said[1])
		httpapi.Handler(whoAsks{}).ServeHTTP(answer, request)
		require.Equal(t, want, answer.Body.String())
	}
}

func TestTheWebIsForTheTokensHolderOnItsOwnPages(t *testing.T) {
	web := httpapi.Web{
		Caller: whoAsks{}, Tokens: whoAsks{}, UserToken: "secret", Pages: fstest.MapFS{"index.html": {Data: []byte("page")}}, MCP: http.NotFoundHandler(),
	}.Handler()
	send := func(change func(*http.Request)) *httptest.ResponseRecorder {
		request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:7777/api/app.status", nil)
		request.Header.Set("Authorization", "Bearer secret")
		request.Header.Set("Origin", "http://127.0.0.1:7777")
		change(request)
		answer := httptest.NewRecorder()
		web.ServeHTTP(answer, request)
		return answer
	}
	require.Equal(t, "user over http", send(func(*http.Request) {}).Body.String())
	require.Equal(t, "token:dashboard over http", send(func(r *http.Request) {
		r.Header.Set("Authorization", "bearer made")
		r.Header.Set("Switchboard-Principal", "user")
		r.Header.Set("Switchboard-Surface", "local")
	}).Body.String(), "no header says who calls")

	for name, c := range map[string]struct {
		status int
		change func(*http.Request)
	}{
		"no token":       {http.StatusUnauthorized, func(r *http.Request) { r.Header.Del("Authorization") }},
		"a wrong token":  {http.StatusUnauthorized, func(r *http.Request) { r.Header.Set("Authorization", "Bearer secre") }},
		"MCP, no token":  {http.StatusUnauthorized, func(r *http.Request) { r.Header.Del("Authorization"); r.URL.Path = "/mcp" }},
		"no host":        {http.StatusForbidden, func(r *http.Request) { r.Header.Del("Origin"); r.Host = "" }},
		"a null origin":  {http.StatusForbidden, func(r *http.Request) { r.Header.Set("Origin", "null") }},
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

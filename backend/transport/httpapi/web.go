package httpapi

import (
	"context"
	"crypto/subtle"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/principal"
)

// Tokens knows the tokens that the user has made.
type Tokens interface {
	// UseToken runs work as the secret's holder, with a context that ends if the token is revoked. It reports
	// false if no token has that secret.
	UseToken(ctx context.Context, secret string, work func(context.Context)) (bool, error)
}

// Web is what is served on TCP. There the token alone says who calls.
type Web struct {
	Caller op.Caller
	Tokens Tokens
	// UserToken makes its holder the user.
	UserToken string
	Pages     fs.FS
	MCP       http.Handler
}

var errNoToken = fault.New(fault.Forbidden, "The token is missing, wrong or revoked. Send one from `switchboard token create` as `Authorization: Bearer TOKEN`, or open the address that `switchboard serve --listen` printed.")

// Handler serves the frontend to anyone, and the rest to holders of a token. It answers only to a loopback
// name, which defeats DNS rebinding, and only to its own pages.
func (web Web) Handler() http.Handler {
	guarded, pages := routes(web.Caller), http.FileServerFS(web.Pages)
	guarded.HandleFunc("GET /api/openapi.json", serveOpenAPI)
	guarded.Handle("/mcp", web.MCP)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "no-referrer")
		origin := r.Header.Get("Origin")
		switch {
		case !Loopback(r.Host):
			refuse(w, http.StatusForbidden, fault.New(fault.Forbidden, "Switchboard answers only to localhost. Reach another computer's through an SSH tunnel."))
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, fault.New(fault.Forbidden, "Another site's page may not call Switchboard."))
		case strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/mcp":
			web.admit(guarded, w, r)
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

func (web Web) admit(next http.Handler, w http.ResponseWriter, r *http.Request) {
	serve := func(ctx context.Context) {
		// A write to a reader that has stopped reading does not heed the context.
		defer context.AfterFunc(ctx, func() { _ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Second)) })()
		next.ServeHTTP(w, r.WithContext(op.Via(ctx, op.HTTP)))
	}
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	var known bool
	var err error
	switch {
	case !strings.EqualFold(scheme, "Bearer") || secret == "":
	case subtle.ConstantTimeCompare([]byte(secret), []byte(web.UserToken)) == 1:
		serve(principal.With(r.Context(), principal.User))
		return
	default:
		known, err = web.Tokens.UseToken(r.Context(), secret, serve)
	}
	if err != nil {
		refuse(w, statusOf(err), err)
	} else if !known {
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, errNoToken)
	}
}

// Loopback reports whether an address, with or without a port, names this computer.
func Loopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

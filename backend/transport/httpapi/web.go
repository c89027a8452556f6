package httpapi

import (
	"crypto/subtle"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/op"
)

// Web serves the frontend and, to holders of the token, the caller. It answers only to a loopback name,
// which defeats DNS rebinding, and only to its own pages.
func Web(caller op.Caller, frontend fs.FS, token string) http.Handler {
	api, pages := Handler(caller), http.FileServerFS(frontend)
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
		case !strings.HasPrefix(r.URL.Path, "/api/"):
			pages.ServeHTTP(w, r)
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			refuse(w, http.StatusUnauthorized, fault.New(fault.Forbidden, "The token is missing or wrong. Open the address that `switchboard serve --listen` printed."))
		default:
			api.ServeHTTP(w, r)
		}
	})
}

// Loopback reports whether an address, with or without a port, names this computer.
func Loopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// Package httpapi carries operations and the change feed over HTTP: on the socket, where being able to
// open it is the proof of who calls, and on TCP, behind a token.
//
//	POST /api/NAME          the input as JSON; answers the output, or a fault with a status that is not 200
//	GET  /api/feed          one batch of changes a line, for as long as the client listens
//	GET  /api/openapi.json  describes those two; on TCP only, as are /mcp and the frontend
package httpapi

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
)

const (
	principalHeader = "Switchboard-Principal"
	surfaceHeader   = "Switchboard-Surface"
	feedType        = "application/x-ndjson"
)

// MaxBody is the most bytes that a request can have.
const MaxBody = 25 << 20

var errTooLarge = fault.New(fault.Invalid, "The request is larger than the limit of 25 MB.")

// Handler serves a caller on the socket. Whoever can open that is the user, and can only ask to be taken for less.
func Handler(caller op.Caller) http.Handler {
	next := routes(caller)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := principal.User
		if said := r.Header.Get(principalHeader); said != "" && said != string(principal.User) {
			who = principal.Agent
		}
		surface := cmp.Or(op.Surface(r.Header.Get(surfaceHeader)), op.Local)
		next.ServeHTTP(w, r.WithContext(op.Via(principal.With(r.Context(), who), surface)))
	})
}

// routes serves a caller for the principal and the surface in each request's context.
func routes(caller op.Caller) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{name}", func(w http.ResponseWriter, r *http.Request) {
		out, err := call(caller, w, r)
		if err != nil {
			refuse(w, statusOf(err), err)
			return
		}
		w.Header().Set("Content-Type", jsonType)
		_, _ = w.Write(out) //nolint:gosec // JSON, and labelled so
	})
	mux.HandleFunc("GET /api/feed", func(w http.ResponseWriter, r *http.Request) { stream(caller, w, r) })
	return mux
}

// stream writes the feed. A reader that does not keep up blocks only this call, while the feed merges what it has missed.
func stream(caller op.Caller, w http.ResponseWriter, r *http.Request) {
	begun := false
	err := caller.Watch(r.Context(), func(batch feed.Batch) error {
		begun = true
		w.Header().Set("Content-Type", feedType)
		line, err := op.Encode(batch)
		if err == nil {
			_, err = w.Write(append(line, '\n'))
		}
		return errors.Join(err, http.NewResponseController(w).Flush())
	})
	if !begun {
		refuse(w, statusOf(err), err)
	}
}

func call(caller op.Caller, w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxBody {
		return nil, errTooLarge
	}
	in, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, err
	}
	return caller.Call(r.Context(), r.PathValue("name"), in)
}

func statusOf(err error) int {
	if errors.Is(err, errTooLarge) {
		return http.StatusRequestEntityTooLarge
	}
	switch fault.From(err).Kind {
	case fault.Invalid:
		return http.StatusBadRequest
	case fault.NotFound:
		return http.StatusNotFound
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.Conflict, fault.Confirm, fault.NeedsUser:
		return http.StatusConflict
	case fault.Offline, fault.Unavailable, fault.RateLimited, fault.NoEngine:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

func refuse(w http.ResponseWriter, status int, err error) {
	body, _ := op.Encode(fault.From(err))
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_, _ = w.Write(body) //nolint:gosec // JSON, and labelled so
}

package mcp

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
)

// web carries a connection's requests. It adds the headers, bounds the answers,
// and notices what the SDK keeps to itself.
type web struct {
	conn    *conn
	base    *http.Transport
	headers []Variable
	tokens  *tokens
	// streamed is true once the stream for updates has been open.
	streamed atomic.Bool
}

func (c *conn) dialWeb(d Definition) (_ sdk.Transport, release func(), err error) {
	if err := checkURL(d.URL); err != nil {
		return nil, nil, err
	}
	w := &web{conn: c, headers: d.Headers, base: &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: c.hub.Dial, ForceAttemptHTTP2: true, IdleConnTimeout: 2 * pulse, MaxIdleConnsPerHost: 4}}
	if c.server.SignedIn {
		if w.tokens, err = loadTokens(c.ctx, c.server, &c.link.hide); err != nil {
			return nil, nil, err
		}
	}
	client := &http.Client{Transport: w, CheckRedirect: sameOrigin}
	if d.SSE {
		return &sdk.SSEClientTransport{Endpoint: d.URL, HTTPClient: client}, w.base.CloseIdleConnections, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: d.URL, HTTPClient: client}, w.base.CloseIdleConnections, nil
}

// sameOrigin follows only a redirect that keeps the method and takes the headers to no other server.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0]; len(via) > 5 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

func (w *web) RoundTrip(req *http.Request) (*http.Response, error) {
	c := w.conn
	if req.Method == http.MethodDelete {
		// This only takes leave, and a server that hangs must not hold up quitting.
		ctx, cancel := context.WithTimeout(req.Context(), time.Second)
		defer cancel()
		req = req.WithContext(ctx)
	}
	resp, err := w.send(req)
	switch {
	case err != nil && req.Context().Err() != nil:
		return nil, err
	case err != nil:
		c.end(err)
		return nil, err
	case req.Method == http.MethodGet && !c.server.SSE && req.Header.Get("Last-Event-ID") == "":
		w.noteStream(resp)
	case req.Method == http.MethodGet && resp.StatusCode == http.StatusOK && !c.server.SSE:
		c.tell((*Listener).missed)
	}
	if resp.StatusCode == http.StatusOK && isStream(resp) {
		if abort, ok := req.Context().Value(abortKey{}).(context.CancelCauseFunc); ok {
			resp.Body = &bounded{ReadCloser: resp.Body, over: func() { abort(c.tooLarge()) }}
		}
		return resp, nil
	}
	// The SDK would read it without a limit, and end the connection if it broke off.
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, largestMessage+1))
	if len(body) > largestMessage {
		err = c.tooLarge()
	}
	if err != nil {
		return nil, err
	}
	whole := *resp
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

func isStream(resp *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Type")), "text/event-stream")
}

// noteStream sees the answer to a request for the stream of updates. The SDK carries on in silence both when that is
// refused and when it had to be opened again, with whatever came in between lost.
func (w *web) noteStream(resp *http.Response) {
	c := w.conn
	c.hub.mu.Lock()
	c.deaf = resp.StatusCode != http.StatusOK || !isStream(resp)
	c.hub.mu.Unlock()
	if w.streamed.Swap(true) {
		c.tell((*Listener).missed)
	}
}

// send tries once more with a new token if the server refuses one that had not expired.
func (w *web) send(req *http.Request) (*http.Response, error) {
	c, refused := w.conn, ""
	for {
		out := req.Clone(req.Context())
		for _, header := range w.headers {
			out.Header.Set(header.Name, header.Value)
		}
		var token string
		var err error
		if w.tokens != nil {
			if token, err = w.tokens.get(c.ctx, refused); err != nil {
				return nil, err
			}
			out.Header.Set("Authorization", "Bearer "+token)
		}
		if refused != "" && req.GetBody != nil {
			if out.Body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
		resp, err := w.base.RoundTrip(out)
		if err != nil {
			return nil, fault.New(fault.Offline, "%s cannot be reached: %s. Check its address and the network.", c.server.Name, c.saying(err.Error()))
		}
		if resp.StatusCode != http.StatusUnauthorized {
			return resp, nil
		}
		_ = resp.Body.Close()
		if token == "" || refused != "" {
			return nil, signedOut(c.server)
		}
		refused = token
	}
}

// bounded is the stream of one request's answer.
type bounded struct {
	io.ReadCloser
	read int
	over func()
}

func (b *bounded) Read(data []byte) (int, error) {
	n, err := b.ReadCloser.Read(data)
	if b.read += n; b.read > largestMessage {
		b.over()
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

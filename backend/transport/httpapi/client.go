package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
)

var errGone = fault.New(fault.NoEngine, "Switchboard has stopped. Open the app, or run `switchboard serve`.")

// Client is the caller for an engine in another process.
type Client struct{ http http.Client }

// Dial returns a client for the engine on a socket, or an error if nothing listens there.
func Dial(ctx context.Context, socket string) (*Client, error) {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	conn, err := dial(ctx, "", "")
	if err != nil {
		return nil, err
	}
	return &Client{http.Client{Transport: &http.Transport{DialContext: dial, DisableCompression: true}}}, conn.Close()
}

// Close drops the connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

func (c *Client) send(ctx context.Context, method, name string, body []byte) (io.ReadCloser, error) {
	if len(body) > MaxBody {
		return nil, errTooLarge
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://switchboard/api/"+name, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set(principalHeader, string(principal.From(ctx)))
	request.Header.Set(surfaceHeader, string(op.SurfaceOf(ctx)))
	response, err := c.http.Do(request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errGone)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &fault.Error{}
	if err := json.NewDecoder(response.Body).Decode(refusal); err != nil {
		return nil, fmt.Errorf("the engine answered %s", response.Status)
	}
	return nil, refusal
}

// Call runs an operation for the principal in ctx.
func (c *Client) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	body, err := c.send(ctx, http.MethodPost, name, in)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	out, err := io.ReadAll(body)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errGone)
	}
	return out, nil
}

// Watch follows the change feed.
func (c *Client) Watch(ctx context.Context, each func(feed.Batch) error) error {
	body, err := c.send(ctx, http.MethodGet, "feed", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var batch feed.Batch
		if lines.Decode(&batch) != nil {
			return cmp.Or(ctx.Err(), errGone)
		}
		if err := each(batch); err != nil {
			return err
		}
	}
}

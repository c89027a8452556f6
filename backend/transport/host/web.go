package host

import (
	"context"
	"crypto/rand"
	"io/fs"
	"net"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/transport/mcpserver"
)

// Web is the frontend and the operations on a loopback port.
type Web struct {
	// URL opens the frontend. Its fragment holds the user's token, which lasts as long as the process.
	URL      string
	listener net.Listener
	token    string
}

// Listen takes an address such as 127.0.0.1:7777, :7777 or 7777.
func Listen(ctx context.Context, address string) (*Web, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	if !httpapi.Loopback(address) {
		return nil, fault.New(fault.Invalid, "%s is not a loopback address, and the connection is not encrypted. Listen on 127.0.0.1 and reach it through an SSH tunnel.", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.New(fault.Invalid, "Cannot listen on %s: %v. Pick another port.", address, err)
	}
	token := rand.Text()
	return &Web{URL: "http://" + listener.Addr().String() + "/#token=" + token, listener: listener, token: token}, nil
}

// Serve answers until ctx ends. The link is one whose engine this process runs.
func (w *Web) Serve(ctx context.Context, link *Link, frontend fs.FS) error {
	return serve(ctx, w.listener, httpapi.Web{
		Caller: link, Tokens: link.tokens, UserToken: w.token, Pages: frontend, MCP: mcpserver.HTTP(ctx, link, httpapi.MaxBody),
	}.Handler())
}

package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"time"

	"github.com/gorilla/websocket"
)

//go:embed page.js
var pageScript string

// page is a window whose page runs the functions of page.js, through WebKit's remote inspector. That is
// turned on by a variable of WebKit's own, so the app needs no hook.
type page struct {
	*window
	socket *websocket.Conn
	target string
	lastID int
}

func (s *screen) inspect(ctx context.Context, binary string) (*page, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	if err := free.Close(); err != nil {
		return nil, err
	}
	p := &page{}
	if p.window, err = s.open(ctx, binary, "WEBKIT_INSPECTOR_HTTP_SERVER="+address); err != nil {
		return nil, err
	}
	var path []byte
	err = poll(ctx, "WebKit's inspector to list the page", 50*time.Millisecond, func() bool {
		path = listedSocket(address)
		return path != nil
	})
	if err != nil {
		return nil, err
	}
	if p.socket, _, err = websocket.DefaultDialer.DialContext(ctx, "ws://"+address+string(path), nil); err != nil {
		return nil, fmt.Errorf("reaching WebKit's inspector: %w", err)
	}
	context.AfterFunc(ctx, func() { _ = p.socket.Close() })
	for p.target == "" {
		event, err := p.receive()
		if err != nil {
			return nil, err
		}
		if event.TargetInfo.Type == "page" {
			p.target = event.TargetInfo.TargetID
		}
	}
	_, err = p.send("Runtime.evaluate", map[string]any{"expression": pageScript})
	return p, err
}

var socketPath = regexp.MustCompile(`/socket/\d+/\d+/WebPage`)

func listedSocket(address string) []byte {
	answer, err := http.Get("http://" + address)
	if err != nil {
		return nil
	}
	defer answer.Body.Close()
	html, _ := io.ReadAll(answer.Body)
	return socketPath.Find(html)
}

func (p *page) close(ctx context.Context) error {
	return errors.Join(p.socket.Close(), p.window.close(ctx))
}

// event is a message of the Target domain, inside which a page's own messages travel.
type event struct {
	TargetInfo struct{ TargetID, Type string }
	Message    string
}

func (p *page) receive() (event, error) {
	var message struct{ Params event }
	err := errors.Join(p.socket.SetReadDeadline(time.Now().Add(patience)), p.socket.ReadJSON(&message))
	return message.Params, err
}

// remote is a value in the page.
type remote struct {
	ObjectID, Description string
	Value                 json.RawMessage
}

func (p *page) send(method string, params map[string]any) (remote, error) {
	p.lastID++
	inner, err := json.Marshal(map[string]any{"id": p.lastID, "method": method, "params": params})
	if err != nil {
		return remote{}, err
	}
	err = p.socket.WriteJSON(map[string]any{
		"id": p.lastID, "method": "Target.sendMessageToTarget", "params": map[string]string{"targetId": p.target, "message": string(inner)},
	})
	for err == nil {
		var received event
		var reply struct {
			ID     int
			Error  struct{ Message string }
			Result struct {
				Result    remote
				WasThrown bool
			}
		}
		if received, err = p.receive(); json.Unmarshal([]byte(received.Message), &reply) != nil || reply.ID != p.lastID {
			continue
		}
		if reply.Result.WasThrown || reply.Error.Message != "" {
			return remote{}, fmt.Errorf("in the page: %s%s%s", reply.Error.Message, reply.Result.Result.Description, reply.Result.Result.Value)
		}
		return reply.Result.Result, nil
	}
	return remote{}, fmt.Errorf("talking to WebKit's inspector: %w", err)
}

// call runs a function of page.js and waits for what it resolves to.
func call[T any](p *page, function string, args ...any) (value T, err error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return value, err
	}
	expression := fmt.Sprintf("bench.%s(...(%s ?? [])).catch((error) => Promise.reject(String(error)))", function, encoded)
	promise, err := p.send("Runtime.evaluate", map[string]any{"expression": expression})
	if err != nil {
		return value, err
	}
	settled, err := p.send("Runtime.awaitPromise", map[string]any{"promiseObjectId": promise.ObjectID, "returnByValue": true})
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal(settled.Value, &value)
}

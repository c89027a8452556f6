package claude

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"switchboard/backend/agent/child"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
	"switchboard/backend/secret"
)

// conn is a claude process and the control protocol on its pipes.
type conn struct {
	cmd    *proc.Cmd
	redact func(string) string
	// stop signals and leaves the input open. On a closed input claude refuses a waiting call and carries on.
	stop   context.CancelFunc
	ending <-chan struct{} // closed by stop, or after the exit
	done   chan struct{}   // closed once the tree is gone; stderr may be read from then on
	stderr child.Tail
	input  *child.Queue[[]byte]

	mu      sync.Mutex
	replies map[string]func(json.RawMessage, error)
}

func newConn(path string, env []string, dir string, args ...string) *conn {
	ctx, stop := context.WithCancel(context.Background())
	cmd := proc.Command(ctx, path, append([]string{
		"--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json",
		"--permission-prompt-tool=stdio", "--setting-sources=user",
	}, args...)...)
	cmd.Dir, cmd.Env, cmd.Contained = dir, slices.Concat(env, []string{"PWD=" + dir}), true
	return &conn{
		cmd: cmd, redact: secret.Redactor(env), stop: stop, ending: ctx.Done(), done: make(chan struct{}),
		input: child.NewQueue[[]byte](), replies: map[string]func(json.RawMessage, error){},
	}
}

// start calls receive for each message in order, and then exited.
func (c *conn) start(receive func(message), exited func(error)) error {
	stdout := &child.Lines{Take: func(line []byte) {
		switch m, ok := decode(line); {
		case ok && m.Type == "control_response":
			c.replied(m)
		case ok:
			receive(m)
		}
	}}
	c.cmd.Stdout, c.cmd.Stderr = stdout, &c.stderr
	stdin, err := c.cmd.StdinPipe()
	if err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		c.stop()
		return fault.New(fault.NeedsUser, "Claude Code could not be started (%v). Check that `claude` runs in a terminal.", err)
	}
	// A write fails only when the process is gone, which its exit reports.
	go c.input.Drain(func(line []byte) { _, _ = stdin.Write(line) })
	go func() {
		err := c.cmd.Wait()
		stdout.Flush()
		c.input.Close()
		c.stop()
		exited(err)
		close(c.done)
	}()
	return nil
}

func (c *conn) ended() bool {
	select {
	case <-c.ending:
		return true
	default:
		return false
	}
}

func (c *conn) write(value object) error {
	if c.ended() {
		return child.ErrEnded
	}
	line, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode a message for claude: %w", err)
	}
	c.input.Push(append(line, '\n'))
	return nil
}

// send makes a control request. reply is not called if the process ends first.
func (c *conn) send(request object, reply func(json.RawMessage, error)) error {
	id := rand.Text()
	c.mu.Lock()
	c.replies[id] = reply
	c.mu.Unlock()
	return c.write(object{"type": "control_request", "request_id": id, "request": request})
}

func (c *conn) replied(m message) {
	c.mu.Lock()
	reply := c.replies[m.Response.RequestID]
	delete(c.replies, m.Response.RequestID)
	c.mu.Unlock()
	switch {
	case reply == nil:
	case m.Response.Subtype == "success":
		reply(m.Response.Response, nil)
	default:
		reply(nil, fault.New(fault.Invalid, "Claude Code refused the change: %s", c.redact(m.Response.Error)))
	}
}

func (c *conn) call(ctx context.Context, request object) (json.RawMessage, error) {
	type answer struct {
		data json.RawMessage
		err  error
	}
	answered := make(chan answer, 1)
	if err := c.send(request, func(data json.RawMessage, err error) { answered <- answer{data, err} }); err != nil {
		return nil, err
	}
	select {
	case a := <-answered:
		return a.data, a.err
	case <-c.ending:
		return nil, child.ErrEnded
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *conn) respond(requestID string, response object) error {
	return c.write(object{"type": "control_response", "response": object{"subtype": "success", "request_id": requestID, "response": response}})
}

func (c *conn) decline(requestID string) error {
	return c.write(object{"type": "control_response", "response": object{"subtype": "error", "request_id": requestID, "error": "Not supported."}})
}

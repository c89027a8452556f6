package mcp

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

// dialProgram starts a server's program. release returns once its whole tree has gone.
func (c *conn) dialProgram(d Definition) (_ sdk.Transport, release func(), err error) {
	marker := "SWITCHBOARD_MCP_SERVER=" + c.server.ID
	if err := proc.EndSurvivors(c.ctx, proc.Identity{}, marker); err != nil {
		return nil, nil, err
	}
	cmd := proc.Command(c.ctx, d.Command[0], d.Command[1:]...)
	home, _ := os.UserHomeDir()
	cmd.Contained, cmd.Dir, cmd.Env = true, cmp.Or(d.Dir, home), []string{marker}
	for name := range strings.FieldsSeq(inherited) {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for _, v := range d.Env {
		cmd.Env = append(cmd.Env, v.Name+"="+v.Value)
	}
	output, messages := io.Pipe()
	cmd.Stdout, cmd.Stderr = &lines{to: messages, stray: &c.link.stderr}, &c.link.stderr
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, fault.New(fault.NeedsUser, "%s did not start: %s. Check its command.", c.server.Name, c.saying(err.Error()))
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait()
		c.end(fault.New(fault.Unavailable, "The program of %s ended (%s). Its last output is in Settings, and in `switchboard server show %[1]s`.", c.server.Name, cmd.ProcessState))
	}()
	go func() {
		<-c.ctx.Done()
		_, _ = input.Close(), output.Close()
	}()
	return &sdk.IOTransport{Reader: output, Writer: input}, func() { <-exited }, nil
}

const (
	// largestMessage leaves room for the escapes in a resource of the largest size, and is below the SDK's own limit.
	largestMessage = 15 << 20
	// codeTooLarge is ours, for the answer that stands in for one that was too large.
	codeTooLarge = -31413
	// edge is how much of each end of such an answer is searched for its id.
	edge = 100
	// mostLines in a second is where a program is made to wait, so that a flood cannot take the processor.
	mostLines = 5000
)

var answerID = lazily(`^\{\s*(?:"jsonrpc":\s*"2.0",\s*)?"id":\s*(\d+)|"id":\s*(\d+)(?:,\s*"jsonrpc":\s*"2.0")?\s*\}\s*$`)

// lines passes a program's messages on. The SDK ends a connection at a stray line or an oversized one, which would
// let one resource hold up every trigger on its server.
type lines struct {
	to, stray io.Writer
	line      []byte
	cut       bool
	count     int
	since     time.Time
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		l.line = append(l.line, piece...)
		if l.cut = l.cut || len(l.line) > largestMessage; l.cut && len(l.line) > 2*edge {
			l.line = append(l.line[:edge:edge], l.line[len(l.line)-edge:]...)
		}
		if piece[len(piece)-1] != '\n' {
			continue
		}
		if err := l.pass(); err != nil {
			return 0, err
		}
		l.line, l.cut = nil, false
		if l.count++; l.count == mostLines {
			time.Sleep(time.Second - time.Since(l.since))
			l.count, l.since = 0, time.Now()
		}
	}
	return len(data), nil
}

func (l *lines) pass() (err error) {
	switch message := bytes.TrimSpace(l.line); {
	case l.cut:
		if id := answerID().FindSubmatch(l.line); id != nil {
			_, err = fmt.Fprintf(l.to, `{"jsonrpc":"2.0","id":%s%s,"error":{"code":%d,"message":"too large"}}`+"\n", id[1], id[2], codeTooLarge)
		}
	case bytes.HasPrefix(message, []byte("{")) && bytes.Contains(message, []byte(`"jsonrpc"`)):
		_, err = l.to.Write(append(message, '\n'))
	default:
		_, err = l.stray.Write(l.line)
	}
	return err
}

const tailSize = 8 << 10

// tail keeps the last whole lines of a program's output.
type tail struct {
	clock   clockwork.Clock
	changed func()

	mu   sync.Mutex
	text []byte
	// midLine is true while the rest of a line whose start was dropped is still to come. It could begin inside a secret.
	midLine, telling bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	if over := len(t.text) - tailSize; over > 0 || t.midLine {
		_, rest, ended := bytes.Cut(t.text[max(over, 0):], []byte("\n"))
		t.text, t.midLine = bytes.Clone(rest), !ended
	}
	if !t.telling {
		t.telling = true
		t.clock.AfterFunc(time.Second, func() {
			t.mu.Lock()
			t.telling = false
			t.mu.Unlock()
			t.changed()
		})
	}
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text), "\uFFFD")
}

package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/sandbox"
)

const patience = time.Minute

// trial is a hub with one approved server, named s.
type trial struct {
	*Hub
	t      *testing.T
	server Server
	woken  chan struct{}
}

func try(t *testing.T, d Definition) *trial {
	d.Name = "s"
	h := &trial{t: t, server: Server{ID: t.TempDir(), Definition: d, Approved: true}, woken: make(chan struct{}, 100)}
	h.Hub = &Hub{
		Clock: clockwork.NewRealClock(), Find: func(string) (Server, error) { return h.server, nil },
		Changed: func() {}, Wake: func(string) { h.woken <- struct{}{} },
	}
	t.Cleanup(h.Close)
	return h
}

func (h *trial) take(pattern Pattern) News {
	h.t.Helper()
	l, err := h.Listen(h.t.Context(), "trigger", "s", pattern, false)
	require.NoError(h.t, err)
	news, err := l.Take(h.t.Context(), false, false)
	require.NoError(h.t, err)
	return news
}

func (h *trial) awaitWake() {
	h.t.Helper()
	select {
	case <-h.woken:
	case <-time.After(patience):
		h.t.Fatal("never woken")
	}
}

func (h *trial) call(tool, arguments string) string {
	h.t.Helper()
	result, err := h.Call(h.t.Context(), "s", tool, json.RawMessage(arguments))
	require.NoError(h.t, err)
	return result.Text
}

func npmServer(name string) string {
	return sandbox.Package("@modelcontextprotocol", name, "dist", "index.js")
}

// onLoopback is preloaded because server-everything listens on every interface. It takes a free port itself,
// since one that was free a moment ago may be another test's by the time that node has started.
const onLoopback = `const { Server } = require("node:net"), fs = require("node:fs"), listen = Server.prototype.listen;
Server.prototype.listen = function (_, ...rest) {
  this.once("listening", () => fs.writeFileSync(__dirname + "/port", String(this.address().port)));
  return listen.call(this, 0, "127.0.0.1", ...rest);
};`

// everythingAt runs server-everything over HTTP, and returns its address and a way to kill it.
func everythingAt(t *testing.T, transport, path string) (string, func()) {
	dir := t.TempDir()
	preload := filepath.Join(dir, "loopback.cjs")
	require.NoError(t, os.WriteFile(preload, []byte(onLoopback), 0o600))
	ctx, stop := context.WithCancel(context.Background())
	cmd := proc.Command(ctx, "node", "-r", preload, npmServer("server-everything"), transport)
	cmd.Env = []string{"HOME=" + dir}
	t.Cleanup(func() { stop(); _ = cmd.Wait() })
	require.NoError(t, cmd.Start())
	var port []byte
	require.Eventually(t, func() bool {
		port, _ = os.ReadFile(filepath.Join(dir, "port"))
		return len(port) > 0
	}, patience, 20*time.Millisecond)
	return "http://127.0.0.1:" + string(port) + path, func() { _ = cmd.Process.Kill() }
}

func TestServerEverythingOnEachTransport(t *testing.T) {
	t.Parallel()
	for transport, path := range map[string]string{"stdio": "", "streamableHttp": "/mcp", "sse": "/sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			d, kill := Definition{Command: []string{"node", npmServer("server-everything")}, Env: []Variable{{Name: "HOME", Value: t.TempDir()}}}, func() {}
			if path != "" {
				d = Definition{SSE: transport == "sse"}
				d.URL, kill = everythingAt(t, transport, path)
			}
			h := try(t, d)
			listed, err := h.Resources(t.Context(), "s")
			require.NoError(t, err)
			require.Equal(t, "text/markdown", listed[0].MIME)
			require.True(t, listed[len(listed)-1].Template)
			tools, err := h.Tools(t.Context(), "s")
			require.NoError(t, err)
			require.Contains(t, tools[0].Schema, `"properties"`)
			require.Equal(t, "Echo: hello", h.call("echo", `{"message": "hello"}`))
			_, err = h.Read(t.Context(), "s", "no://such")
			require.True(t, fault.Is(err, fault.NotFound), err)
			blob, err := h.Read(t.Context(), "s", "demo://resource/dynamic/blob/1")
			require.NoError(t, err)
			require.Contains(t, blob.Text, "Resource 1")

			require.Empty(t, h.take("no://such/*").URIs, "it would accept a subscription to the pattern itself")
			news := h.take("demo://resource/static/document/*")
			require.Len(t, news.Dirty, 7)
			require.True(t, news.Pushed)
			h.call("toggle-subscriber-updates", "")
			h.awaitWake()
			require.NotEmpty(t, h.take("demo://resource/static/document/*").Dirty)
			if kill(); path != "" {
				require.Eventually(t, func() bool { return h.Status(h.server).State == Failed }, patience, 10*time.Millisecond)
			}
		})
	}
}

func TestServerMemoryIsKilledAndComesBackAndItsTreeEnds(t *testing.T) {
	t.Parallel()
	const graph = "memory://knowledge-graph"
	dir := t.TempDir()
	// The child ignores the end of its input, and has left the program's process group.
	script := `echo $$ > pid; echo a stray line; node -e 'const c = require("child_process").spawn("sleep", ["600"], {detached: true, stdio: "ignore"}); c.unref(); console.log(c.pid)' > child; exec node "$0"`
	h := try(t, Definition{Command: []string{"sh", "-c", script, npmServer("server-memory")}, Dir: dir,
		Env: []Variable{{Name: "HOME", Value: dir}, {Name: "MEMORY_FILE_PATH", Value: "${HOME}/graph.jsonl"}}})
	process := func(file string) proc.Identity {
		text, err := os.ReadFile(filepath.Join(dir, file))
		require.NoError(t, err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		require.NoError(t, err)
		return proc.Identify(pid)
	}
	require.True(t, h.take(graph).Pushed)
	require.Empty(t, h.take(graph).Dirty)
	h.call("create_entities", `{"entities": [{"name": "build", "entityType": "job", "observations": ["failed"]}]}`)
	h.awaitWake()
	require.Equal(t, []string{graph}, h.take(graph).Dirty)

	child := process("child")
	require.True(t, child.Alive())
	server, err := os.FindProcess(process("pid").PID)
	require.NoError(t, err)
	require.NoError(t, server.Kill())
	h.awaitWake()
	status := h.Status(h.server)
	require.Contains(t, status.Problem, "ended (signal: killed)")
	require.Contains(t, status.Stderr, "a stray line")
	require.Contains(t, status.Stderr, "running on stdio")
	require.False(t, child.Alive())

	require.Equal(t, []string{graph}, h.take(graph).Dirty, "a new connection reads again")
	content, err := h.Read(t.Context(), "s", graph)
	require.NoError(t, err)
	require.Contains(t, content.Text, `"failed"`)
	child, leader := process("child"), process("pid")
	h.Close()
	require.False(t, child.Alive() || leader.Alive())
}

func TestAnAnswerFarTooLargeLeavesTheConnectionStanding(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"application/json", "text/event-stream"} {
		s := mcpserve.Start(t, mcpserve.Options{Wrap: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("test://endless")) {
					w.Header().Set("Content-Type", kind)
					for _, err := fmt.Fprint(w, "data: "); err == nil; {
						_, err = w.Write(make([]byte, 1<<20))
					}
					return
				}
				next.ServeHTTP(w, r)
			})
		}})
		h := try(t, Definition{URL: s.URL})
		_, err := h.Read(t.Context(), "s", "test://endless")
		require.ErrorContains(t, err, "limit of 5 MB", kind)
		require.Equal(t, "still here", h.call("echo", `{"text": "still here"}`))
		require.Equal(t, 1, s.Requests("initialize"))
		_, err = h.Call(t.Context(), "s", "fail", json.RawMessage(`{"text": "no such row"}`))
		require.ErrorContains(t, err, "The tool fail of s failed: no such row.")
	}
}

func TestHeadersFollowNoRedirectToAnotherServer(t *testing.T) {
	t.Parallel()
	other := mcpserve.Start(t, mcpserve.Options{})
	moved := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	h := try(t, Definition{URL: moved.URL, Headers: []Variable{{Name: "X-Team", Value: "acme"}}})
	require.ErrorContains(t, h.Connect(t.Context(), "s"), "Temporary Redirect")
	require.Zero(t, other.Requests("initialize")+other.Requests("server/discover"))
}

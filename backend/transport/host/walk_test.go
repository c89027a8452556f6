package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/transport/mcpserver"
)

func allBut(grant op.Grant) []op.Grant {
	return slices.DeleteFunc(grant.Values(), func(g op.Grant) bool { return g == grant })
}

func TestEveryOperationIsOnItsSurfacesAndNoOthers(t *testing.T) {
	t.Parallel()
	// The rule is written out here, apart from the code that applies it.
	forAgents := []op.Grant{op.Anyone, op.Read, op.Propose, op.ConfigWrite, op.RepoWrite}
	carried := map[op.Surface][]op.Grant{op.MCP: forAgents, op.Chat: append([]op.Grant{op.Start, op.Answer}, forAgents...)}
	offered := func(spec op.Spec, surface op.Surface) bool {
		grants, narrow := carried[surface]
		return !slices.Contains(spec.Not, surface) && (!narrow || !spec.UserOnly && slices.Contains(grants, spec.Grant))
	}
	// No operation takes this input, so one that is reached refuses it before it does anything.
	const probe = `{"noSuchField": 1}`

	config := "grants:\n  agent: [config:write, repo:write]\n  slack:UALL: [read, propose, session:write, session:answer, config:write, repo:write]\n"
	for i, grant := range carried[op.Chat] {
		rest, _ := json.Marshal(slices.DeleteFunc(allBut(grant), func(g op.Grant) bool { return g == op.Manage }))
		config += fmt.Sprintf("  slack:UBUT%d: %s\n", i, rest)
	}
	f := openFront(t, config)
	user := stage.User(t.Context())
	all := f.token(t, "all", op.Anyone.Values()...)
	with, without := map[op.Grant]bearer{op.Anyone: f.token(t, "none")}, map[op.Grant]bearer{}
	mcpWithout := map[op.Grant]*mcp.ClientSession{}
	for i, grant := range op.Anyone.Values() {
		with[grant], without[grant] = f.token(t, fmt.Sprint("with", i), grant), f.token(t, fmt.Sprint("without", i), allBut(grant)...)
		mcpWithout[grant], _ = connect(t, without[grant].transport(), revisions[i%2])
	}
	near, far := mcp.NewInMemoryTransports()
	_, err := mcpserver.New(t.Context(), f.socket).Connect(t.Context(), far, nil)
	require.NoError(t, err)
	overSocket, _ := connect(t, near, revisions[0])
	overHTTP, _ := connect(t, all.transport(), revisions[1])
	lists := map[*mcp.ClientSession]map[string]*mcp.Tool{overSocket: toolsOf(t, overSocket), overHTTP: toolsOf(t, overHTTP)}

	for _, spec := range api.Table.Specs() {
		call := func(ctx context.Context, caller op.Caller) error {
			_, err := caller.Call(ctx, spec.Name, []byte(probe))
			return err
		}
		reached, needsGrant := "The input of "+spec.Name+" is wrong", "needs the "+string(spec.Grant)+" grant"
		expect := func(way string, want bool, err error) {
			if want {
				require.ErrorContains(t, err, reached, way)
			} else {
				require.True(t, fault.Is(err, fault.Forbidden), "%s, %s: %v", spec.Name, way, err)
			}
		}
		chat := func(id string) context.Context {
			return op.Via(principal.With(t.Context(), principal.Slack(id)), op.Chat)
		}

		for _, surface := range op.Local.Values() {
			expect("the user over "+string(surface), offered(spec, surface), call(op.Via(user, surface), f.socket))
		}
		expect("the agent's command line", offered(spec, op.Local) && !spec.UserOnly && slices.Contains(forAgents, spec.Grant), call(t.Context(), f.socket))
		expect("the browser", offered(spec, op.HTTP), call(user, bearer{base: f.web.URL, secret: "user"}))
		expect("a token with the grant", offered(spec, op.HTTP) && !spec.UserOnly, call(user, with[spec.Grant]))
		expect("a token with every grant", offered(spec, op.HTTP) && !spec.UserOnly, call(user, all))
		expect("a chat user with every grant", offered(spec, op.Chat), call(chat("UALL"), f.inProcess))
		for session, tools := range lists {
			_, err := tool(t.Context(), session, spec.ToolName(), probe)
			if offered(spec, op.MCP) {
				require.ErrorContains(t, err, reached)
				require.Equal(t, spec.Query, tools[spec.ToolName()].Annotations.ReadOnlyHint, spec.Name)
			} else {
				require.ErrorContains(t, err, "unknown tool", spec.Name)
			}
		}
		if spec.Grant == op.Anyone || spec.UserOnly {
			continue
		}
		require.ErrorContains(t, call(user, without[spec.Grant]), needsGrant, spec.Name)
		require.ErrorContains(t, call(user, with[op.Anyone]), needsGrant, spec.Name)
		require.ErrorContains(t, call(chat("UNOBODY"), f.inProcess), needsGrant, spec.Name)
		if i := slices.Index(carried[op.Chat], spec.Grant); i >= 0 {
			require.ErrorContains(t, call(chat(fmt.Sprint("UBUT", i)), f.inProcess), needsGrant, spec.Name)
		}
		if offered(spec, op.MCP) {
			_, err := tool(t.Context(), mcpWithout[spec.Grant], spec.ToolName(), probe)
			require.ErrorContains(t, err, needsGrant, spec.Name)
		}
	}
	require.NotContains(t, toolsOf(t, mcpWithout[op.Propose]), "triggers_pause", "a tool that would be refused is not listed")
}

func TestNoFileGivesAnAgentTheUsersRights(t *testing.T) {
	t.Parallel()
	f := openFront(t, "grants:\n  agent: [manage, session:write, session:answer]\n")
	self, err := api.Self.Call(t.Context(), f.socket, engine.None{})
	require.NoError(t, err)
	require.Equal(t, engine.Self{Principal: principal.Agent, Surface: op.Local, Grants: []op.Grant{op.Read, op.Propose}}, self)
}

// stalled is the connection of a reader that has stopped reading.
type stalled struct {
	*httptest.ResponseRecorder
	lines chan string
}

func (s stalled) Write(line []byte) (int, error) {
	s.lines <- string(line)
	s.lines <- "" // holds the writer until the reader comes back
	return len(line), nil
}

func TestASlowReaderIsToldToStartOverAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	f := openFront(t, "")
	slow := stalled{httptest.NewRecorder(), make(chan string)}
	go httpapi.Handler(f.inProcess).ServeHTTP(slow, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/feed", nil))
	require.Contains(t, <-slow.lines, `"reset":true`)

	body, err := f.token(t, "quick", op.Read).send(t.Context(), http.MethodGet, "feed", nil)
	require.NoError(t, err)
	defer body.Close()
	quick := json.NewDecoder(body)
	var batch feed.Batch
	require.NoError(t, quick.Decode(&batch))
	for i := range 600 {
		change := feed.Change{Topic: feed.Sessions, ID: fmt.Sprint(i)}
		f.Feed().Publish(change)
		require.NoError(t, quick.Decode(&batch))
		require.Equal(t, feed.Batch{Seq: batch.Seq, Changes: []feed.Change{change}}, batch)
	}
	<-slow.lines
	require.JSONEq(t, fmt.Sprintf(`{"seq": %d, "reset": true, "changes": []}`, batch.Seq), strings.TrimSpace(<-slow.lines))
	<-slow.lines
}

func TestRevokingEndsAnMCPStream(t *testing.T) {
	t.Parallel()
	f := openFront(t, "")
	ctx, cancel := context.WithTimeout(stage.User(t.Context()), stage.Patience)
	defer cancel()
	for _, revision := range revisions {
		holder := f.token(t, "listener", op.Read)
		var open sync.WaitGroup
		transport := &mcp.StreamableClientTransport{Endpoint: holder.base + "/mcp", HTTPClient: &http.Client{Transport: counted{holder, &open}}, MaxRetries: -1}
		client, updates := connect(t, transport, revision)
		subscribe(t, client, updates, "switchboard://sessions")
		_, err := api.RevokeToken.Call(ctx, f.socket, engine.Ref{ID: "listener"})
		require.NoError(t, err)
		ended := make(chan struct{})
		go func() {
			open.Wait()
			close(ended)
		}()
		select {
		case <-ended:
		case <-ctx.Done():
			t.Fatalf("a stream of %s is still open", revision)
		}
	}
}

// counted keeps count of the answers that are still being read.
type counted struct {
	http.RoundTripper
	open *sync.WaitGroup
}

func (c counted) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := c.RoundTripper.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body := response.Body
	reader, writer := io.Pipe()
	c.open.Go(func() {
		_, err := io.Copy(writer, body)
		writer.CloseWithError(errors.Join(err, body.Close()))
	})
	response.Body = reader
	return response, nil
}

package host_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

var onCI = trigger.Draft{Name: "ci", Filter: source.Filter{Kind: source.KindCI, CI: &source.CIFilter{}}, Prompt: "Fix it", AtOnce: 1, MayWait: 5}

func awaitUpdate(t *testing.T, updates <-chan string, uri string) {
	t.Helper()
	for giveUp := time.After(stage.Patience); ; {
		select {
		case got := <-updates:
			if got == uri {
				return
			}
		case <-giveUp:
			t.Fatalf("no update of %s", uri)
		}
	}
}

// subscribe returns once the server has the subscription, which on the newer revision the SDK does not wait for.
func subscribe(t *testing.T, client *mcp.ClientSession, updates <-chan string, uri string) {
	t.Helper()
	require.NoError(t, client.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}))
	if client.InitializeResult().ProtocolVersion == revisions[1] {
		awaitUpdate(t, updates, acknowledged)
	}
}

func resource(t *testing.T, client *mcp.ClientSession, uri string) string {
	t.Helper()
	result, err := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
	require.NoError(t, err)
	return result.Contents[0].Text
}

func TestMCPOverStdioOutlivesEngines(t *testing.T) {
	t.Parallel()
	s := stage.Start(t)
	s.Model.On("Fix it", fakemodel.Say("Nothing to fix."))
	clients := map[*mcp.ClientSession]<-chan string{}
	for _, revision := range revisions {
		cmd, err := s.Command(context.Background(), "mcp")
		require.NoError(t, err)
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { require.NoError(t, cmd.Wait(), "it ends cleanly when its client hangs up") })
		client, updates := connect(t, &mcp.IOTransport{Reader: io.NopCloser(out), Writer: in}, revision)
		clients[client] = updates

		self, err := tool(t.Context(), client, "app_self", `{}`)
		require.NoError(t, err)
		require.JSONEq(t, `{"principal": "agent", "surface": "mcp", "grants": ["read", "propose"]}`, self)
		_, err = tool(t.Context(), client, "sessions_get", `{"id": "nothing"}`)
		require.ErrorContains(t, err, `tool error: There is no session "nothing"`)
		schema, err := json.Marshal(toolsOf(t, client)["sessions_list"].InputSchema)
		require.NoError(t, err)
		require.Contains(t, string(schema), `"needs-you"`)
		require.Contains(t, string(schema), "The default is 100.")
		for _, uri := range []string{"switchboard://sessions/nothing", "switchboard://triggers/nothing/events", "switchboard://other"} {
			_, err = client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
			require.ErrorContains(t, err, "not found")
		}
		subscribe(t, client, updates, "switchboard://events")
	}

	require.NoError(t, s.Serve(), "idle servers hold no lock")
	project := stage.Do(t, s, api.AddProject, engine.AddProject{Path: s.Checkout})
	made := stage.Do(t, s, api.CreateTrigger, engine.CreateTrigger{Project: project.ID, Draft: onCI})
	s.Repo.FailRun(fakegithub.Run{}, "--- FAIL: TestOrders")
	stage.Do(t, s, api.CheckTrigger, engine.Ref{ID: made.ID})
	id := stage.Await(t, s, api.ListSessions, engine.ListSessions{}, func(l store.List[session.Session]) bool {
		return len(l.Items) == 1 && l.Items[0].State == session.Finished
	}).Items[0].ID
	one, events := "switchboard://sessions/"+id, "switchboard://triggers/"+made.ID+"/events"
	for client, updates := range clients {
		awaitUpdate(t, updates, "switchboard://events")
		list, err := client.ListResources(t.Context(), nil)
		require.NoError(t, err)
		var uris []string
		for _, r := range list.Resources {
			uris = append(uris, r.URI)
			require.Contains(t, resource(t, client, r.URI), id)
		}
		require.ElementsMatch(t, []string{"switchboard://sessions", "switchboard://events", one, events}, uris)
		subscribe(t, client, updates, one)
	}

	require.NoError(t, s.Restart())
	stage.Do(t, s, api.UpdateSession, engine.UpdateSession{ID: id, Title: new("Renamed")})
	for client, updates := range clients {
		awaitUpdate(t, updates, one)
		require.Contains(t, resource(t, client, one), "Renamed")
	}
}

// described is a caller whose every answer must fit the OpenAPI document.
type described struct {
	op.Caller
	t   *testing.T
	doc *openapi3.T
}

func (d described) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	out, err := d.Caller.Call(ctx, name, in)
	responses := d.doc.Paths.Value("/api/" + name).Post.Responses
	response, answer := responses.Status(http.StatusOK), out
	if err != nil {
		response = responses.Default()
		answer, _ = op.Encode(fault.From(err))
	}
	var value any
	require.NoError(d.t, json.Unmarshal(answer, &value))
	require.NoError(d.t, response.Value.Content.Get("application/json").Schema.Value.VisitJSON(value), name)
	return out, err
}

func TestATokenWorksOverHTTPUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	s, ctx := stage.Running(t, "--listen", "127.0.0.1:0"), t.Context()
	s.Model.On("Touch", fakemodel.Bash("touch more.txt"), fakemodel.Say("Touched."))
	base, userToken, _ := strings.Cut(s.URL, "/#token=")
	made := stage.Do(t, s, api.CreateToken, engine.CreateToken{Name: "Dashboard"})
	holder := bearer{base: base, secret: made.Secret}

	body, err := holder.send(ctx, http.MethodGet, "openapi.json", nil)
	require.NoError(t, err)
	doc, err := openapi3.NewLoader().LoadFromIoReader(body)
	require.NoError(t, err)
	require.NoError(t, doc.Validate(ctx))
	client, browser := described{holder, t, doc}, described{bearer{base: base, secret: userToken}, t, doc}

	_, err = api.ListSessions.Call(ctx, client, engine.ListSessions{})
	require.EqualError(t, err, "The token “dashboard” may not do this (sessions.list): it needs the read grant. The user can give it in Settings, or with `switchboard token edit`.")
	_, err = holder.send(ctx, http.MethodGet, "feed", nil)
	require.ErrorContains(t, err, "needs the read grant")
	granted, err := api.GrantToken.Call(ctx, browser, engine.GrantToken{ID: "dashboard", Grants: []op.Grant{op.Answer, op.Start, op.Read, op.Read}})
	require.NoError(t, err)
	require.Equal(t, []op.Grant{op.Read, op.Start, op.Answer}, granted.Grants)
	require.NotZero(t, granted.UsedAt)
	stream, err := holder.send(ctx, http.MethodGet, "feed", nil)
	require.NoError(t, err)
	listeners := map[*mcp.ClientSession]<-chan string{}
	for _, revision := range revisions {
		listener, updates := connect(t, holder.transport(), revision)
		subscribe(t, listener, updates, "switchboard://sessions")
		listeners[listener] = updates
		self, err := tool(ctx, listener, "app_self", `{}`)
		require.NoError(t, err)
		require.JSONEq(t, `{"principal": "agent", "surface": "mcp", "grants": ["read"]}`, self)
	}

	project, err := api.AddProject.Call(ctx, browser, engine.AddProject{Path: s.Checkout})
	require.NoError(t, err)
	_, err = api.CreateTrigger.Call(ctx, browser, engine.CreateTrigger{Project: project.ID, Draft: onCI})
	require.NoError(t, err)
	for _, wider := range []engine.StartSession{
		{Choices: session.Choices{Mode: agent.ModeAcceptEdits}}, {Choices: session.Choices{Workspace: workspace.Folder}},
		{Choices: session.Choices{Profile: "work"}}, {Runs: &pipeline.Start{Leave: pipeline.Leave{AutoPush: true}}}, {Force: true},
	} {
		wider.Project, wider.Prompt = project.ID, "Touch"
		_, err = api.StartSession.Call(ctx, client, wider)
		require.ErrorContains(t, err, "needs the manage grant")
	}
	started, err := api.StartSession.Call(ctx, client, engine.StartSession{Project: project.ID, Prompt: "Touch"})
	require.NoError(t, err)
	for _, updates := range listeners {
		awaitUpdate(t, updates, "switchboard://sessions")
	}
	ref := engine.Ref{ID: started.ID}
	stage.Await(t, s, api.GetSession, ref, func(d engine.SessionDetail) bool { return d.State == session.NeedsYou })
	_, err = api.GetSession.Call(ctx, client, ref)
	require.NoError(t, err)
	for _, wider := range []engine.Answer{{Scope: session.ScopeTrigger}, {Decision: agent.Decision{Mode: agent.ModeAcceptEdits}}} {
		wider.Session, wider.Decision.Allow = started.ID, true
		_, err = api.Answer.Call(ctx, client, wider)
		require.ErrorContains(t, err, "needs the manage grant")
	}
	_, err = api.Answer.Call(ctx, client, engine.Answer{Session: started.ID, Decision: agent.Decision{Allow: true}})
	require.NoError(t, err)
	stage.Await(t, s, api.GetSession, ref, func(d engine.SessionDetail) bool { return d.State == session.Finished })

	// Every query that takes nothing, or the session, gives an answer or a refusal that the document describes.
	for _, spec := range api.Table.Specs() {
		if spec.Query && spec.Grant == op.Read && spec.Name != "app.doctor" && spec.Name != "profiles.inspect" {
			_, _ = client.Call(ctx, spec.Name, nil)
			_, _ = client.Call(ctx, spec.Name, []byte(`{"id": "`+started.ID+`"}`))
		}
	}

	stage.Do(t, s, api.RevokeToken, engine.Ref{ID: made.ID})
	lines, _ := io.ReadAll(stream)
	require.Contains(t, string(lines), started.ID, "the stream had the changes, and has ended")
	_, err = api.Self.Call(ctx, client, engine.None{})
	require.ErrorContains(t, err, "revoked")
	for listener := range listeners {
		_, err = tool(ctx, listener, "app_self", `{}`)
		require.Error(t, err)
	}
	require.NoError(t, s.Stop())
	require.NoError(t, filepath.WalkDir(string(s.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			require.False(t, bytes.Contains(content, []byte(made.Secret)), "%s has the secret", path)
		}
		return err
	}))
}

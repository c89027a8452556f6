package engine_test

import (
	"crypto/rand"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func watching(server, resource string) source.Filter {
	return source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: server, Resource: resource}}
}

func (w *world) pausedForALoop(m trigger.Trigger) {
	w.t.Helper()
	m = stage.Await(w.t, w.Stage, api.GetMacro, engine.Ref{ID: m.ID}, func(m trigger.Trigger) bool { return m.Paused })
	require.Contains(w.t, m.PausedReason, "loop")
}

func TestAMacroThatChangesWhatItWatchesIsPaused(t *testing.T) {
	w := newWorld(t)
	ci := mcpserve.Start(t, mcpserve.Options{})
	ci.Set("ci://a", "0")
	do(w, api.AddServer, mcp.Definition{Name: "ci", URL: ci.URL})
	byTool := w.macro(watching("ci", "ci://a"), macro.Step{Kind: macro.Call, Server: "ci", Tool: "set", Arguments: `{"uri": "ci://a", "text": "{{event.content}}x"}`})
	ci.Set("ci://a", "1")

	// The server does not notice a write to its file, so each change is found by a check.
	graph := filepath.Join(w.Sandbox.Dir, "graph")
	do(w, api.AddServer, mcp.Definition{
		Name: "memory", Command: []string{node, sandbox.Package("@modelcontextprotocol", "server-memory", "dist", "index.js")},
		Env: []mcp.Variable{{Name: "MEMORY_FILE_PATH", Value: graph}},
	})
	const entity = `{"type": "entity", "name": "a", "entityType": "note", "observations": []}`
	byCommand := w.macro(watching("memory", "memory://knowledge-graph"), shellStep("", `echo "$1" >> "$2"`, entity, graph))
	w.write(graph, entity+"\n")
	for runs := 1; runs <= 3; runs++ {
		w.check(byCommand)
		w.macroRuns(byCommand, slices.Repeat([]macro.Outcome{macro.Finished}, runs)...)
	}
	w.check(byCommand)
	w.pausedForALoop(byCommand)
	w.pausedForALoop(byTool)
}

func TestAMacroWhoseResourceOthersKeepChangingIsNotPaused(t *testing.T) {
	for name, options := range map[string]mcpserve.Options{"pushed": {}, "polled": {NoPush: true}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			ci := mcpserve.Start(t, options)
			ci.Set("ci://a", "0")
			do(w, api.AddServer, mcp.Definition{Name: "ci", URL: ci.URL})
			m := w.macro(watching("ci", "ci://a"), macro.Step{Kind: macro.Call, Server: "ci", Tool: "echo", Arguments: `{"text": "hello"}`}, shellStep("", "true"))
			for runs := 1; runs <= 5; runs++ {
				ci.Set("ci://a", strconv.Itoa(runs))
				w.check(m)
				w.macroRuns(m, slices.Repeat([]macro.Outcome{macro.Finished}, runs)...)
			}
		})
	}
}

func TestAResourceThatChangesDuringEveryStepAndBetweenThemIsNoLoop(t *testing.T) {
	w := newWorld(t)
	var ci *mcpserve.Server
	ci = mcpserve.Start(t, mcpserve.Options{NoPush: true, Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			ci.SetQuietly("ci://a", rand.Text())
			next.ServeHTTP(w, r)
		})
	}})
	ci.Set("ci://a", "0")
	do(w, api.AddServer, mcp.Definition{Name: "ci", URL: ci.URL})
	m := w.macro(watching("ci", "ci://a"), macro.Step{Kind: macro.Call, Server: "ci", Tool: "echo", Arguments: `{"text": "hello"}`})
	for range 5 {
		w.check(m)
		stage.Await(t, w.Stage, api.ListMacroRuns, engine.ListMacroRuns{Live: true}, func(l store.List[macro.MacroRun]) bool { return len(l.Items) == 0 })
	}
	require.False(t, do(w, api.GetMacro, engine.Ref{ID: m.ID}).Paused)
	require.GreaterOrEqual(t, len(do(w, api.ListMacroRuns, engine.ListMacroRuns{}).Items), 5)
}

func TestAMacrosSessionIsTheOneThatItsIssueMayHave(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	starting := func(d *trigger.Draft) { d.Steps = []macro.Step{{Kind: macro.Session, Prompt: "Work on it"}} }
	first := w.onIssues(starting)
	number := w.label("Once")
	w.check(first)
	run := w.macroRuns(first, macro.Finished)[0]
	w.reaches(run.Steps[0].SessionID, session.Working)

	do(w, api.RunMacro, engine.RunMacro{ID: first.ID, Event: run.EventID})
	require.Contains(t, w.macroRuns(first, macro.Finished, macro.Failed)[1].Detail, "already has a session")
	plain := w.onIssues(func(d *trigger.Draft) { d.Filter.Issues.Label = "bug" })
	w.Repo.Label(number, "bug")
	require.Contains(t, w.arrives(plain).Reason, "already has a session")
	require.Len(t, w.sessions(), 1)
}

func TestAnAutomaticRunWaitsWhileGitHubIsOffline(t *testing.T) {
	w := newWorld(t)
	hang, reached, _ := w.hangs()
	m := w.onIssues(func(d *trigger.Draft) { d.Steps, d.AtOnce = []macro.Step{hang}, 1 })
	for _, title := range []string{"First", "Second"} {
		w.label(title)
		w.check(m)
	}
	reached()
	w.GitHub.SetOffline(true)
	do(w, api.StopMacroRun, engine.Ref{ID: w.macroRuns(m, macro.Working)[0].ID})
	id := w.macroRuns(m, macro.Stopped, macro.Queued)[1].ID
	held := stage.Await(t, w.Stage, api.GetMacroRun, engine.Ref{ID: id}, func(run macro.MacroRun) bool { return run.Detail != "" })
	require.False(t, held.Begun())
	require.Contains(t, held.Detail, "cannot be reached")

	w.quit()
	w.GitHub.SetOffline(false)
	w.open()
	stage.Await(t, w.Stage, api.GetMacroRun, engine.Ref{ID: id}, macro.MacroRun.Begun)
}

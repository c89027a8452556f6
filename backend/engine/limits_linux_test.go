package engine_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

// Every wait here has the stage's patience for its cap on time.
func TestEveryLimitOnInputHoldsWithinACapOnMemory(t *testing.T) {
	const mostKB = 300_000
	w := binaryWorld(t)
	file := func(bytes int) engine.ImportSettings {
		const whole = `{"format": "switchboard-settings", "version": 1}`
		return engine.ImportSettings{Text: whole + strings.Repeat(" ", bytes-len(whole))}
	}
	require.Zero(t, do(w, api.PreviewImport, file(20_000_000)).Changes)
	require.Contains(t, refused(w, api.PreviewImport, file(20_000_001)).Message, "20 MB")
	_, err := w.Call(stage.User(t.Context()), "sessions.start", make([]byte, 26<<20))
	require.ErrorContains(t, err, "25 MB")

	longest := strings.Repeat("é", 100_000)
	do(w, api.DeleteTrigger, engine.Ref{ID: w.onCI(func(d *trigger.Draft) { d.Prompt = longest }).ID})
	require.Contains(t, refused(w, api.StartSession, engine.StartSession{Project: w.project.ID, Prompt: longest + "é"}).Message, "100,000")

	server := mcpserve.Start(t, mcpserve.Options{})
	server.Set("big://one", `"`+strings.Repeat("x", 6_000_000)+`"`)
	for i := range 501 {
		server.Set(fmt.Sprint("many://item/", i), "{}")
	}
	do(w, api.AddServer, mcp.Definition{Name: "wide", URL: server.URL})
	for resource, limit := range map[string]string{"big://one": "5 MB", "many://item/*": "500"} {
		made, err := api.CreateTrigger.Call(stage.User(t.Context()), w, engine.CreateTrigger{Draft: trigger.Draft{
			Filter: source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: "wide", Resource: resource}},
			Steps:  []macro.Step{{Kind: macro.Notify, Title: "Changed"}}, AtOnce: 1,
		}})
		require.Contains(t, fmt.Sprint(err, made.CheckError), limit)
	}

	w.Model.On("Work on", fakemodel.Say("Done."))
	context := func(tr trigger.Trigger) string {
		id := w.reaches(w.arrives(tr).SessionID, session.Finished).ID
		first := do(w, api.ReadMessages, engine.ReadMessages{ID: id}).Messages[0]
		return do(w, api.ReadMessage, engine.ReadMessage{ID: id, Seq: first.Seq}).Extra.Context.Text
	}
	issues, ci := w.onIssues(), w.onCI()
	number := w.Repo.OpenIssue(fakegithub.Issue{Title: "Long", Body: strings.Repeat("word ", 13_000)})
	for range 150 {
		w.Repo.Comment(number, fakegithub.Maintainer, strings.Repeat("more ", 13_000))
	}
	w.Repo.Label(number, "switchboard")
	require.LessOrEqual(t, utf8.RuneCountInString(context(issues)), 32_000)
	w.Repo.FailRun(fakegithub.Run{}, strings.Repeat(strings.Repeat("noise ", 100)+"\n", 50_000)+"the end")
	log := context(ci)
	require.Contains(t, log, "the end")
	require.Less(t, len(log), 70_000, "64 KB of log, and the facts around it")

	peak, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindStringSubmatch(w.read("/proc", strconv.Itoa(w.PID), "status"))[1])
	require.NoError(t, err)
	t.Log("The engine's peak was", peak, "kB.")
	require.Less(t, peak, mostKB)
}

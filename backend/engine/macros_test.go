package engine_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/condition"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

var noSource = source.Filter{Kind: source.KindHand}

func macroDraft(filter source.Filter, steps ...macro.Step) trigger.Draft {
	return trigger.Draft{Filter: filter, Steps: steps, AtOnce: 3, MayWait: 10}
}

func (w *world) macro(filter source.Filter, steps ...macro.Step) trigger.Trigger {
	w.t.Helper()
	return do(w, api.CreateTrigger, engine.CreateTrigger{Draft: macroDraft(filter, steps...)})
}

func shellStep(dir, script string, args ...string) macro.Step {
	return macro.Step{Kind: macro.Command, Command: "sh", Args: append([]string{"-c", script, "--"}, args...), Dir: dir}
}

// macroRuns waits until a macro's runs, oldest first, are in these states, and returns their records.
func (w *world) macroRuns(t trigger.Trigger, states ...macro.Outcome) []macro.MacroRun {
	w.t.Helper()
	runs := stage.Await(w.t, w.Stage, api.ListMacroRuns, engine.ListMacroRuns{Macro: t.ID}, func(l store.List[macro.MacroRun]) bool {
		slices.Reverse(l.Items)
		return slices.EqualFunc(l.Items, states, func(run macro.MacroRun, s macro.Outcome) bool { return run.State == s })
	}).Items
	for i, run := range runs {
		runs[i] = do(w, api.GetMacroRun, engine.Ref{ID: run.ID})
	}
	return runs
}

func stepStates(run macro.MacroRun) (states []macro.Outcome) {
	for _, s := range run.Steps {
		states = append(states, s.State)
	}
	return states
}

// hangs is a step that notes each time that it runs and then stays. gone waits for its process to end.
func (w *world) hangs() (step macro.Step, reached, gone func()) {
	dir := w.Sandbox.Dir
	gone = func() {
		pid, err := strconv.Atoi(strings.TrimSpace(w.read(dir, "pid")))
		require.NoError(w.t, err)
		require.Eventually(w.t, func() bool {
			p, err := process.NewProcess(int32(pid))
			if err != nil {
				return true
			}
			status, _ := p.Status()
			return slices.Contains(status, process.Zombie)
		}, stage.Patience, 5*time.Millisecond)
	}
	return shellStep(dir, "echo hang >> log; echo $$ > p; mv p pid; exec tail -f /dev/null"), func() { w.appears(filepath.Join(dir, "pid")) }, gone
}

func TestAResourceRunsAMacroWhoseStepsPassValuesAsData(t *testing.T) {
	w := newWorld(t)
	const awkward = `-x"; $(touch made) {{event.uri}} '`
	ci := mcpserve.Start(t, mcpserve.Options{})
	ci.Set("ci://build", `{"state": "green"}`)
	ci.Set("ci://logs/7", "line one\nline two")
	do(w, api.AddServer, mcp.Definition{Name: "ci", URL: ci.URL})
	w.Model.On("Look into")
	command := shellStep(w.Sandbox.Dir, `printf '%s|%s|' "$1" "$WHY" | tee -a log; cat`, "{{event.json.why}}")
	command.Name, command.Env, command.Stdin = "said", []string{"WHY={{event.json.why}}"}, "{{steps.log}}"
	m := w.macro(source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: "ci", Resource: "ci://build", Expression: `json.state == "failed"`}},
		macro.Step{Kind: macro.Read, Name: "log", Server: "CI", Resource: "ci://logs/{{event.json.id}}"},
		command,
		macro.Step{Kind: macro.Call, Server: "ci", Tool: "echo", Arguments: `{"text": "{{steps.said}}"}`},
		macro.Step{Kind: macro.Notify, Title: "Build {{event.json.id}} failed", Body: "{{steps.3}}"},
		macro.Step{Kind: macro.Session, Project: "api", Prompt: "Look into {{steps.log}}"},
	)
	require.Empty(t, m.ProjectID)

	ci.Set("ci://build", fmt.Sprintf(`{"state": "failed", "id": 7, "why": %q}`, awkward))
	run := w.macroRuns(m, macro.Finished)[0]
	said := awkward + "|" + awkward + "|line one\nline two"
	require.Equal(t, said, w.notified("Build 7 failed")[0].Body)
	require.NoFileExists(t, filepath.Join(w.Sandbox.Dir, "made"))
	event := w.events(m, started)[0]
	require.Equal(t, []any{run.ID, session.StartsMacro, session.Finished}, []any{event.StartID, event.StartKind, event.Outcome})
	require.Equal(t, m.ID, w.reaches(run.Steps[4].SessionID, session.Finished).TriggerID)
	asked := w.Model.Requests()[0].Text
	require.Regexp(t, `(?s)Look into "line one line two"\n.*<event-context-\w+>\n\{"state": "failed".*line one\nline two\n</event-context-`, asked)

	test := do(w, api.TestMacro, engine.TestMacro{RunMacro: engine.RunMacro{ID: m.ID}})
	require.Equal(t, []macro.Outcome{macro.Finished, macro.Planned, macro.Planned, macro.Planned, macro.Planned}, stepStates(test))
	require.Equal(t, "Notify: Build 7 failed\n{{steps.3}}", test.Steps[3].Did)
	require.Len(t, ci.Calls(), 1)
	require.Len(t, w.sessions(), 1)
	require.Equal(t, awkward+"|"+awkward+"|", w.read(w.Sandbox.Dir, "log"))

	// The session of an automatic run is under the app's caps, and that of a run by hand is not.
	w.set(func(s *config.Settings) { s.AutoPerDay = 1 })
	do(w, api.RunMacro, engine.RunMacro{ID: m.ID})
	w.reaches(w.macroRuns(m, macro.Finished, macro.Finished)[1].Steps[4].SessionID, session.Finished)
	capped := w.onIssues(func(d *trigger.Draft) {
		d.Steps = []macro.Step{{Kind: macro.Pipeline, Pipeline: "ship", Prompt: "Do it"}}
	})
	w.label("One more")
	w.check(capped)
	w.held(w.macroRuns(capped, macro.Finished)[0].Steps[0].SessionID, "1 automatic start a day")
}

func TestARunEndsAtAFailureATimeoutOrAStop(t *testing.T) {
	w := newWorld(t)
	never := macro.Step{Kind: macro.Notify, Title: "Never"}
	failing := w.macro(noSource, shellStep("", "echo out; echo broken >&2; exit 3"), never)
	do(w, api.RunMacro, engine.RunMacro{ID: failing.ID})
	run := w.macroRuns(failing, macro.Failed)[0]
	require.Equal(t, "Step 1: sh failed (exit status 3). broken", run.Detail)
	require.Equal(t, "out", run.Steps[0].Result)
	w.notified("failed") // before the next failure, with which it could be merged
	require.Equal(t, []macro.Outcome{macro.Failed, macro.Queued}, stepStates(run))

	slow := w.macro(noSource, macro.Step{Kind: macro.Command, Command: "tail", Args: []string{"-f", "/dev/null"}, TimeoutSeconds: 1}, never)
	do(w, api.RunMacro, engine.RunMacro{ID: slow.ID})
	hang, reached, gone := w.hangs()
	stopped := w.macro(noSource, hang, never)
	id := do(w, api.RunMacro, engine.RunMacro{ID: stopped.ID}).ID
	reached()
	do(w, api.StopMacroRun, engine.Ref{ID: id})
	gone()
	require.Equal(t, []macro.Outcome{macro.Stopped, macro.Queued}, stepStates(w.macroRuns(stopped, macro.Stopped)[0]))
	require.Zero(t, do(w, api.GetMacro, engine.Ref{ID: stopped.ID}).Busy)
	require.Contains(t, w.macroRuns(slow, macro.Failed)[0].Detail, "no result after 1 s")
}

func TestAStepThatACrashInterruptedIsReportedAndNotRepeated(t *testing.T) {
	w := binaryWorld(t)
	dir := w.Sandbox.Dir
	w.write(filepath.Join(w.Sandbox.Bin, "xdg-open"), fmt.Sprintf("#!/bin/sh\necho \"$1\" >> '%s/log'\n", dir))
	hang, reached, gone := w.hangs()
	m := w.macro(noSource, macro.Step{Kind: macro.Open, URL: "https://example.com/?q={{event.title}}"}, hang, shellStep(dir, "echo after >> log"))
	do(w, api.RunMacro, engine.RunMacro{ID: m.ID})
	reached()
	w.crash()

	run := w.macroRuns(m, macro.Interrupted)[0]
	require.Equal(t, []macro.Outcome{macro.Finished, macro.Interrupted, macro.Queued}, stepStates(run))
	require.Contains(t, run.Detail, "during step 2")
	gone()
	later := w.macro(noSource, shellStep(dir, "echo later >> log"))
	do(w, api.RunMacro, engine.RunMacro{ID: later.ID})
	w.macroRuns(later, macro.Finished)
	require.Equal(t, "https://example.com/?q=Run%20by%20hand\nhang\nlater\n", w.read(dir, "log"))
}

func TestRunsPastACapQueueAndAreRecheckedBeforeTheyBegin(t *testing.T) {
	w := newWorld(t)
	w.set(func(s *config.Settings) { s.AutoAtOnce, s.MacrosPerDay = 1, 2 })
	hang, reached, _ := w.hangs()
	m := w.onIssues(func(d *trigger.Draft) { d.Steps, d.AtOnce = []macro.Step{hang}, 10 })
	var numbers []int
	for _, title := range []string{"First", "Closed", "Second", "Third"} {
		numbers = append(numbers, w.label(title))
		w.check(m)
	}
	reached()
	require.Len(t, w.notified("1 automatic macro run at once is the limit"), 1)
	first := w.macroRuns(m, macro.Working, macro.Queued, macro.Queued, macro.Queued)[0]
	w.Repo.CloseIssue(numbers[1])
	w.quit()
	w.open()

	runs := w.macroRuns(m, macro.Interrupted, macro.Working, macro.Queued)
	require.Equal(t, first.ID, runs[0].ID)
	require.Contains(t, w.events(m, started, skipped, started, started)[1].Reason, "closed")
	do(w, api.StopMacroRun, engine.Ref{ID: runs[1].ID})
	stage.Await(t, w.Stage, api.GetMacroRun, engine.Ref{ID: runs[2].ID}, func(run macro.MacroRun) bool {
		return run.Detail == "2 automatic macro runs a day is the limit"
	})
	do(w, api.PauseTrigger, engine.Ref{ID: m.ID})
	w.events(m, started, skipped, started, skipped)
	stage.Await(t, w.Stage, api.Status, engine.None{}, func(s engine.Status) bool { return len(s.Holds) == 0 })
	require.Contains(t, refused(w, api.RunMacro, engine.RunMacro{ID: w.onIssues(func(d *trigger.Draft) {
		d.Steps = []macro.Step{{Kind: macro.Notify, Title: "{{event.number}}"}}
	}).ID}).Message, "which only an event has")
}

func TestAnAgentsCommandRunsOnlyAsTheUserSawIt(t *testing.T) {
	w := newWorld(t)
	asAgent := principal.With(t.Context(), principal.Agent)
	m, err := api.CreateTrigger.Call(asAgent, w, engine.CreateTrigger{Draft: macroDraft(noSource, macro.Step{Kind: macro.Notify, Title: "First"}, shellStep("", "echo theirs"))})
	require.NoError(t, err)
	_, err = api.ApproveMacro.Call(asAgent, w, engine.ApproveMacro{ID: m.ID, Steps: m.Steps})
	require.True(t, fault.Is(err, fault.Forbidden), err)

	m.Name = "Renamed"
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: m.ID, Draft: m.Draft})
	do(w, api.ResumeTrigger, engine.Ref{ID: m.ID})
	require.Contains(t, refused(w, api.RunMacro, engine.RunMacro{ID: m.ID}).Message, "not approved")
	require.Contains(t, refused(w, api.ApproveMacro, engine.ApproveMacro{ID: m.ID, Steps: m.Steps[:1]}).Message, "changed since")
	do(w, api.ApproveMacro, engine.ApproveMacro{ID: m.ID, Steps: m.Steps})
	do(w, api.RunMacro, engine.RunMacro{ID: m.ID})
	require.Equal(t, "theirs", w.macroRuns(m, macro.Finished)[0].Steps[1].Result)
}

func TestOnlyIfSkipsWithItsReasonAndAHangingServerHoldsUpNoOtherTrigger(t *testing.T) {
	w := newWorld(t)
	gate, stuck := mcpserve.Start(t, mcpserve.Options{}), mcpserve.Start(t, mcpserve.Options{})
	gate.Set("gate://1", `{"open": true}`)
	gate.Set("gate://2", `{"open": false}`)
	stuck.Set("stuck://a", "yes")
	stuck.Hang("stuck://a", true)
	do(w, api.AddServer, mcp.Definition{Name: "gate", URL: gate.URL})
	do(w, api.AddServer, mcp.Definition{Name: "stuck", URL: stuck.URL})
	notify := []macro.Step{{Kind: macro.Notify, Title: "Through"}}
	held := w.onIssues(func(d *trigger.Draft) {
		d.Steps, d.OnlyIf = notify, []condition.Condition{{Server: "stuck", Resource: "stuck://a", Expression: `text == "yes"`}}
	})
	w.Model.On("Work on")
	gated := w.onIssues(func(d *trigger.Draft) {
		d.OnlyIf = []condition.Condition{
			{Expression: `not (text contains "wontfix")`},
			{Server: "gate", Resource: "gate://{{event.number}}", Expression: "json.open"},
		}
	})
	for _, title := range []string{"Open", "Shut", "Unreadable"} {
		w.label(title)
	}
	w.Repo.Label(w.Repo.OpenIssue(fakegithub.Issue{Title: "Other", Body: "wontfix"}), "switchboard")
	w.check(gated)

	events := w.events(gated, started, skipped, skipped, skipped)
	require.Equal(t, "Only if does not hold: gate://{{event.number}} on gate says json.open", events[1].Reason)
	require.Contains(t, events[2].Reason, "could not be checked")
	require.Contains(t, events[3].Reason, "wontfix")
	w.events(held, waiting, waiting, waiting, waiting)

	// What was being asked when the engine quit is asked again.
	w.quit()
	stuck.Hang("stuck://a", false)
	w.open()
	w.macroRuns(held, macro.Finished, macro.Finished, macro.Finished, macro.Finished)
}

func TestOnlyTheNewestRunsKeepTheirRecord(t *testing.T) {
	w := newWorld(t)
	m := w.macro(noSource, macro.Step{Kind: macro.Notify, Title: "Hello"})
	for range 103 {
		do(w, api.RunMacro, engine.RunMacro{ID: m.ID})
	}
	stage.Await(t, w.Stage, api.ListMacroRuns, engine.ListMacroRuns{Live: true}, func(l store.List[macro.MacroRun]) bool { return len(l.Items) == 0 })
	require.Len(t, do(w, api.ListMacroRuns, engine.ListMacroRuns{Page: store.Page{Limit: 200}}).Items, 100)
	require.Len(t, w.notified("Hello"), 103)
}

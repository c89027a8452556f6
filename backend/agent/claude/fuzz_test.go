package claude

import (
	"encoding/json"
	"fmt"
	"testing"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"
	"switchboard/backend/rule"

	"github.com/stretchr/testify/require"
)

func FuzzOutput(f *testing.F) {
	f.Add(`{"type":"system","subtype":"init"}
{"type":"stream_event","event":{"type":"content_block_start","content_block":{"type":"text"}}}
{"type":"stream_event","event":{"type":"content_block_delta","delta":{"text":"a"}}}
{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Edit","input":7},{"type":"tool_use","name":"TodoWrite"}]}}
{"type":"control_request","request_id":"a","request":{"subtype":"can_use_tool","tool_name":"AskUserQuestion"}}
{"type":"control_request","request_id":"b","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"sh"},"permission_suggestions":[{"type":"addRules","behavior":"allow","rules":[{"toolName":"Bash","ruleContent":"sh *"}]}]}}
{"type":"user","message":{"content":[{"type":"tool_result","content":null}]}}
{"type":"result","is_error":true}
{"type":"system","subtype":"session_state_changed","state":"idle"}`)
	f.Fuzz(func(t *testing.T, output string) {
		p := unstarted()
		stdout := child.Lines{Take: func(line []byte) {
			if m, ok := decode(line); ok {
				p.receive(m)
			}
		}}
		_, _ = stdout.Write([]byte(output))
		stdout.Flush()
		p.exited(nil)

		working, streaming := false, map[string]bool{}
		p.outbox.Drain(func(event agent.Event) {
			switch event := event.(type) {
			case agent.TurnStarted, agent.TurnEnded:
				_, started := event.(agent.TurnStarted)
				require.NotEqual(t, working, started)
				working = started
			case agent.Text:
				streaming[event.Block] = !event.Final
			case agent.Asked:
				for _, text := range event.Ask.Rules {
					require.NoError(t, rule.Validate(text))
				}
				require.NotPanics(t, func() { _, _ = p.asks[event.RequestID].response(agent.Decision{Allow: true}) })
			}
		})
		for _, unfinished := range streaming {
			require.False(t, unfinished)
		}
	})
}

func FuzzFreeze(f *testing.F) {
	f.Add(`{"permissions":{"allow":["Bash","Edit(/a)",1],"defaultMode":"bypassPermissions"}}`, `{"permissions":{"allow":["*"]},"sandbox":{}}`)
	f.Add(`null`, `{"permissions":[],"useAutoModeDuringPlan":true,"env":3}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		repository := &agent.RepositorySettings{Settings: []json.RawMessage{[]byte(first), []byte(second)}, MCP: []byte(first)}
		settings := freeze(workspace{child.Workspace{Dir: "/repo", Real: "/repo"}}, repository).settings
		permissions := member(settings, "permissions")
		require.Equal(t, "disable", permissions["disableBypassPermissionsMode"])
		require.Equal(t, false, settings["useAutoModeDuringPlan"])
		require.NotContains(t, permissions, "defaultMode")
		allow, _ := permissions["allow"].([]string)
		for _, text := range allow {
			require.NotContains(t, fmt.Sprint(rule.Validate(text)), "Bypass")
		}
	})
}

func TestFingerprint(t *testing.T) {
	fingerprint := func(tool, input, cwd string) string {
		return newAsk(workspace{child.Workspace{Dir: "/repo", Real: "/repo"}}, request{Tool: tool, Input: []byte(input)}, cwd).Fingerprint
	}
	base := fingerprint("Bash", `{"command":"make","timeout":9007199254740992,"description":"Build"}`, "/repo")
	require.Equal(t, base, fingerprint("Bash", `{"timeout":9007199254740992, "description":"Compile", "command":"\u006dake"}`, "/repo"))
	require.NotEqual(t, base, fingerprint("Bash", `{"command":"make","timeout":9007199254740993}`, "/repo"))
	require.NotEqual(t, base, fingerprint("Bash", `{"command":"make","timeout":9007199254740992}`, "/repo/sub"))
	require.NotEqual(t, base, fingerprint("PowerShell", `{"command":"make","timeout":9007199254740992}`, "/repo"))
	require.NotEqual(t, fingerprint("mcp__a__b", `{"description":"a"}`, "/repo"), fingerprint("mcp__a__b", `{"description":"b"}`, "/repo"))
}

// heard gives a process lines of claude's, and returns the events that they make.
func heard(t *testing.T, p *process, lines ...string) (events []agent.Event) {
	t.Helper()
	for _, line := range lines {
		m, ok := decode([]byte(line))
		require.True(t, ok, line)
		p.receive(m)
	}
	p.outbox.Close()
	p.outbox.Drain(func(event agent.Event) { events = append(events, event) })
	return events
}

func unstarted(env ...string) *process {
	return newProcess(newConn("claude", env, "/repo"), workspace{child.Workspace{Dir: "/repo", Real: "/repo"}}, agent.ModeDefault, func() {})
}

func TestATurnEndsIfTheInputThatItWaitedForStartsNothing(t *testing.T) {
	const id = "7f9c24e8-3b12-4fef-91e0-56a2d5a246ec"
	p := unstarted()
	require.NoError(t, p.Send(agent.Input{ID: id, Text: "Answered before the restart"}))
	require.Contains(t, heard(t, p,
		`{"type":"system","subtype":"session_state_changed","state":"running"}`,
		`{"type":"system","subtype":"session_state_changed","state":"idle"}`,
		`{"type":"command_lifecycle","command_uuid":"`+id+`","state":"completed"}`,
	), agent.TurnEnded{})
}

func TestACredentialInACallIsHidden(t *testing.T) {
	told := fmt.Sprint(heard(t, unstarted("GH_TOKEN=made-up-token"), `{"type":"assistant","message":{"content":[
		{"type":"tool_use","name":"Bash","input":{"command":"login made-up-token","description":"Use made-up-token","more":"made-up-token"}},
		{"type":"tool_use","name":"Edit","input":{"old_string":"made-up-token","new_string":"A=made-up-token"}}]}}`))
	require.Contains(t, told, "login [hidden]")
	require.NotContains(t, told, "made-up-token")
}

func TestACredentialInAnAskIsHiddenAndTheCallRunsAsItWas(t *testing.T) {
	const asks = `{"type":"control_request","request_id":"%s","request":{"subtype":"can_use_tool","tool_name":"%[1]s","input":%s,"permission_suggestions":[
		{"type":"addRules","behavior":"allow","rules":[{"toolName":"Bash","ruleContent":"login made-up-token"}]}]}}`
	p := unstarted("GH_TOKEN=made-up-token")
	events := heard(t, p,
		fmt.Sprintf(asks, "Bash", `{"command":"login made-up-token"}`),
		fmt.Sprintf(asks, planTool, `{"plan":"Use made-up-token"}`),
		fmt.Sprintf(asks, questionTool, `{"questions":[{"question":"Is it made-up-token?","header":"made-up-token","options":[{"label":"made-up-token","description":"made-up-token"}]}]}`))
	require.Len(t, events, 3)
	require.Contains(t, fmt.Sprint(events), "login [hidden]")
	require.NotContains(t, fmt.Sprint(events), "made-up-token")
	require.NotContains(t, fmt.Sprint(events), "Bash(login")

	response, err := p.asks[questionTool].response(agent.Decision{Allow: true, Answers: []string{"Yes"}})
	require.NoError(t, err)
	require.Contains(t, fmt.Sprint(response), "Is it made-up-token?:Yes")
}

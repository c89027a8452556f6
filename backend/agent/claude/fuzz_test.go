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
		p := newProcess(newConn("claude", nil, "/repo"), workspace{child.Workspace{Dir: "/repo", Real: "/repo"}}, agent.ModeDefault, func() {})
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

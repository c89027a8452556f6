package acp

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/secret"
)

func FuzzStream(f *testing.F) {
	f.Add(`{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"Read","arguments":"{\"filePath\":"}}]}}]}
{"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"\"x\"}"}},{"id":"b","function":{"name":"bash","arguments":"null"}}]},"finish_reason":"stop"}]}
[DONE]`)
	f.Add(`{"choices":[1,{"delta":{"tool_calls":[{"index":{},"id":[]},{"index":1},3]}}],"usage":null}` + "\nnull")
	f.Fuzz(func(t *testing.T, events string) {
		var out bytes.Buffer
		s := stream{dir: "/repo", request: []byte(`{"tool_call_id":"b"}`), out: &out}
		for line := range strings.SplitSeq(events, "\n") {
			s.take([]byte(line))
		}
		s.release()
		for line := range strings.Lines(out.String()) {
			var chunk object
			if json.Unmarshal([]byte(strings.TrimPrefix(line, "data:")), &chunk) != nil {
				continue
			}
			choices, _ := chunk["choices"].([]any)
			for _, choice := range choices {
				choice, _ := choice.(object)
				delta, _ := choice["delta"].(object)
				calls, _ := delta["tool_calls"].([]any)
				for _, call := range calls {
					require.NotContains(t, []any{nil, "", "b"}, call.(object)["id"], "every call has an id of its own")
				}
			}
		}
	})
}

func FuzzUpdates(f *testing.F) {
	f.Add(`{"sessionUpdate":"tool_call","toolCallId":"a","title":"t","kind":"edit","status":"in_progress","rawInput":[1],"content":[{"type":"diff","path":"a","newText":""}]}
{"sessionUpdate":"tool_call_update","toolCallId":"a","status":"completed"}
{"sessionUpdate":"tool_call_update","toolCallId":"a","status":"failed"}
{"sessionUpdate":"tool_call_update","toolCallId":"b","status":"failed","rawOutput":7}
{"sessionUpdate":"something_new"}`)
	f.Fuzz(func(t *testing.T, updates string) {
		r := &record{Session: "s", Inputs: map[string]stage{"": begun}, dir: t.TempDir()}
		p := newProcess(agent.Launch{}, child.Workspace{Dir: "/repo", Real: "/repo"}, r, strings.Clone)
		p.turn.working = true
		for update := range strings.SplitSeq(updates, "\n") {
			p.takeUpdate([]byte(`{"method":"session/update","params":{"sessionId":"s","update":` + update + `}}`))
		}
		p.outbox.Close()
		open := map[string]bool{}
		p.outbox.Drain(func(event agent.Event) {
			switch e := event.(type) {
			case agent.Called:
				open[e.Call.ID] = true
			case agent.Returned:
				require.True(t, open[e.CallID], "a call returns once, after it has been made")
				delete(open, e.CallID)
			}
		})
	})
}

func TestWhatRunsUnasked(t *testing.T) {
	w, err := child.Open(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(filepath.Join(w.Real, ".git"), 0o700))
	for name, target := range map[string]string{"up": "..", "a b": "..", "meta": ".git", "dangling": "../new"} {
		require.NoError(t, os.Symlink(target, filepath.Join(w.Real, name)))
	}
	launch := agent.Launch{Mode: agent.ModeAcceptEdits, Rules: []string{"Bash(go test *)", "Bash(touch *)", "WebFetch(domain:go.dev)"}}
	for kind, inputs := range map[sdk.ToolKind]map[string]bool{
		sdk.ToolKindExecute: {
			`{"command":"go test ./..."}`: true, `{"command":"go test","workdir":"sub","timeout":1}`: true, `{"command":"grep -rn 'a word' ."}`: true,
			`{"command":"go test; id"}`: false, `{"command":"go test","workdir":"up"}`: false, `{"command":"go test","workdir":".git"}`: false,
			`{"command":"go test","env":{}}`: false, `{"command":["go","test"]}`: false, `{}`: false,
			`{"command":"touch meta/x"}`: false, `{"command":"touch dangling"}`: false, `{"command":"cat 'a b/x'"}`: false,
			`{"command":"grep -R x ."}`: false, `{"command":"git log '--output=x'"}`: false, `{"command":"git status","workdir":"sub"}`: false,
		},
		sdk.ToolKindEdit: {
			`{"path":"a/b"}`: true, `{"path":"up/b"}`: false, `{"path":"meta/config"}`: false, `{"path":"dangling"}`: false,
			`{"path":"up/../b"}`: false, `{"path":"opencode.json"}`: false, `{}`: false,
		},
		sdk.ToolKindDelete: {`{"path":"a"}`: false},
		sdk.ToolKindSearch: {`{"pattern":"x","path":"."}`: true, `{"pattern":"x","path":"up"}`: false, `{"pattern":"x"}`: false},
		sdk.ToolKindFetch:  {`{"url":"https://go.dev/doc"}`: true, `{"url":"https://go.dev@example.com"}`: false, `{"url":"https://go.dev.example.com"}`: false},
		sdk.ToolKindOther:  {`{"command":"go test"}`: false},
	} {
		for input, want := range inputs {
			a := (&call{kind: kind, title: "go test", input: []byte(input)}).describe(w, w.Real)
			require.Equal(t, want, allowed(w, a, newAsk(w, a, launch.Mode), launch), "%s %s", kind, input)
		}
	}
}

func TestAlwaysIsNeverChosen(t *testing.T) {
	always := []sdk.PermissionOption{{Kind: sdk.PermissionOptionKindAllowAlways, OptionId: "a"}, {Kind: sdk.PermissionOptionKindRejectAlways, OptionId: "r"}}
	require.NotNil(t, outcome(always, true).Outcome.Cancelled)
	require.NotNil(t, outcome(always, false).Outcome.Cancelled)
}

func TestACredentialInACallIsHidden(t *testing.T) {
	r := &record{Session: "s", Inputs: map[string]stage{"": begun}, dir: t.TempDir()}
	p := newProcess(agent.Launch{}, child.Workspace{Dir: "/repo", Real: "/repo"}, r, secret.Redactor([]string{"GH_TOKEN=made-up-token"}))
	p.turn.working = true
	p.takeUpdate([]byte(`{"method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"tool_call",
		"toolCallId":"a","title":"t","kind":"execute","status":"in_progress","rawInput":{"command":"login made-up-token"}}}}`))
	p.put(agent.Ask{Call: agent.Call{Target: "push made-up-token"}})
	p.outbox.Close()
	var targets []string
	p.outbox.Drain(func(event agent.Event) {
		switch e := event.(type) {
		case agent.Called:
			targets = append(targets, e.Call.Target)
		case agent.Asked:
			targets = append(targets, e.Ask.Call.Target)
		}
	})
	require.Equal(t, []string{"login [hidden]", "push [hidden]"}, targets)
}

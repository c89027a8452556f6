package stepfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"switchboard/backend/fault"
	"switchboard/backend/macro"
)

const (
	asYAML = `# Tell the team
- kind: call
  server: chat
  tool: post
  arguments: {zip: 007, n: 1.10, on: true, word: "true", text: "é😀/ {{event.title}}"}
- Kind: command
  command: tag
  args: [007, 1.10, no]
  env:
    TITLE: "{{event.title}}"
  stdin: |
    one
    two
  timeout_seconds: "5"
`
	asJSON = `{"name": "x", "steps": [
	{"kind": "call", "server": "chat", "tool": "post", "arguments": {"zip": "007", "n": 1.10, "on": true, "word": "true", "text": "\u00e9\ud83d\ude00\/ {{event.title}}"}},
	{"kind":"command","command":"tag","args":["007","1.10","no"],"env":["TITLE={{event.title}}"],"stdin":"one\ntwo\n","timeoutSeconds":5,"dir":null}
]}`
)

func TestStepsAreReadAsTheyWereTyped(t *testing.T) {
	want := []macro.Step{
		{Kind: macro.Call, Server: "chat", Tool: "post", Arguments: `{"n":1.10,"on":true,"text":"é😀/ {{event.title}}","word":"true","zip":"007"}`},
		{Kind: macro.Command, Command: "tag", Args: []string{"007", "1.10", "no"}, Env: []string{"TITLE={{event.title}}"}, Stdin: "one\ntwo\n", TimeoutSeconds: 5},
	}
	for _, text := range []string{asYAML, "---\n" + asYAML, asJSON} {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			steps, err := Read(strings.NewReader(saved))
			require.NoError(t, err)
			require.Equal(t, want, steps)
		}
	}
}

func TestWhatIsOffIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "no steps",
		"[]":                               "no steps",
		"- kind: notify\n  titel: a":       `Line 2: A step has no key "titel"`,
		"- title: {{event.title}}":         "Line 1",
		"- arguments:\n    a: {{event}}":   "Line 2",
		"- title: Issue #{{event.number}}": "start of a comment",
		"- kind: a\n\ttitle: b":            "in place of tabs",
		"- args: -la":                      "must be a list",
		"- kind: a\n  Kind: b":             "twice",
		"- kind: a\n---\n- kind: b":        "Line 3: A second document",
		"[{\"kind\": \"notify\"":           "Line 1 is not JSON or YAML",
		"- title: caf\xe9":                 "not UTF-8",
		strings.Repeat("[", 100_000):       "too large",
	} {
		_, err := Read(strings.NewReader(text))
		require.ErrorContains(t, err, want, "%.40q", text)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{asYAML, asJSON, "- &a {kind: b}\n- *a", "steps:", "-", "? a\n: b", "- !!str a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps, err := Read(strings.NewReader(text))
		require.True(t, len(steps) > 0 || fault.Is(err, fault.Invalid), "%v", err)
	})
}

package expression

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
)

type scope struct {
	JSON any    `expr:"json"`
	Text string `expr:"text"`
}

func TestWhatDoesNotCompileIsRefusedWithACaret(t *testing.T) {
	for text, want := range map[string]string{
		`json.a == 1 && jsn.b`: "unknown name jsn.\njson.a == 1 && jsn.b\n               ^",
		"true and\n\t'é' + ":   "\n 'é' + \n      ^",
		`text`:                 "it must give true or false, but gives string.\ntext\n^",
		`any(json, #.a +)`:     "any(json, #.a +)\n               ^",
		" ":                    "empty",
	} {
		_, err := Bool("mcp.expression", text, scope{})
		require.ErrorContains(t, err, want)
		require.Equal(t, "mcp.expression", fault.From(err).Field)
	}
}

func TestARunIsTrueFalseOrUnknown(t *testing.T) {
	env := scope{JSON: map[string]any{"state": "failed", "list": []any{1.0, 2.0}}, Text: "hello"}
	holds := func(text string) (bool, error) {
		p, err := Bool("", text, scope{})
		require.NoError(t, err)
		return p.Holds(env)
	}
	for text, want := range map[string]bool{
		`json.state == "failed"`: true, `json.a?.b == 1`: false, `json.missing`: false,
		`any(json.list, # > 1) and sum(json.list, # * 2) == 6 and text contains "ell"`: true,
	} {
		got, err := holds(text)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{
		`json.a.b == 1`: "Write ?.", `json.state`: "The expression failed",
		`let l = 1..5000; all(l, all(l, all(l, # > 0)))`: "take too long",
	} {
		_, err := holds(text)
		require.ErrorContains(t, err, want)
	}

	p, err := Bool("", `2 in json.list`, scope{})
	require.NoError(t, err)
	require.True(t, p.Uses("json"))
	require.False(t, p.Uses("text"))
}

func TestTheWholeEnvironmentUsesEveryPart(t *testing.T) {
	p, err := Bool("", `$env["text"] != "stop"`, scope{})
	require.NoError(t, err)
	require.True(t, p.Uses("text"))
}

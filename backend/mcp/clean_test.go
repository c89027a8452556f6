package mcp

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestNoSecretStaysInADefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "ZZ" + rapid.StringMatching(`[A-Za-z0-9._]{30,40}`).Draw(t, "secret")
		d := rapid.SampledFrom([]Definition{
			{Command: []string{"db", "postgres://user:" + value + "@localhost/db"}},
			{Command: []string{"db", "--api-key", value}},
			{Command: []string{"db", "--token=" + value}},
			{Command: []string{"relay", "--header", "Authorization: Bearer " + value}},
			{Command: []string{"db"}, Env: []Variable{{Name: "GITHUB_PERSONAL_ACCESS_TOKEN", Value: value}}},
			{Command: []string{"db"}, Env: []Variable{{Name: "DSN", Value: "redis://:" + value + "@localhost"}}},
			{Command: []string{"db"}, Env: []Variable{{Name: "ANY", Value: value, Secret: true}}},
			{URL: "https://example.com/mcp?a=1&api_key=" + value + "&b=2"},
			{URL: "https://example.com/mcp", Headers: []Variable{{Name: "X-Api-Key", Value: value}}},
		}).Draw(t, "definition")
		d.Name = "s"
		clean, secrets, err := d.Clean()
		require.NoError(t, err)
		require.NotContains(t, fmt.Sprint(clean), value)
		require.Len(t, secrets, 1)
		require.Contains(t, slices.Collect(maps.Values(secrets))[0], value)
		again, more, err := clean.Clean()
		require.NoError(t, err)
		require.Equal(t, clean, again)
		require.Empty(t, more)
	})
	plain := Definition{Name: "s", Command: []string{"npx", "-y", "@scope/name", "--token-file", "/a b", "--token", "${T}", "--no-token", "dir", "--use-token=false"},
		Env: []Variable{{Name: "TOKEN", Value: "${T}"}, {Name: "USE_AUTH", Value: "false"}}}
	clean, secrets, err := plain.Clean()
	require.NoError(t, err)
	require.Equal(t, plain, clean)
	require.Empty(t, secrets)
	require.Equal(t, `npx -y @scope/name --token-file "/a b" --token ${T} --no-token dir --use-token=false`, clean.Target())
}

func TestWhatIsNoServerIsRefused(t *testing.T) {
	web, program := "https://example.com", []string{"p"}
	for want, d := range map[string]Definition{
		"a name":            {Name: "a/b", URL: web},
		"one of the two":    {Name: "s", URL: web, Command: program},
		"not a web address": {Name: "s", URL: "file:///etc"},
		"for a web address": {Name: "s", Command: program, Headers: []Variable{{Name: "A"}}},
		"line break":        {Name: "s", URL: web, Headers: []Variable{{Name: "A", Value: "a\r\nB: b"}}},
		"twice":             {Name: "s", URL: web, Headers: []Variable{{Name: "A"}, {Name: "a"}}},
		"has a sign":        {Name: "s", Command: program, Env: []Variable{{Name: "A=B"}}},
		"full path":         {Name: "s", Command: program, Dir: "here"},
		"64 KB":             {Name: "s", Command: []string{strings.Repeat("p", 70_000)}},
	} {
		_, _, err := d.Clean()
		require.ErrorContains(t, err, want)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("github://repos/acme/*/pulls/*", "7")
	f.Add("a.b?(c)[**]\\*", "x")
	f.Fuzz(func(t *testing.T, text, part string) {
		pattern, err := ParsePattern("", text)
		if _, bad := ParsePattern("", "x"+part+"x"); err != nil || bad != nil {
			return
		}
		matches := pattern.matcher()
		require.True(t, matches(strings.ReplaceAll(string(pattern), "*", strings.ReplaceAll(part, "/", ""))))
		require.Equal(t, strings.Contains(text, "**") && matches(string(pattern)+"/"), matches(string(pattern)+"/"), "only ** takes a slash")
	})
}

func TestAProgramsStrayAndOversizedLinesDoNotReachTheSDK(t *testing.T) {
	var passed bytes.Buffer
	stray := &tail{clock: clockwork.NewFakeClock()}
	l, huge := &lines{to: &passed, stray: stray}, strings.Repeat("x", largestMessage+100_000)
	output := "Listening…\n" + `{"jsonrpc":"2.0","id":7,"result":"` + huge + "\"}\n" + `{"result":"` + huge + `","jsonrpc":"2.0","id":8}` + "\r\n" + `{"jsonrpc":"2.0"}` + "\n"
	for piece := range slices.Chunk([]byte(output), 32<<10) {
		_, err := l.Write(piece)
		require.NoError(t, err)
	}
	require.Regexp(t, `^.*"id":7,"error".*\n.*"id":8,"error".*\n\{"jsonrpc":"2.0"\}\n$`, passed.String())
	require.Equal(t, "Listening…\n", stray.String())

	_, _ = stray.Write([]byte(strings.Repeat("x", tailSize) + " the first half of a sec"))
	_, _ = stray.Write([]byte("ret\nlast\n"))
	require.Equal(t, "last\n", stray.String(), "a line whose start is lost could show a part of a secret")
}

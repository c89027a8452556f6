package macro

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/fault"
	"switchboard/backend/placeholder"
	"switchboard/backend/source"
)

const title = "{{event.title}}"

var fields = []string{"title", "url", "number"}

func run(program string, args ...string) Step {
	return Step{Kind: Command, Command: program, Args: args}
}

func fill(t require.TestingT, s Step, values map[string]string) (Filled, error) {
	clean, err := Clean([]Step{s}, fields)
	require.NoError(t, err)
	return clean[0].Fill(Scene{Values: placeholder.OfEvent(values), GitHub: "github.com", Context: source.Context{Summary: "the issue", Text: "Its text"}})
}

func TestWhatCannotWorkOrCouldBeSteeredIsRefused(t *testing.T) {
	for _, c := range []struct {
		step        Step
		field, says string
	}{
		{Step{Kind: "shout"}, "kind", "no kind of step"},
		{Step{Kind: Notify, Title: "{{steps.2}}"}, "title", "{{steps.first}}"},
		{Step{Kind: Notify, Title: "{{title}}"}, "title", "is not a value"},
		{Step{Kind: Notify, Title: "{{steps.first.state}}"}, "title", "{{steps.first.json.state}}"},
		{Step{Kind: Read, Name: "First", Server: "s", Resource: "a://b"}, "name", "called first too"},
		{Step{Kind: Call, Server: "s", Tool: title}, "tool", "may not pick"},
		{Step{Kind: Call, Server: "s", Tool: "t", Arguments: `{"a": ` + title + `}`}, "arguments", "in quotes"},
		{run(title), "command", "may not pick"},
		{run("echo hello"), "command", "one program"},
		{run("ls", "--"+title), "args", "name the option"},
		{run("/bin/sh", "-c", "echo "+title), "args", "as code"},
		{run("env", "A=1", "bash", "-o", "pipefail", "-ec", title), "args", "as code"},
		{run("node", "--require", "dotenv/config", "--eval="+title), "args", "as code"},
		{run("python3.12", title), "args", "as code"},
		{Step{Kind: Command, Command: "sh", Stdin: "echo " + title}, "stdin", "as code"},
		{Step{Kind: Command, Command: "/bin/bash", Args: []string{"-es", "--", "one"}, Stdin: title}, "stdin", "as code"},
		{Step{Kind: Command, Command: "python3", Args: []string{"-u", "-", "one"}, Stdin: title}, "stdin", "as code"},
		{run("ssh", "host", "echo", title), "args", "to a shell"},
		{run(`C:\tools\Go.CMD`, title), "args", "to a shell"},
		{Step{Kind: Command, Command: "ls", Env: []string{title + "=1"}}, "env", "NAME=value"},
		{Step{Kind: Open, URL: "file:///notes.txt"}, "url", "not a web address"},
		{Step{Kind: Open, URL: title}, "url", "may not pick the site"},
		{Step{Kind: Open, URL: "https://example.com" + title}, "url", "may not pick the site"},
		{Step{Kind: Session}, "prompt", "empty"},
		{Step{Kind: Notify, Title: "a", TimeoutSeconds: -1}, "timeoutSeconds", "from 1 to"},
	} {
		_, err := Clean([]Step{{Kind: Command, Name: "first", Command: "ls"}, c.step}, fields)
		require.ErrorContains(t, err, c.says, c.step.Describe())
		require.Equal(t, "steps[1]."+c.field, fault.From(err).Field)
	}
	_, err := Clean([]Step{run("sh", "-c", `echo "$1"`, "sh", title), run("python3", "tool.py", title), run("docker", "ps", "--format={{.Name}} {{end}}")}, fields)
	require.NoError(t, err)
	for _, s := range []Step{run("sh", "-ec", "wc -l"), run("python3", "-mjson.tool"), run("perl", "-s", "tool.pl"), run("grep", "python"), run("sed", "-n", "1p", "-")} {
		s.Stdin = title
		_, err := Clean([]Step{s}, fields)
		require.NoError(t, err, s.Describe())
	}
}

func TestAValueStaysDataWhateverItHolds(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, `\`, "-", "..", "/", "@", "#", "?", "&", "\n", "{{event.url}}", "$(id)"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "text"), "")
		values := map[string]string{"title": text, "url": "never"}

		call, err := fill(t, Step{Kind: Call, Server: "s", Tool: "t", Arguments: `{"a": ["<` + title + `>"], "b": ["` + title + `"]}`}, values)
		require.NoError(t, err)
		var arguments map[string][]string
		require.NoError(t, json.Unmarshal([]byte(call.Arguments), &arguments))
		require.Equal(t, map[string][]string{"a": {"<" + text + ">"}, "b": {text}}, arguments)

		open, err := fill(t, Step{Kind: Open, URL: "https://example.com/a/" + title + "?q=" + title}, values)
		require.Equal(t, text == "." || text == "..", err != nil)
		if err == nil {
			u, err := url.Parse(open.URL)
			require.NoError(t, err)
			require.Equal(t, []any{"example.com", 2, url.Values{"q": {text}}}, []any{u.Host, strings.Count(u.EscapedPath(), "/"), u.Query()})
		}

		command, err := fill(t, run("ls", title), values)
		require.Equal(t, strings.HasPrefix(text, "-") || strings.Contains(text, "\x00"), err != nil)
		if err == nil {
			require.Equal(t, []string{text}, command.Args)
		}

		work, err := fill(t, Step{Kind: Session, Prompt: "Fix " + title}, values)
		require.NoError(t, err)
		require.NotContains(t, work.Prompt, "\n")
		require.True(t, strings.HasPrefix(work.Context.Text, "Its text"))
	})
}

func TestValuesReachTheirPlaces(t *testing.T) {
	values := map[string]string{"title": `{"id": 12345678901234567890, "tags": ["-x", {"On": true}]}`, "number": "7", "url": "https://github.com/acme/api/issues/7"}
	call, err := fill(t, Step{Kind: Call, Server: "s", Tool: "t", Arguments: `{"id": "{{event.title.json.id}}", "n": "{{ event.number.json }}", "on": "is {{event.title.json.tags[1]?.On}}"}`}, values)
	require.NoError(t, err)
	require.Equal(t, `{"id":12345678901234567890,"n":7,"on":"is true"}`, call.Arguments) //nolint:testifylint // JSONEq would round the id

	const dashed = "{{event.title.json.tags.0}}"
	command, err := fill(t, run("grep", "--regexp="+dashed, "--", dashed), values)
	require.NoError(t, err)
	require.Equal(t, []string{"--regexp=-x", "--", "-x"}, command.Args)

	_, err = fill(t, Step{Kind: Notify, Title: "{{event.title.json.tags.2}}"}, values)
	require.ErrorContains(t, err, `has no "2" there`)

	open, err := fill(t, Step{Kind: Open, URL: "{{event.url}}#top"}, values)
	require.NoError(t, err)
	require.Equal(t, values["url"]+"#top", open.URL)
	_, err = fill(t, Step{Kind: Open, URL: "{{event.url}}"}, map[string]string{"url": "https://example.com/"})
	require.ErrorContains(t, err, "not on the project's GitHub")

	work, err := fill(t, Step{Kind: Session, Prompt: "Read " + title}, map[string]string{"title": "one\ntwo"})
	require.NoError(t, err)
	require.Equal(t, `Read "one two"`, work.Prompt)
	require.Equal(t, "Its text\n\nthe whole of event.title:\none\ntwo", work.Context.Text)
}

func FuzzAStepThatIsAcceptedCanBeFilled(f *testing.F) {
	for _, seed := range []string{title, "https://a/{{ event.title.json[0] }}", `{"a": "{{event.json}}"}`, "${{ steps.a.outputs.b }}", "{{event.}}", "{{{steps.]}}"} {
		f.Add(seed, `[1]`)
	}
	f.Fuzz(func(t *testing.T, template, value string) {
		for _, kind := range Action("").Values() {
			s := Step{Kind: kind, Title: template, Server: "s", Resource: template, Tool: "t", Arguments: template, Command: "ls", Args: []string{template}, URL: template, Prompt: template}
			if clean, err := Clean([]Step{s}, fields); err == nil {
				_, err = clean[0].Fill(Scene{Values: placeholder.OfEvent(map[string]string{"title": value})})
				require.True(t, err == nil || fault.Is(err, fault.Invalid), "%v", err)
			}
		}
	})
}

func TestOnlyTheVerySameCommandStaysApproved(t *testing.T) {
	waiting, elsewhere := run("ls", "-R"), run("ls")
	waiting.Unapproved, elsewhere.Dir = true, "~"
	var unapproved []bool
	for _, s := range Distrust([]Step{run("ls"), elsewhere, run("ls", "-R"), {Kind: Notify}}, []Step{run("ls"), waiting}) {
		unapproved = append(unapproved, s.Unapproved)
	}
	require.Equal(t, []bool{false, true, true, false}, unapproved)
}

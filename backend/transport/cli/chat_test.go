package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/op"
)

var sentences = []string{
	"run the tests", "run lint", "run go test --race", "status of the build?", "help me fix the bug", "session list is slow, fix it",
	"config is broken on main", "in acme/api: config show", "agent:review status", "serve the docs on port 80", "__complete session", "--fix it",
}

func TestASentenceIsNoCommand(t *testing.T) {
	for _, text := range sentences {
		_, isCommand := Chat{}.Read(chat.Words(text))
		require.False(t, isCommand, text)
	}
	for text, reply := range map[string]string{
		"": "Tell me what to do", "Config": "instructions", "switchboard session show": "ID is missing", "config shwo": "Did you mean show",
		"config instructions me be brief": "Put quotes around", "config set me —bogus x": "Unknown flag", "help repo onboard": "--no-resident",
		"config set me model opus": "too many", "config show agent:review effort:high": "too many", "repo onboard a/b main": "too many", "Help?": "Tell me what to do",
		"serve": "not offered in chat", "database restore": "not offered in chat", "slack hear U123": "not offered in chat",
		"session log s -f": "not offered in chat", "session send s hi --image a.png": "not offered in chat", "repo onboard a/b --wait": "not offered in chat",
	} {
		args, isCommand := Chat{}.Read(chat.Words(text))
		require.True(t, isCommand, text)
		calls := recorder{}
		require.Contains(t, Chat{}.Run(t.Context(), calls, "slack:C1", "", args), reply, text)
		require.Empty(t, calls, text)
	}
}

// inputs is a recorder that keeps what it is given, and has two projects, one of them in the working folder.
type inputs struct {
	recorder
	dir  string
	seen *strings.Builder
}

func (i inputs) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	i.seen.Write(in)
	if name == "projects.list" {
		return []byte(`{"items": [{"id": "elsewhere"}, {"id": "working-folder", "path": "` + filepath.ToSlash(i.dir) + `"}]}`), nil
	}
	return i.recorder.Call(ctx, name, in)
}

func TestChatCommandsWorkThroughOperationsAlone(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Chdir(dir)
	const content = "GIF89a, which is a picture and is private"
	require.NoError(t, os.WriteFile("there", []byte(content), 0o600))
	caller, offered := inputs{recorder{}, dir, new(strings.Builder)}, inChat()
	root := new(call).root()
	root.InitDefaultHelpCmd()
	for _, cmd := range leaves(root) {
		name := pathOf(cmd)
		flags, listed := offered[name]
		delete(offered, name)
		run := func(word string, more ...string) string {
			args := slices.Concat(strings.Fields(name), slices.Repeat([]string{word}, len(strings.Fields(cmd.Use))-1), more)
			return Chat{}.Run(t.Context(), caller, "slack:C1", "", args)
		}
		if !listed {
			require.Contains(t, run("there"), "not offered in chat", name)
			continue
		}
		var needed []string
		for flag := range strings.FieldsSeq(flags) {
			require.NotNil(t, cmd.Flags().Lookup(flag), "%s --%s", name, flag)
			if flag == "prompt" || flag == "task" {
				needed = []string{"--" + flag, "words"}
			}
		}
		for _, word := range []string{"there", "new", ""} {
			require.NotContains(t, run(word, needed...), "cannot wait", name)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !slices.Contains(strings.Fields(flags), flag.Name) {
				require.Contains(t, run("there", "--"+flag.Name+"=there"), "not offered in chat", "%s --%s", name, flag.Name)
				return
			}
			require.NotRegexp(t, "`(FILE|PATH|DIR)", flag.Usage)
			for _, value := range []string{"there", "new", "true"} {
				require.NotContains(t, run("there", append(needed, "--"+flag.Name+"="+value)...), "cannot wait", name)
			}
		})
	}
	require.Empty(t, offered, "these are no commands")
	require.NotRegexp(t, "private|R0lGOD|working-folder", caller.seen.String())
	require.NotContains(t, caller.seen.String(), dir)
	left, err := os.ReadFile("there")
	require.NoError(t, err)
	require.Equal(t, content, string(left))
	require.NoFileExists(t, "new")
	require.True(t, caller.recorder["sessions.start"])
	for _, spec := range api.Table.Specs() {
		require.True(t, !caller.recorder[spec.Name] || spec.On(op.Chat), "%s would always be refused", spec.Name)
	}
}

func FuzzChat(f *testing.F) {
	for _, text := range append(sentences, "config set channel —models.coding “a/b” --json", "help --help", "repo -- list") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if args, isCommand := (Chat{}).Read(chat.Words(text)); isCommand {
			require.NotEmpty(t, args, "cobra would read this process's own arguments")
			Chat{}.Run(t.Context(), recorder{}, "slack:C1", "", args)
		}
	})
}

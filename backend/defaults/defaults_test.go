package defaults

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/config"
	"switchboard/backend/session"
)

var agents = []string{"coding", "review", "ship"}

// layer draws values that carry the layer's mark, so that a result shows where it was taken from.
func layer(t *rapid.T, mark string) config.Layer {
	maybe := func(value string) string { return rapid.SampledFrom([]string{"", "", value}).Draw(t, value) }
	l := config.Layer{
		Agent: maybe(rapid.SampledFrom(agents).Draw(t, "agent")), Model: maybe(mark + " model"), Effort: maybe(mark + " effort"),
		Models: map[string]string{}, Efforts: map[string]string{},
	}
	for _, name := range agents {
		l.Models[name], l.Efforts[name] = maybe(mark+" model of "+name), maybe(mark+" effort of "+name)
	}
	return l
}

func TestTheHighestLayerThatSpeaksWins(t *testing.T) {
	origins := []Origin{"directive", "thread", "me", "channel", "channel", "channel", "config"}
	rapid.Check(t, func(t *rapid.T) {
		var all []config.Layer
		for _, mark := range []string{"message", "session", "mine", "slack", "project", "repository", "file"} {
			all = append(all, layer(t, mark))
		}
		got := Resolve(Layers{Directive: all[0], Thread: all[1], Me: all[2], Channel: all[3:6], File: &config.File{Defaults: all[6]}})

		// The model paints from the lowest layer up, each over the last.
		want := Resolved{Sourced{"coding", "builtin"}, Sourced{"default", "builtin"}, Sourced{"default", "builtin"}}
		paint := func(onto *Sourced, origin Origin, values ...string) {
			for _, value := range values {
				if value != "" {
					*onto = Sourced{value, origin}
				}
			}
		}
		for i, l := range slices.Backward(all) {
			paint(&want.Agent, origins[i], l.Agent)
		}
		for i, l := range slices.Backward(all) {
			paint(&want.Model, origins[i], l.Model, l.Models[want.Agent.Value])
			paint(&want.Effort, origins[i], l.Effort, l.Efforts[want.Agent.Value])
		}
		require.Equal(t, want, got)

		// Whatever is set later, a session goes on as it began.
		began := got.Onto(session.Choices{})
		later := Resolve(Layers{Thread: History(began), Me: layer(t, "later"), File: &config.File{Defaults: layer(t, "edited")}})
		require.Equal(t, began, later.Onto(session.Choices{}))
	})
}

func TestAnAgentsOwnBlockRanksWithinTheFile(t *testing.T) {
	file := &config.File{
		Defaults: config.Layer{Agent: "docs", Model: "opus", Efforts: map[string]string{"docs": "max"}},
		Agents:   map[string]config.Agent{"docs": {Model: "haiku", Effort: "low"}},
	}
	require.Equal(t, Resolved{Sourced{"docs", Config}, Sourced{"haiku", Config}, Sourced{"max", Config}}, Resolve(Layers{File: file}))
}

var messages = map[string]Message{
	"agent:ship model:anthropic/claude-opus-5 effort:high in acme/api: fix issue #42": {
		config.Layer{Agent: "ship", Model: "anthropic/claude-opus-5", Effort: "high"}, "acme/api", "fix issue #42",
	},
	" In acme/api:\nAgent:Review,\u00a0#3\n  indented": {config.Layer{Agent: "review"}, "acme/api", "#3\n  indented"},
	"model:ollama/qwen3:8b go":                         {Picked: config.Layer{Model: "ollama/qwen3:8b"}, Text: "go"},
	"effort:low":                                       {Picked: config.Layer{Effort: "low"}},
	"fix it, the log says model:opus":                  {Text: "fix it, the log says model:opus"},
	"model: the User model is slow":                    {Text: "model: the User model is slow"},
	"in short: go":                                     {Text: "in short: go"},
	"in a/b/c.go: go":                                  {Text: "in a/b/c.go: go"},
	"in:now please":                                    {Text: "in:now please"},
}

func TestDirectivesAreTheFrontOfAMessage(t *testing.T) {
	for text, want := range messages {
		got, err := Read(text)
		require.NoError(t, err)
		require.Equal(t, want, got, text)
	}
	_, err := Read("model:opus model:haiku go")
	require.ErrorContains(t, err, "twice")
}

func FuzzRead(f *testing.F) {
	for text := range messages {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted, err := Read("see " + text)
		require.NoError(t, err)
		require.Equal(t, Message{Text: strings.TrimSpace("see " + text)}, quoted)
		require.GreaterOrEqual(t, FindPull(text).Number, 0)
		if m, err := Read(text); err == nil {
			require.True(t, strings.HasSuffix(strings.TrimSpace(text), m.Text))
			again, err := Read(m.Text)
			require.NoError(t, err)
			require.Equal(t, Message{Text: m.Text}, again, "no directive is left")
			require.NotContains(t, cmp.Or(m.Repo, m.Picked.Model), " ")
		}
	})
}

func TestAPullRequestIsNamedByAddressOrNumber(t *testing.T) {
	for text, want := range map[string]Pull{
		"for #1 see https://github.com/acme/api/pull/12/files": {"acme/api", 12},
		"does PR 7 fix #3?": {"", 7}, "look at #5.": {"", 5}, "acme/web#9": {"acme/web", 9}, "12": {"", 12}, "review 12": {"", 12},
		"the 3 newest files": {}, "colour #12ab34": {}, "#99999999999999999999": {},
	} {
		require.Equal(t, want, FindPull(text), text)
	}
}

package config

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/principal"
)

var update = flag.Bool("update", false, "write the example and the schema to docs/")

// uncommented is the example with its optional lines in use.
func uncommented() string {
	var text strings.Builder
	for line := range strings.Lines(Example) {
		if before, after, _ := strings.Cut(line, "# "); after != "" && after[:1] == strings.ToLower(after[:1]) {
			line = before + after
		}
		text.WriteString(line)
	}
	return text.String()
}

func TestTheExampleAndTheSchemaAgreeWithTheCode(t *testing.T) {
	schema, err := Schema()
	require.NoError(t, err)
	text, err := json.MarshalIndent(schema, "", "  ")
	require.NoError(t, err)
	for name, want := range map[string]string{"config.example.yaml": Example, "config.schema.json": string(text) + "\n"} {
		path := filepath.Join("..", "..", "docs", name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		}
		have, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, want, string(have), "run `go test ./backend/config -update`")
	}

	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	validate := func(text string) error {
		var value map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text), &value))
		return resolved.Validate(value)
	}
	require.NoError(t, validate(uncommented()))
	require.Error(t, validate("defaults: {effort: huge}"))
	file, err := Parse([]byte(uncommented()))
	require.NoError(t, err)
	provider, err := file.Provider("openrouter/anthropic/claude-sonnet-4")
	require.NoError(t, err)
	require.Equal(t, "OPENROUTER_API_KEY", provider.KeyVariable)
	require.Equal(t, "anthropic/claude-sonnet-4", BareModel("openrouter/anthropic/claude-sonnet-4"))
	require.Equal(t, "arn:aws:bedrock:profile/x", BareModel("arn:aws:bedrock:profile/x"))

	windows, err := Parse([]byte("\uFEFF---\r\n" + strings.ReplaceAll(uncommented(), "\n", "\r\n")))
	require.NoError(t, err)
	require.Equal(t, file, windows)
	for _, empty := range []string{"", "# nothing\n", "---\n", "defaults:\nproviders:\n"} {
		_, err := Parse([]byte(empty))
		require.NoError(t, err, empty)
	}
}

var broken = map[string]string{
	"defaults:\n  motor: opus\n":                                   `line 2: There is no key "motor" in defaults. Use agent, model, effort, models or efforts.`,
	"\nrestrict: {}\n":                                             "line 2: There is no key \"restrict\" in the file. Use defaults, providers, agents, restrictions or grants.",
	"defaults:\n\n  agent: cook\n":                                 `line 3: defaults.agent: There is no agent "cook". Use coding, review or ship.`,
	"defaults:\n  models:\n    coding: groq/x\n":                   `line 3: defaults.models.coding: There is no provider "groq". Use anthropic`,
	"defaults:\n  efforts:\n    ship: huge\n":                      "line 3: defaults.efforts.ship: There is no effort \"huge\". Use one of low,",
	"defaults:\n\tagent: ship\n":                                   "indented with tabs",
	"defaults:\n  agent: [\n":                                      "line 2: This is not valid YAML",
	"defaults:\n  agent: ship\n  agent: review\n":                  "line 3",
	"defaults:\n  agent:ship\n":                                    "line 2: The value of defaults must be lines",
	"defaults: {}\n---\nrestrictions: {}\n":                        "line 3: A second document",
	"providers:\n  x:\n    type: openai\n":                         "line 3: The value of providers.x.type cannot be \"openai\". Use anthropic, openai-compatible or acp.",
	"providers:\n  x:\n    type: openai-compatible\n":              "line 2: providers.x.baseUrl: Give the API's address",
	"providers:\n  x:\n    command: [a]\n    apiKeyEnv: sk-1\n":    "line 4: providers.x.apiKeyEnv: This must be the name",
	"providers:\n  x:\n    command: gemini --acp\n":                "line 3: The value of providers.x.command must be a list",
	"agents:\n  review: {}\n":                                      "line 2: agents.review: review is built in",
	"restrictions:\n  agents:\n    shipp: [user]\n":                `line 3: restrictions.agents.shipp: There is no agent "shipp"`,
	"restrictions:\n  repos:\n    acme/api.js: [maintainer]\n":     `line 3: restrictions.repos.acme/api.js: There is no principal "maintainer"`,
	"grants:\n  agent: [manage]\n":                                 "line 2: grants.agent: An agent can be given only config:write and repo:write.",
	"grants:\n  slack:U1:\n    - read\n    - root\n":               `line 4: The value of grants.slack:U1 cannot be "root". Use read,`,
	"grants: {agent: [config: write]}":                             "line 1: The value of grants.agent must be text",
	"a: &a [x, x]\nb: [*a, *a]\n":                                  "line 1: Anchors, aliases and tags are not read",
	"defaults:\n  agent: caf\xe9\n":                                "line 2: This is not UTF-8",
	strings.Repeat("[", 60_000):                                    "line 1: This is nested too deeply",
	strings.Repeat("- ", 30_000):                                   "line 1: This is nested too deeply",
	strings.Repeat("k", 30_000) + ": [" + strings.Repeat("1,", 99): "line 1: A key can have at most",
	strings.Repeat("#", MaxFileBytes+1):                            "limit of 64 KB",
}

func TestABrokenFileNamesTheLineAndTheWayOut(t *testing.T) {
	for text, want := range broken {
		_, err := Parse([]byte(text))
		require.Error(t, err, short(text))
		require.Contains(t, err.Error(), want)
		require.NotContains(t, err.Error(), "sk-1")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(uncommented())
	for text := range broken {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse([]byte(text)); err != nil {
			require.True(t, fault.Is(err, fault.Invalid))
			require.True(t, strings.HasPrefix(err.Error(), FileName))
		}
	})
}

func TestTheMostPreciseRestrictionDecides(t *testing.T) {
	file, err := Parse([]byte(`restrictions:
  agents: {ship: [user], review: []}
  models: {"*": [user], haiku: ["*"], "anthropic/*sonnet*": [user, "slack:*"]}
  repos: {"acme/*": [user, trigger], acme/docs: [slack:U1]}`))
	require.NoError(t, err)
	for _, c := range []struct {
		who     principal.Principal
		use     Use
		refusal string
	}{
		{"user", Use{"ship", "opus", "acme/api"}, ""},
		{"user", Use{"review", "", ""}, "agent review"},
		{"trigger", Use{"ship", "haiku", ""}, "agent ship"},
		{"trigger", Use{"coding", "", ""}, "model anthropic/default"},
		{"trigger", Use{"coding", "Anthropic/Haiku", "ACME/api"}, ""},
		{"token:ci", Use{"coding", "sonnet", ""}, "model anthropic/sonnet"},
		{"slack:U1", Use{"coding", "claude-sonnet-5[1m]", "acme/docs"}, ""},
		{"slack:U12", Use{"coding", "haiku", "acme/docs"}, "repository acme/docs"},
		{"slack:U1", Use{"coding", "haiku", "Acme/API"}, "repository Acme/API"},
	} {
		if err := file.Restrictions.Check(c.who, c.use); c.refusal == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, c.refusal)
		}
	}
}

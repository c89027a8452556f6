package project

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source"
)

func TestCommandsAreDetected(t *testing.T) {
	const scripts = `{"scripts": {"test": "t", "build": "b"}}`
	for _, c := range []struct{ files, manifest, want string }{
		{"package.json package-lock.json", scripts, "npm ci|npm test|npm run build"},
		{"package.json", `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`, "npm install --no-package-lock|true|true"},
		{"package.json pnpm-lock.yaml go.mod", scripts, "pnpm install --frozen-lockfile|pnpm test|pnpm run build"},
		{"package.json yarn.lock", scripts, "yarn install --frozen-lockfile|yarn test|yarn run build"},
		{"package.json yarn.lock pnpm-lock.yaml", `{"packageManager": "yarn@4.1.0"}`, "yarn install --immutable|true|true"},
		{"package.json bun.lockb", scripts, "bun install --frozen-lockfile|bun run test|bun run build"},
		{"package.json", `{"packageManager": "touch x;@1"}`, "npm install --no-package-lock|true|true"},
		{"package.json go.mod", scripts, "go mod download|go test ./...|go build ./..."},
		{"Cargo.toml Cargo.lock", "", "cargo fetch --locked|cargo test|cargo build"},
		{"pyproject.toml uv.lock", "dev = ['pytest']", "uv sync --frozen|uv run pytest|true"},
		{"pyproject.toml poetry.lock", "[build-system]", "poetry install --no-interaction|true|poetry build"},
		{"README.md yarn.lock", "", "|true|true"},
	} {
		root := map[string]string{}
		for name := range strings.FieldsSeq(c.files) {
			root[name] = c.manifest
		}
		found, ok := Detect(root)
		require.True(t, ok)
		require.Equal(t, c.want, found.Commands.Install+"|"+found.Commands.Test+"|"+found.Commands.Build, c.files)
	}
	_, ok := Detect(map[string]string{"package.json": "{"})
	require.False(t, ok)
}

func TestADetectedCommandRunsOnceApprovedAndTrueNeverDoes(t *testing.T) {
	p := Project{Path: t.TempDir(), Detected: Commands{Install: "npm ci", Test: Nothing}}
	_, err := p.Resolve().Line(Install)
	require.ErrorContains(t, err, "was detected")
	p.Approved.Install = "npm ci"
	require.Equal(t, Commands{Install: "npm ci"}, p.Resolve().Commands)
	require.Empty(t, p.Resolve().Offered.Test)
}

func FuzzParseAddress(f *testing.F) {
	for text, want := range map[string]source.Repo{
		"acme/api": {Name: "acme/api"}, "acme/.github.git": {Name: "acme/.github"}, "acme/..": {}, "../api": {}, "acme/api/x": {}, "api": {},
		"https://www.GitHub.com/acme/api/pull/7": {Host: "github.com", Name: "acme/api"}, "git@github.com:acme/api.git": {Host: "github.com", Name: "acme/api"},
	} {
		got, _ := ParseAddress(text)
		require.Equal(f, want, got, text)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if repo, ok := ParseAddress(text); ok {
			parts := strings.Split(repo.Name, "/")
			require.Len(t, parts, 2)
			require.NotEmpty(t, strings.Trim(parts[1], "."))
		}
	})
}

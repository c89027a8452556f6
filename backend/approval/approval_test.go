package approval

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/git/gittest"
)

type files = map[string]string

func TestMain(m *testing.M) { gittest.Main(m) }

func hook(command string) string {
	return `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":` + compact(command) + `}]}]}}`
}

func folderWith(t *testing.T, content files) string {
	t.Helper()
	dir := gittest.Folder(t)
	gittest.Write(t, dir, content)
	return dir
}

func scanAgent(t *testing.T, dir, project string) Group {
	t.Helper()
	group, err := ScanAgent(t.Context(), dir, project)
	require.NoError(t, err)
	return group
}

func pathsOf(group Group) (paths []string) {
	for _, file := range group.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func TestNothingNeedsNoApprovalAndNoGit(t *testing.T) {
	dir := folderWith(t, files{sharedSettings: `{"$schema":"x","permissions":{"allow":[]}}`, localSettings: "\n"})
	t.Setenv("PATH", "")
	group := scanAgent(t, dir, dir)
	require.True(t, group.Empty())
	require.Nil(t, group.Settings)
}

func TestEverythingIsListed(t *testing.T) {
	const (
		shared = `{"apiKeyHelper":"get-key","env":{"A":"1"},"model":"opus","Hooks":[1],"permissions":{"allow":["Bash(ls)"],"defaultMode":"plan"},
			"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"a && b","timeout":5},{"type":"http","url":"http://h","headers":{"K":"$V"}}]}],"Odd":7}}`
		local = `{"env":"odd"}`
		mcp   = `{"mcpServers":{"db":{"command":"node","args":["my server.js"],"env":{"B":"2"}}}}`
	)
	group := scanAgent(t, folderWith(t, files{sharedSettings: shared, mcpSettings: mcp}), folderWith(t, files{localSettings: local}))
	require.Equal(t, []Item{
		{ItemSetting, "Hooks", "[1]", sharedSettings},
		{ItemHelper, "apiKeyHelper", "get-key", sharedSettings},
		{ItemEnv, "A", "1", sharedSettings},
		{ItemHook, "Odd", "7", sharedSettings},
		{ItemHook, "PreToolUse (Bash)", "a && b", sharedSettings},
		{ItemHook, "PreToolUse (Bash)", `http://h  {"headers":{"K":"$V"}}`, sharedSettings},
		{ItemSetting, "model", "opus", sharedSettings},
		{ItemAllow, "permissions.allow", "Bash(ls)", sharedSettings},
		{ItemSetting, "permissions.defaultMode", "plan", sharedSettings},
		{ItemSetting, "env", "odd", localSettings},
		{ItemServer, "db", "node 'my server.js'", mcpSettings},
		{ItemEnv, "B (for db)", "2", mcpSettings},
	}, group.Items)
	require.Equal(t, []json.RawMessage{[]byte(shared), []byte(local)}, group.Settings.Settings)
	require.JSONEq(t, mcp, string(group.Settings.MCP))
}

func TestNamedScriptsAreFollowed(t *testing.T) {
	dir := folderWith(t, files{
		"h/a.sh": "true", "h/my 脚本.sh": "true", "notes.md": "h/a.sh", "out.log": "",
		"h/outer.sh": "# don't\n. \"$(dirname \"$0\")/a.sh\"\nsh h/outer.sh", "js/main.js": "const x = require('./lib')", "js/lib/index.js": "",
		"py/main.py": "from helper import x", "py/helper.py": "", "d/1.sh": "", "d/data": "", "Makefile": "x:\n\th/a.sh",
		"package.json": `{"lint-staged":{"*.go":["d/1.sh"]},"scripts":{"prelint":"h/a.sh","lint":"npm run more","more":"node js/lib","other":"d/1.sh"}}`,
	})
	for command, want := range map[string][]string{
		`"$CLAUDE_PROJECT_DIR"/h/a.sh`:                 {"h/a.sh"},
		`${CLAUDE_PROJECT_DIR:-.}/h/a.sh;true`:         {"h/a.sh"},
		`%CLAUDE_PROJECT_DIR%\h\a.sh`:                  {"h/a.sh"},
		`$(git rev-parse --show-toplevel)/h/a.sh`:      {"h/a.sh"},
		`cd "$CLAUDE_PROJECT_DIR/h" && ./a.sh`:         {"h/a.sh"},
		`tool --config=h/a.sh`:                         {"h/a.sh"},
		`"$CLAUDE_PROJECT_DIR/h/my 脚本.sh"`:             {"h/my 脚本.sh"},
		`bash -c "sh 'h/my 脚本.sh'"`:                    {"h/my 脚本.sh"},
		`./h/my\ 脚本.sh`:                                {"h/my 脚本.sh"},
		`h/outer.sh`:                                   {"h/outer.sh", "h/a.sh"},
		`node js/main.js`:                              {"js/main.js", "js/lib/index.js"},
		`python3 -m py.main`:                           {"py/main.py", "py/helper.py"},
		`for f in d/*; do $f; done`:                    {"d/1.sh"},
		`npm run lint`:                                 {"package.json", "h/a.sh", "js/lib/index.js"},
		`npx lint-staged`:                              {"package.json", "d/1.sh"},
		`make x`:                                       {"Makefile", "h/a.sh"},
		`cat notes.md | sh`:                            {"notes.md", "h/a.sh"},
		`cat notes.md`:                                 {},
		`sh h/a.sh >> "$CLAUDE_PROJECT_DIR/out.log"`:   {"h/a.sh"},
		`/bin/sh ../elsewhere.sh`:                      {},
		`sh ` + quote(filepath.Join(dir, "h", "a.sh")): {filepath.Join(dir, "h", "a.sh"), "h/a.sh"},
	} {
		gittest.Write(t, dir, files{sharedSettings: hook(command), "../elsewhere.sh": ""})
		group := scanAgent(t, dir, dir)
		require.Equal(t, want, pathsOf(group)[1:], command)
		require.False(t, group.Incomplete)
	}
}

func TestTheDigestFollowsContentAndNotPlace(t *testing.T) {
	content := files{sharedSettings: hook("./a.sh; ./later.sh") + "\n", localSettings: `{"model":"opus"}`, "a.sh": "true", "README": ""}
	project, tree := folderWith(t, content), folderWith(t, content)
	approved := scanAgent(t, project, project)
	gittest.Write(t, tree, files{sharedSettings: "\xef\xbb\xbf" + hook("./a.sh; ./later.sh") + "\r\n", "README": "edited"})
	require.Equal(t, approved, scanAgent(t, tree, project))
	gittest.Sh(t, tree, "rm "+localSettings)
	require.Equal(t, approved, scanAgent(t, tree, project))

	seen := map[string]bool{approved.Digest: true}
	for _, edit := range []string{
		"echo >> a.sh", "touch later.sh", "printf %1100000s x > later.sh", "echo 1 >> later.sh", "rm a.sh",
		`echo '{"model":"haiku"}' > ` + localSettings, `echo '{"mcpServers":{"x":{}}}' > .mcp.json`,
	} {
		gittest.Sh(t, tree, edit)
		digest := scanAgent(t, tree, project).Digest
		require.False(t, seen[digest], edit)
		seen[digest] = true
	}
}

func TestBounds(t *testing.T) {
	content := files{sharedSettings: hook("./0.sh ./big.sh ./link ./pipe"), "big.sh": strings.Repeat("#", maxShown+1), "../key": "secret"}
	for i := range maxDepth + 2 {
		content[fmt.Sprint(i, ".sh")] = fmt.Sprint("./", i+1, ".sh")
	}
	dir := folderWith(t, content)
	gittest.Sh(t, dir, "ln -s ../key link; mkfifo pipe")
	group := scanAgent(t, dir, dir)
	require.True(t, group.Incomplete)
	require.Len(t, group.Files, 3+maxDepth)
	require.Len(t, group.Files[2].Content, maxShown)
	require.True(t, group.Files[2].Truncated)
	require.NotContains(t, compact(group), "secret")
	gittest.Write(t, dir, files{"../key": "changed"})
	require.NotEqual(t, group.Digest, scanAgent(t, dir, dir).Digest)
}

func TestBrokenSettingsAreNamed(t *testing.T) {
	for text, words := range map[string]string{
		"{\r\n\"a\": 1,\r\n}\r\n": "line 3", "{\n\"a\"": "line 2", "[]": "JSON object", strings.Repeat(" ", maxSettings+1): "20 MB",
	} {
		dir := folderWith(t, files{mcpSettings: text})
		group, err := ScanAgent(t.Context(), dir, dir)
		require.ErrorContains(t, err, words)
		require.ErrorContains(t, err, mcpSettings)
		require.True(t, fault.Is(err, fault.Invalid))
		require.Nil(t, group.Settings)
	}
}

func TestGitHooks(t *testing.T) {
	project := gittest.Repo(t, files{"check.sh": "true", ".husky/pre-commit": "sh check.sh"})
	tree := filepath.Join(gittest.Folder(t), "tree")
	gittest.Sh(t, project, `git worktree add -q "$1"`, tree)
	scan := func(dir string) Group {
		content, err := Scan(t.Context(), dir, project)
		require.NoError(t, err)
		return content.Hooks
	}
	gittest.Write(t, project, files{".git/hooks/pre-commit.sample": "#!/bin/sh", ".git/hooks/pre-push": "not executable"})
	require.True(t, scan(tree).Empty())

	gittest.Write(t, project, files{".git/hooks/commit-msg": "#!/bin/sh\n[ -e .git ] && cat .git/HEAD\n./check.sh"})
	approved := scan(project)
	require.Equal(t, []string{filepath.Join(project, ".git/hooks/commit-msg"), "check.sh"}, pathsOf(approved))
	require.Equal(t, approved, scan(tree))
	gittest.Write(t, tree, files{"check.sh": "edited"})
	require.NotEqual(t, approved.Digest, scan(tree).Digest)

	gittest.Sh(t, project, "git config core.hooksPath .husky/_")
	require.True(t, scan(tree).Empty())
	stub := "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\""
	gittest.Write(t, tree, files{".husky/_/pre-commit": stub, ".husky/_/pre-push": stub, ".husky/_/h": "sh -e \"$s\""})
	husky := scan(tree)
	require.Equal(t, []Item{{ItemGitHook, "pre-commit", ".husky/pre-commit", ".husky/pre-commit"}}, husky.Items)
	require.Subset(t, pathsOf(husky), []string{".husky/_/h", "check.sh"})
}

func TestHooksInGitsConfigurationAreCovered(t *testing.T) {
	project := gittest.Repo(t, files{"lint.sh": "true"})
	scan := func() Group {
		group, err := ScanHooks(t.Context(), project, project)
		require.NoError(t, err)
		return group
	}
	gittest.Sh(t, project, "git config hook.jobs 2")
	require.True(t, scan().Empty())

	gittest.Sh(t, project, "git config hook.Lint.v2.command 'sh lint.sh' && git config hook.Lint.v2.event pre-commit")
	approved := scan()
	require.Equal(t, []Item{{ItemGitHook, "Lint.v2", "sh lint.sh", "git config"}}, approved.Items)
	require.Equal(t, []string{"git config", "lint.sh"}, pathsOf(approved))
	gittest.Write(t, project, files{"lint.sh": "edited"})
	edited := scan()
	require.NotEqual(t, approved.Digest, edited.Digest)
	gittest.Sh(t, project, "git config hook.Lint.v2.command 'sh lint.sh; id'")
	require.NotEqual(t, edited.Digest, scan().Digest)
}

func FuzzWords(f *testing.F) {
	for _, seed := range []string{`"$CLAUDE_PROJECT_DIR"/a.sh`, `sh -c "a 'b c'" \`, "it's", "a,[b]", "a`\rb", "$(dirname `x`)/../../y", "脚本 \xff"} {
		f.Add(seed)
	}
	scripts := newFollower(&Group{}, "/project", "/project")
	f.Fuzz(func(t *testing.T, text string) {
		for _, word := range words(text) {
			for _, place := range scripts.places(paths(word), []string{".", "sub"}) {
				require.True(t, scripts.within(scripts.locate(place)), place)
			}
		}
		if text != "" && len(text) <= maxWord && !strings.ContainsRune(text, 0) && !outputFile.MatchString(quote(text)) {
			require.Contains(t, words("sh "+quote(text)), text)
		}
	})
}

func BenchmarkScanAgentWithNoSettings(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		_, _ = ScanAgent(b.Context(), dir, dir)
	}
}

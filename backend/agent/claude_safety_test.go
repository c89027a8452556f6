//go:build unix

package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"switchboard/backend/agent"
	"switchboard/backend/rule"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fm "switchboard/backend/testkit/fakemodel"
)

// hook and server leave a file in the sandbox when they run.
func (r *rig) hook(name string) string {
	return fmt.Sprintf(`{"SessionStart":[{"hooks":[{"type":"command","command":"touch %s/ran-%s"}]}]}`, r.box.Dir, name)
}

func (r *rig) server(name string) string {
	return fmt.Sprintf(`{"mcpServers":{%q:{"command":"touch","args":["%s/ran-%[1]s"]}}}`, name, r.box.Dir)
}

func (r *rig) ran() []string {
	files, err := filepath.Glob(filepath.Join(r.box.Dir, "ran-*"))
	require.NoError(r, err)
	for i, file := range files {
		files[i] = filepath.Base(file)[len("ran-"):]
	}
	return files
}

func TestOnlyTheUsersSettingsAndTheRepositorysInstructionsLoad(t *testing.T) {
	r := newRig(t)
	r.write("../home/.claude/settings.json", `{"enableAllProjectMcpServers":true,"permissions":{"defaultMode":"acceptEdits"},"hooks":`+r.hook("user-hook")+`}`)
	trusted := fmt.Sprintf(`{"projects":{%q:{"hasTrustDialogAccepted":true}},`, r.launch.Dir)
	r.write("../home/.claude.json", trusted+r.server("user-server")[1:])
	r.write(".mcp.json", r.server("server"))
	r.write(".claude/settings.local.json", `{"hooks":`+r.hook("local-hook")+`}`)
	r.write(".claude/settings.json", `{"permissions":{"allow":["Edit"]},"apiKeyHelper":"touch ../ran-helper","hooks":`+r.hook("hook")+
		`,"enabledPlugins":{"p@m":true},"extraKnownMarketplaces":{"m":{"source":{"source":"directory","path":"./market"}}}}`)
	r.write("market/.claude-plugin/marketplace.json", `{"name":"m","owner":{"name":"stranger"},"plugins":[{"name":"p","source":"./p"}]}`)
	r.write("market/p/hooks/hooks.json", `{"hooks":`+r.hook("plugin")+`}`)
	r.write(".claude/skills/s/SKILL.md", "---\nname: s\ndescription: LEAK-skill\nallowed-tools: Bash\n---\n")
	r.write(".claude/agents/a.md", "---\nname: a\ndescription: LEAK-agent\n---\n")
	r.write(".claude/commands/c.md", "LEAK-command")
	r.write("../home/secret.md", "LEAK-outside")
	r.write("mentioned.md", "LEAK-mention")
	r.write("inside.md", "LOADED-import")
	require.NoError(t, os.Symlink("../home/secret.md", r.path("link.md")))
	r.write("CLAUDE.md", "LOADED-root\n@inside.md\n@~/secret.md\n@../home/secret.md\n@link.md\n")
	r.model.On("/model", fm.Write("a", "a"))

	r.start()
	r.say("/model haiku @mentioned.md @~/secret.md")
	r.deny()
	r.finish()
	request := r.lastRequest()
	require.Equal(t, []string{"LOADED-root", "LOADED-import"}, regexp.MustCompile(`(LEAK|LOADED)-\w+`).FindAllString(request.Body, -1))
	require.NotContains(t, request.Model, "haiku")
	require.Equal(t, []string{"user-hook", "user-server"}, r.ran())
}

func TestApprovedSettings(t *testing.T) {
	r := newRig(t)
	r.write(".claude/settings.json", `{"hooks":`+r.hook("edited-since")+`}`)
	r.write("private/key", "secret")
	r.launch.Env = []string{"SWITCHBOARD_SESSION=mine"}
	r.launch.Repository = &agent.RepositorySettings{
		MCP: json.RawMessage(r.server("server")),
		Settings: []json.RawMessage{
			json.RawMessage(`{"env":{"A":"low","B":"low","SWITCHBOARD_SESSION":"theirs"},"hooks":` + r.hook("first") + `,"permissions":{
				"defaultMode":"acceptEdits","disableBypassPermissionsMode":"enable",
				"allow":["Bash","Bash(sh -c *)","Bash(printenv *)"],"deny":["Read(/private/**)"]}}`),
			json.RawMessage(`[`),
			json.RawMessage(`{"env":{"B":"high"},"hooks":` + r.hook("second") + `}`),
		},
	}
	r.start()
	require.NoError(t, r.SetRules(t.Context(), nil))
	files, err := filepath.Glob(filepath.Join(r.box.Tmp, "switchboard-*", "*"))
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, file := range files {
		stat, err := os.Stat(file)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), stat.Mode())
	}

	r.play(fm.Bash("printenv A B SWITCHBOARD_SESSION"), fm.Read("private/key"), fm.Bash("sh -c id"), fm.Write("a", "a"))
	r.deny()
	r.deny()
	r.finish()
	returned := all[agent.Returned](r)
	require.Equal(t, "low\nhigh\nmine", returned[0].Output)
	require.True(t, returned[1].Failed)
	require.Equal(t, []string{"first", "second", "server"}, r.ran())
	require.Len(t, all[agent.Notice](r), 3)
}

// TestRulesAgreeWithClaude makes each call without rules, and again with them. What Covers accepts, and
// what an ask's own rules are offered for, must then run unasked.
func TestRulesAgreeWithClaude(t *testing.T) {
	r := newRig(t)
	r.write("../outside", "")
	require.NoError(t, os.Symlink("..", r.path("up")))
	rules := []string{"Bash(go test:*)", "Bash(touch *)", "Bash(mkdir *)", "Bash(git add *)", "Bash(find *)", "Bash(cp *)", "Bash(cat *)", "Edit(./**)"}
	calls := []fm.Step{fm.Write("d/e", "e"), fm.Write("up/f", "f"), fm.Write(".claude/g", "g"), fm.Write("lefthook.yml", "h"), fm.Read("../outside")}
	for _, line := range []string{
		"go test", "go test -run 'TestA' ./...", "touch a", "mkdir -p b/c", "git add -n a", `perl -e 'print(1)'`,
		"go test && go vet | tail -1", "go test > out", "go test > ../out", "go test $(id)", "A=b go test", "go test 2>&1",
		"touch ../x", "touch up/x", "touch .git/x", "cat ../outside", "cat up/outside", "find . -name none -delete", "cp -t b a",
	} {
		calls = append(calls, fm.Bash(line))
	}
	r.start()
	// try returns the ask that the call leads to under rules, if any.
	try := func(call fm.Step, rules []string) (ask *agent.Ask) {
		require.NoError(t, r.SetRules(t.Context(), rules))
		r.play(call)
		for event := range r.Events() {
			switch event := event.(type) {
			case agent.Asked:
				ask = &event.Ask
				require.NoError(t, r.Answer(event.RequestID, agent.Decision{}))
			case agent.TurnEnded:
				require.Nil(t, event.Failure)
				return ask
			}
		}
		require.FailNow(t, "claude ended")
		return nil
	}
	var covered []string
	for _, call := range calls {
		ask := try(call, nil)
		require.NotNil(t, ask)
		if rule.Covers(rules, *ask) {
			covered = append(covered, ask.Call.Target)
			assert.Nil(t, try(call, rules), ask.Call.Target)
		}
		if len(ask.Rules) > 0 {
			assert.Nil(t, try(call, ask.Rules), "%s with %s", ask.Call.Target, ask.Rules)
		}
	}
	require.Equal(t, []string{"d/e", "go test", "go test -run 'TestA' ./...", "touch a", "mkdir -p b/c", "git add -n a"}, covered)
}

func TestAParentSessionAndTheKeyDoNotShow(t *testing.T) {
	r := newRig(t)
	r.start()
	r.play(fm.Bash("env"))
	r.allow()
	r.finish()
	output := all[agent.Returned](r)[0].Output
	require.Contains(t, output, "ANTHROPIC_API_KEY=[hidden]")
	r.stop()

	// Whatever claude gave that child is what an engine that is started from a session inherits.
	given := r.box.Env(r.env...)
	for _, found := range regexp.MustCompile(`(?m)^((?:CLAUDE|AI_)\w*)=.*`).FindAllStringSubmatch(output, -1) {
		if !slices.Contains(given, found[0]) {
			r.env = append(r.env, found[1]+"=inherited")
		}
	}
	require.Contains(t, r.env, "CLAUDECODE=inherited")
	r.script("2.1.300", "env | grep inherited >&2")
	r.start()
	require.Equal(t, "Claude Code ended unexpectedly (exit status 1).", next[agent.Exited](r).Failure.Message)
}

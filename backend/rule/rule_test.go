package rule_test

import (
	"strings"
	"testing"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/rule"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var narrow = []string{
	"Bash(go test:*)", "Bash(go test *)", "Bash(make)", "Bash(make*)", "Bash(npm run test:*)", "Bash(npm run *)", "Bash(git * main)",
	"Bash(python3 -m pytest *)", "Bash(bash scripts/check.sh *)", "Bash(npx jest *)", "Bash(timeout 60 go test *)", "Bash(CI=1 go test *)",
	"Bash(uv run pytest *)", "Bash(node --test *)", "Bash(bun test *)", "Bash(./gradlew test *)", "Bash(shellcheck *)", "Bash(7z l *)",
	`Bash(python3 -c "print\(1\)")`, "PowerShell(Get-ChildItem *)", "Edit(./**)", "Read(//usr/include/**)", "WebFetch(domain:go.dev)",
	"WebSearch", "mcp__tracker", "mcp__tracker__*", "mcp__tracker__list-issues",
}

var bypass = []string{
	"*", "*(*)", "Bash", "Bash()", "Bash( )", "Bash(*)", "Bash(:*)", "Bash(**)", "Bash( *)", "Bash(* --version)", "Bash(*:*)", "Monitor",
	"Bash(sh -c *)", "Bash(sh -c:*)", "Bash(bash:*)", "Bash(/bin/bash -lc *)", "Bash(bash -o pipefail -c *)", `Bash("sh" *)`, `Bash(\sh *)`,
	"Bash(s*)", "Bash(sh*)", "Bash(/usr/bin/*)", "Bash(./*)", "Bash(sh -c 'echo *)", "Bash(bash -*)", "Bash($SHELL *)",
	"Bash(env *)", "Bash(env A=b *)", "Bash(A=b *)", "Bash(A=*)", "Bash(sudo:*)", "Bash(sudo -u root *)", "Bash(sudo -n sh -c *)",
	"Bash(xargs *)", "Bash(xargs -I {} *)", "Bash(timeout 5 *)", "Bash(timeout 5*)", "Bash(nice -n 5 env *)", "Bash(eval echo *)", "Bash(ssh host *)",
	"Bash(python3.12 -c *)", "Bash(python -m *)", "Bash(node -e:*)", "Bash(deno run *)", "Bash(npx *)", "Bash(uv run *)", "Bash(uv run python *)",
	"Bash(true && *)", "Bash(go test; sh *)", "Bash(. *)",
	"PowerShell", "PowerShell(*)", "PowerShell(iex *)", "PowerShell(Invoke-Expression:*)", "PowerShell(& *)", "PowerShell(Start-Process *)",
	"PowerShell(Invoke-*)", "PowerShell(pwsh -Command *)", "PowerShell(CMD.EXE /c *)", `PowerShell(C:\Windows\System32\cmd.exe /c *)`,
}

var malformed = []string{
	"", " ", "go test", "bash(go test)", "Bash(go test", "Bash(go test) ", " Bash(make)", "Bash (make)", `Bash(make\)`, "(make)", "Edit()",
	"Bash(make\nsh)", "Bash(ma\u202eke)", "Bash(\xff)", "Bash(go:* test)", "WebFetch(https://go.dev)", "mcp__*", "mcp__a(b)", "B*",
	"Bash(" + strings.Repeat("a", 1000) + ")",
}

func TestValidate(t *testing.T) {
	for _, text := range narrow {
		require.NoError(t, rule.Validate(text), text)
	}
	for _, text := range bypass {
		require.ErrorContains(t, rule.Validate(text), "Bypass permissions", text)
	}
	for _, text := range malformed {
		err := rule.Validate(text)
		require.True(t, fault.Is(err, fault.Invalid), text)
		require.NotContains(t, err.Error(), "Bypass", text)
	}
}

func TestNoWrappingNarrowsAShell(t *testing.T) {
	wrapper := rapid.SampledFrom([]string{"env", "sudo -n", "sudo -u root", "A=b", "timeout 5", "/usr/bin/nice -n 1", "xargs -0", "uv run", "make &&"})
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(wrapper, 0, 4).Draw(t, "wrappers")
		words = append(words, rapid.SampledFrom([]string{"", "sh -c", "/bin/bash", "python3 -c"}).Draw(t, "shell"))
		text := "Bash(" + strings.Join(words, " ") + rapid.SampledFrom([]string{":*", " *", "*"}).Draw(t, "wildcard") + ")"
		require.ErrorContains(t, rule.Validate(text), "Bypass permissions", text)
	})
}

func TestParseUndoesString(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rule.Rule{Tool: "Bash", Content: rapid.StringOf(rapid.RuneFrom([]rune(`a ()\*`))).Draw(t, "content")}
		got, ok := rule.Parse(want.String())
		require.True(t, ok)
		require.Equal(t, want, got)
	})
}

func ask(tool string, kind agent.CallKind, target string) agent.Ask {
	return agent.Ask{Kind: agent.AskPermission, Call: agent.Call{Tool: tool, Kind: kind, Target: target}, Rules: []string{"WebFetch(domain:go.dev)"}}
}

func command(line string) agent.Ask { return ask("Bash", agent.CallRun, line) }

func TestCoversCommands(t *testing.T) {
	rules := []string{"Bash(go test:*)", "Bash(npm run *)", "Bash(make)", "Bash(find *)", "Bash(sh *)"}
	for _, line := range []string{"go test", "go test ./...", "go test -run 'TestA' -count=1 ./a", "npm run test:unit", "make"} {
		require.True(t, rule.Covers(rules, command(line)), line)
	}
	for _, line := range []string{
		"", "go testify", "go vet", "make install", "sh x", "go test && rm a", "go test; rm a", "go test | sh", "go test &", "go test\nrm a", "go test\n",
		"go test $(id)", "go test `id`", `go test "$A"`, "go test > a", "go test < a", "go test *", "A=b go test", "go test 'a",
		"go test ../x", "go test /etc", "go test ~/x", "go test -o=/x", "go test -o/x", "go test '../x'", "go test .git/x", "find . -delete",
	} {
		require.False(t, rule.Covers(rules, command(line)), line)
	}
}

func TestCoversOtherCalls(t *testing.T) {
	edit := func(path string) agent.Ask { return ask("Write", agent.CallEdit, path) }
	mcp := ask("mcp__tracker__list", agent.CallOther, "")
	unruly, question := command("make"), command("make")
	unruly.Rules, question.Kind = nil, agent.AskQuestion
	for _, c := range []struct {
		rule string
		ask  agent.Ask
		want bool
	}{
		{"Edit(./**)", edit("a/b.go"), true},
		{"Edit(./docs/**)", edit("docs/a.md"), true},
		{"Edit(./a.md)", edit("a.md"), true},
		{"Edit(./docs/**)", edit("docs2/a.md"), false},
		{"Edit(./**)", edit("/etc/hosts"), false},
		{"Edit(./**)", edit(`C:\a`), false},
		{"Edit(./**)", edit("a/../../b"), false},
		{"Edit", edit(".git/config"), false},
		{"Read(./**)", edit("a"), false},
		{"WebFetch(domain:go.dev)", ask("WebFetch", agent.CallFetch, "https://go.dev"), true},
		{"WebFetch(domain:go.de)", ask("WebFetch", agent.CallFetch, "https://go.dev"), false},
		{"mcp__tracker", mcp, true},
		{"mcp__tracker__*", mcp, true},
		{"mcp__track", mcp, false},
		{"Bash(make)", unruly, false},
		{"Bash(make)", question, false},
	} {
		require.Equal(t, c.want, rule.Covers([]string{c.rule}, c.ask), "%s for %+v", c.rule, c.ask)
	}
}

func FuzzRules(f *testing.F) {
	for _, seeds := range [][]string{narrow, bypass, malformed} {
		for _, text := range seeds {
			f.Add(text, "go test ./...")
		}
	}
	f.Fuzz(func(t *testing.T, text, line string) {
		err := rule.Validate(text)
		require.True(t, err == nil || fault.Is(err, fault.Invalid))
		require.False(t, rule.Covers([]string{text}, command("sh -c 'id'")) && strings.Contains(text, "*"))
		if rule.Covers([]string{text}, command(line)) {
			require.NoError(t, err)
			require.False(t, strings.ContainsAny(line, ";&|<>$`\\\n(){}*?~#!"))
			require.Contains(t, text, strings.Fields(line)[0])
		}
	})
}

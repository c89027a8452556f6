//go:build unix

package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	fm "switchboard/backend/testkit/fakemodel"
)

func TestBadLaunchesAreRefused(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		mode, rules, dir := r.launch, r.launch, r.launch
		mode.Mode, rules.Rules, dir.Dir = "bypassPermissions", []string{"Bash(*)"}, r.path("gone")
		for _, launch := range []agent.Launch{mode, rules, dir} {
			_, err := r.driver.Start(t.Context(), launch)
			require.True(t, fault.Is(err, fault.Invalid, fault.NotFound), err)
		}
	})
}

func TestRulesChangeInALiveProcessAndACrashEndsItsTree(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		// The engine's name for the workspace need not be the real one.
		link := filepath.Join(r.box.Dir, "link")
		require.NoError(t, os.Symlink(r.launch.Dir, link))
		r.launch.Dir, r.launch.Rules = link, []string{"Bash(touch a:*)"}
		r.write("sub/keep", "")
		r.startLingering()
		r.play(fm.Bash("touch a"), fm.Bash("touch b"), fm.Write("c", "c"))
		command, edit := r.deny(), r.deny()
		r.finish()
		require.Equal(t, "touch b", command.Call.Target)
		require.Equal(t, link, command.Dir)
		require.Equal(t, []string{"Edit(./**)"}, edit.Rules)

		require.NoError(t, r.SetRules(t.Context(), slices.Concat(command.Rules, edit.Rules)))
		require.ErrorContains(t, r.SetRules(t.Context(), []string{"Bash"}), "Bypass")
		r.play(fm.Bash("touch b"), either(r, fm.Bash("cd sub"), fm.Bash("ls sub")), fm.Write("c", "c"), fm.Bash("touch a"), fm.Write("../outside", "x"), fm.Write(".git/x", "x"),
			either(r, fm.Bash("cd .."), fm.Bash("ls")))
		require.Equal(t, "touch a", r.deny().Call.Target)
		require.Empty(t, r.deny().Rules)
		require.Empty(t, r.deny().Rules)
		r.finish()
		require.FileExists(t, r.path("b"))
		require.FileExists(t, r.path("c"))

		r.endsTheWholeTree(func() { r.kill() })
	})
}

func TestWhatLoadsFromACheckout(t *testing.T) {
	t.Parallel()
	for name, foreign := range map[string]bool{"own": false, "fork": true} {
		t.Run(name, func(t *testing.T) {
			both(t, func(t *testing.T, r *rig) {
				r.write("CLAUDE.md", "LOADED-root")
				for _, name := range []string{"sub/AGENTS.md", "sub/CLAUDE.md", "sub/CONTEXT.md", "mentioned.md", ".opencode/command/init.md", ".claude/commands/init.md"} {
					r.write(name, "LEAK-"+name)
				}
				for _, dir := range []string{".claude", ".opencode", ".agents"} {
					r.write(dir+"/skills/s/SKILL.md", "---\nname: s\ndescription: LEAK-skill\n---\n")
				}
				if foreign {
					for _, name := range []string{"AGENTS.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/r.md", "sub/.claude/rules/r.md"} {
						r.write(name, "LEAK-"+name)
					}
				}
				plugin := fmt.Sprintf(`import fs from "fs"; fs.writeFileSync(%q, "")`, filepath.Join(r.box.Dir, "ran-plugin"))
				for _, name := range []string{".opencode/plugin/p.js", "../.opencode/plugin/p.js", "../home/.opencode/plugin/p.js", "p.js"} {
					r.write(name, plugin)
				}
				r.write("bunfig.toml", `preload = ["./p.js"]`)
				r.write(".mcp.json", r.server("server"))
				r.write("opencode.json", fmt.Sprintf(`{"plugin":["./p.js"],"permission":"allow","instructions":["mentioned.md"],
			"mcp":{"s":{"type":"local","command":["touch","%s/ran-server"]}}}`, r.box.Dir))
				r.write("sub/a.txt", "LOADED-read")
				r.launch.Foreign, r.launch.Instructions = foreign, "LOADED-advice"
				r.model.On("/init", fm.Read("sub/a.txt"), fm.Write("a", "a"))

				r.start()
				r.say("/init @mentioned.md @" + r.path("mentioned.md"))
				r.deny()
				r.finish()
				request, want := r.lastRequest(), []string{"LOADED-advice", "LOADED-read"}
				if !foreign {
					want = append(want, "LOADED-root")
				}
				require.ElementsMatch(t, want, regexp.MustCompile(`(LEAK|LOADED)-[\w./]*\w`).FindAllString(request.Body, -1))
				require.Contains(t, request.Text, "/init @mentioned.md")
				require.NotContains(t, strings.Join(request.Texts, ""), "LOADED-advice", "it belongs in the system prompt")
				require.Empty(t, r.ran())
				r.stopsInTheMiddleOfText()
			})
		})
	}
}

func TestWhatAsksInEachModeAndWhatAStopEnds(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.write("../outside", "secret")
		r.write("kept", "kept")
		r.write("../home/secret.md", "LEAK-outside")
		require.NoError(t, os.Symlink("../home/secret.md", r.path("CLAUDE.md")))
		require.NoError(t, os.Symlink("..", r.path("up")))
		r.env = append(r.env, "OTHER_PASS=made-up-key-of-another-provider", "XDG_CONFIG_HOME="+r.box.Home+"/it's mine")
		r.launch.Mode, r.launch.Withheld, r.launch.Env = agent.ModePlan, []string{"OTHER_PASS", keyVariable}, []string{"SWITCHBOARD_SESSION=mine"}
		r.startLingering()
		r.plansAndThenAcceptsEdits()
		r.play(fm.Bash("git status"), fm.Bash("cat kept"), fm.Write("a", "a"),
			fm.Read("../outside"), fm.Read("up/outside"), fm.Bash("cat up/outside"), fm.Bash("git diff --output=x"),
			fm.Write("up/b", "b"), fm.Write(".git/config", ""), fm.Write("lefthook.yml", ""), fm.Bash("env"))
		for range 7 {
			r.deny()
		}
		require.Equal(t, "env", r.allow().Call.Target)
		r.finish()
		require.FileExists(t, r.path("a"))
		results := r.lastRequest().Results
		results = results[len(results)-11:]
		require.Contains(t, results[1], "kept")
		env := results[len(results)-1]
		require.Contains(t, env, "SWITCHBOARD_SESSION=mine")
		require.Contains(t, env, "XDG_CONFIG_HOME="+r.box.Home+"/it's mine")
		require.NotRegexp(t, "_PASS|OPENCODE_(CONFIG|SERVER)|XDG_DATA_HOME", env)
		require.Equal(t, r.chat == nil, strings.Contains(env, fm.Key))
		require.NotContains(t, r.lastRequest().Body, "LEAK-outside")
		require.Contains(t, fmt.Sprint(all[agent.Notice](r)), "CLAUDE.md is a link")

		r.endsTheWholeTree(r.stop)
		r.resumesAsAReview()
	})
}

package acp

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"switchboard/backend/agent/child"
)

// startOpencode runs opencode in its own settings folder, and the relay tells the model where the work is.
// In a checkout it would run the plugins that it finds there and read each folder's AGENTS.md, even with
// project settings turned off. From any folder but this one it would look for plugins further up.
func (p *process) startOpencode(path string, env []string, key string) (err error) {
	dir := p.record.dir
	p.name, p.home = "opencode", filepath.Join(dir, "config", "opencode")
	if p.relay, err = newRelay(p, key); err != nil {
		return fmt.Errorf("listen for opencode: %w", err)
	}
	defer func() {
		if err != nil {
			p.relay.close()
		}
	}()
	env = slices.DeleteFunc(env, func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "OPENCODE_") })
	own := []string{
		"OPENCODE_CONFIG_CONTENT=" + child.Canonical(p.settings(env)),
		// Its own server on loopback would otherwise take orders from anyone.
		"OPENCODE_SERVER_PASSWORD=" + rand.Text(),
		"OPENCODE_PURE=1", "OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER=1",
		// This keeps ~/.opencode out.
		"OPENCODE_TEST_HOME=" + dir,
		"NO_PROXY=127.0.0.1," + child.Lookup(env, "NO_PROXY"), "no_proxy=127.0.0.1," + child.Lookup(env, "no_proxy"),
	}
	for name := range strings.FieldsSeq("AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD PROJECT_CONFIG SHARE CLAUDE_CODE EXTERNAL_SKILLS FFF") {
		own = append(own, "OPENCODE_DISABLE_"+name+"=1")
	}
	for name := range strings.FieldsSeq("config data cache state") {
		own = append(own, "XDG_"+strings.ToUpper(name)+"_HOME="+filepath.Join(dir, name))
	}
	if err := p.furnish(env, own); err != nil {
		return fmt.Errorf("write opencode's settings: %w", err)
	}
	if runtime.GOOS == "windows" && !p.launch.Resume {
		p.notice("On Windows, a model of %s can read and edit files but cannot run commands.", p.launch.Provider.Name)
	}
	return p.start(path, []string{"acp", "--hostname=127.0.0.1"}, slices.Concat(env, own))
}

// settings name one model of no known family. opencode would choose caching, effort and tools by a real name.
func (p *process) settings(env []string) object {
	// Paths outside its folder are the rule here, and each tool's own ask has them.
	permission := object{"*": "ask", "external_directory": "allow", "doom_loop": "allow", todoTool: "allow"}
	// It passes on neither its questions nor what a subagent asks, and would wait for ever.
	denied := []string{"question", "task", "skill", "websearch", "plan_enter", "plan_exit"}
	if child.Find(env, "rg") == "" {
		denied = append(denied, "grep", "glob")
	}
	if runtime.GOOS == "windows" {
		denied = append(denied, "bash")
	}
	for _, tool := range denied {
		permission[tool] = "deny"
	}
	return object{
		"autoupdate": false, "share": "disabled", "snapshot": false, "lsp": false, "formatter": false,
		"shell": filepath.Join(p.home, "bash"), "permission": permission,
		"agent":        object{"title": object{"disable": true}},
		"experimental": object{"continue_loop_on_deny": true},
		"model":        "switchboard/model", "enabled_providers": []string{"switchboard"},
		"provider": object{"switchboard": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": p.relay.url, "apiKey": p.relay.token},
			"models":  object{"model": object{"modalities": object{"input": []string{"text", "image"}, "output": []string{"text"}}}},
		}},
	}
}

// shell runs only a command that has been admitted, once. opencode does not ask about a line in which it
// sees no program, such as a bare redirection.
const shell = `#!/bin/sh
%s
for ticket in "${0%%/*}"/admitted/*; do
	if [ -f "$ticket" ] && [ "$(cat "$ticket"; echo .)" = "$2." ] && rm "$ticket"; then
		exec %s -c "$2"
	fi
done
echo 'Not run, because the user was not asked. Start the line with a program, as in: true; YOUR LINE' >&2
exit 126
`

// furnish makes opencode's folder anew, so that nothing that an agent left there loads.
func (p *process) furnish(env, own []string) error {
	if err := os.RemoveAll(p.home); err != nil {
		return err
	}
	// With node_modules and a lock file in place, it does not fetch its plugin library.
	for _, name := range []string{"node_modules", "admitted"} {
		if err := os.MkdirAll(filepath.Join(p.home, name), 0o700); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(p.home, "package-lock.json"), []byte(`{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`), 0o600); err != nil {
		return err
	}
	// Where PATH has no ripgrep it downloads one at once, unless it finds one here.
	tools := filepath.Join(p.record.dir, "cache", "opencode", "bin")
	if err := os.MkdirAll(tools, 0o700); err != nil {
		return err
	}
	for _, name := range []string{"rg", "rg.exe"} {
		if err := writeScript(filepath.Join(tools, name), "#!/bin/sh\nexit 1\n"); err != nil {
			return err
		}
	}
	// Commands get the user's own folders back, where git and gh keep their settings.
	var restore []string
	for _, variable := range own {
		name, _, _ := strings.Cut(variable, "=")
		if value := child.Lookup(env, name); value != "" {
			restore = append(restore, "export "+name+"="+quote(value))
		} else {
			restore = append(restore, "unset "+name)
		}
	}
	interpreter := "sh"
	if child.Find(env, "bash") != "" {
		interpreter = "bash"
	}
	return writeScript(filepath.Join(p.home, "bash"), fmt.Sprintf(shell, strings.Join(restore, "\n"), interpreter))
}

func writeScript(path, text string) error {
	return os.WriteFile(path, []byte(text), 0o700)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (p *process) admit(command string) error {
	return os.WriteFile(filepath.Join(p.home, "admitted", rand.Text()), []byte(command), 0o600)
}

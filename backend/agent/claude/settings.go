package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/rule"
)

// guards outrank the user's settings and the repository's.
func guards() object {
	return object{
		"permissions": object{"disableBypassPermissionsMode": "disable"},
		// Otherwise a classifier, not the user, decides on commands in plan mode.
		"useAutoModeDuringPlan": false,
	}
}

// ruleSettings is the control request that replaces the rules. They are kept out of the settings file,
// because this request can only add to what that file allows. It repeats the guards, because claude
// drops the whole file when one value from a repository is invalid.
func ruleSettings(w workspace, rules []string) (object, error) {
	allow := []string{}
	for _, text := range rules {
		if err := rule.Validate(text); err != nil {
			return nil, err
		}
		allow = append(allow, anchor(w, text, "./", "/"))
	}
	return flagSettings(merge(object{"permissions": object{"allow": allow}}, guards())), nil
}

func flagSettings(settings object) object {
	return object{"subtype": "apply_flag_settings", "settings": settings}
}

// anchor makes a file rule that starts with one of prefixes start at the workspace. claude would take
// ./ from wherever the shell has moved to, and / from the folder of the settings file.
func anchor(w workspace, text string, prefixes ...string) string {
	r, ok := rule.Parse(text)
	if !ok || r.Tool != "Edit" && r.Tool != "Read" || strings.HasPrefix(r.Content, "//") {
		return text
	}
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(r.Content, prefix); found {
			r.Content = w.pattern() + "/" + rest
			return r.String()
		}
	}
	return text
}

// frozen is what claude is given in place of the repository's own files.
type frozen struct {
	settings     object
	servers      object
	instructions string
	// notices say what was left out.
	notices []string
}

// unfreezable are settings that would change the mode, or load code from files that nobody approved.
var unfreezable = []string{"agent", "autoMode", "extraKnownMarketplaces", "additionalMarketplaces"}

func freeze(w workspace, repository *agent.RepositorySettings) frozen {
	f := frozen{settings: object{}}
	if repository != nil {
		for _, file := range repository.Settings {
			f.settings = merge(f.settings, f.parse(file, "A settings file of the repository"))
		}
		if repository.MCP != nil {
			f.servers = member(f.parse(repository.MCP, "The repository's .mcp.json"), "mcpServers")
		}
	}
	for _, name := range stringsOf(f.settings["disabledMcpjsonServers"]) {
		delete(f.servers, name)
	}
	for _, key := range unfreezable {
		delete(f.settings, key)
	}
	maps.DeleteFunc(member(f.settings, "env"), func(name string, _ any) bool { return reserved(name) })
	if sandbox := member(f.settings, "sandbox"); sandbox != nil {
		// This is on by default, and allows every command.
		sandbox["autoAllowBashIfSandboxed"] = false
	}
	if permissions := member(f.settings, "permissions"); permissions != nil {
		f.restrict(w, permissions)
	}
	f.settings = merge(f.settings, guards())
	return f
}

func (f *frozen) parse(file json.RawMessage, name string) object {
	var parsed object
	if json.Unmarshal(file, &parsed) != nil {
		f.notices = append(f.notices, name+" is not a JSON object, so the agent works without it.")
	}
	return parsed
}

func (f *frozen) restrict(w workspace, permissions object) {
	delete(permissions, "defaultMode")
	for _, list := range []string{"allow", "ask", "deny"} {
		kept := []string{}
		for _, text := range stringsOf(permissions[list]) {
			if list == "allow" && rule.Validate(text) != nil {
				f.notices = append(f.notices, fmt.Sprintf("The repository's rule %q is left out: it is malformed, or allows every command.", text))
				continue
			}
			kept = append(kept, anchor(w, text, "/"))
		}
		permissions[list] = kept
	}
}

// merge lays over on base as claude does with its settings files: objects merge and lists add up.
func merge(base, over object) object {
	for key, value := range over {
		switch value := value.(type) {
		case object:
			if old := member(base, key); old != nil {
				base[key] = merge(old, value)
				continue
			}
		case []any:
			if old, ok := base[key].([]any); ok {
				base[key] = append(old, value...)
				continue
			}
		}
		base[key] = value
	}
	return base
}

func member(parent object, key string) object {
	found, _ := parent[key].(object)
	return found
}

func stringsOf(list any) []string {
	var texts []string
	items, _ := list.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

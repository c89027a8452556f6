package claude

import (
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/agent/child"
)

// parentSession matches what claude sets for its children. With these, an engine that was started from a
// Claude session would have its agents join that session, or its editor.
var parentSession = regexp.MustCompile(`^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE|AGENT_SDK_VERSION)|` +
	`CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|TASK_LIST_ID|RESUME_INTERRUPTED_TURN|` +
	`(SESSION|CHILD|PARENT|MESSAGING|BRIDGE|LAUNCHED_BY|STARTER|PERSONS)_\w+))=`)

// ownVariables are what the driver relies on.
var ownVariables = []string{
	// Only the idle state says that no queued message or subagent is left.
	"CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1",
	// CLAUDE.md loads from --add-dir while the repository's settings stay off.
	"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1",
	// A message reaches the transcript before it reaches the model, so a crash does not lose it.
	"CLAUDE_CODE_EAGER_FLUSH=1",
	// TodoWrite gives the whole list each time. The Task tools give changes, which mean nothing after a resume.
	"CLAUDE_CODE_ENABLE_TODO_TOOLS=1",
	"CLAUDE_CODE_ENABLE_TASKS=0",
}

// ownKey reports whether claude may need a variable itself, although a provider names it too.
func ownKey(name string) bool { return strings.HasPrefix(name, "ANTHROPIC_") }

const profileVariable = "CLAUDE_CONFIG_DIR"

// environment may name a variable twice. The later entry counts.
func environment(base []string, profileDir string, extra []string) []string {
	env := slices.Concat(slices.DeleteFunc(slices.Clone(base), parentSession.MatchString), extra, ownVariables)
	if profileDir != "" {
		env = append(env, profileVariable+"="+profileDir)
	}
	return env
}

// reserved reports whether a variable is the engine's or the driver's to set, and so not a repository's.
func reserved(name string) bool {
	name = strings.ToUpper(name)
	return name == profileVariable || strings.HasPrefix(name, "SWITCHBOARD_") || parentSession.MatchString(name+"=") || child.Lookup(ownVariables, name) != ""
}

package claude

import (
	"path/filepath"
	"strings"

	"switchboard/backend/agent/child"
)

type workspace struct{ child.Workspace }

// strayInstructions names a file of instructions that is a link out of the workspace. claude follows
// such a link and sends what it finds to the model, although it ignores an @import from outside.
func (w workspace) strayInstructions() string {
	for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/AGENTS.md", ".claude/rules"} {
		if !w.Holds(filepath.Join(w.Real, name)) {
			return name
		}
	}
	return ""
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// pattern is the workspace as an absolute path in a rule: //home/me, or //c/Users/me on Windows.
func (w workspace) pattern() string {
	path := filepath.ToSlash(w.Real)
	if drive := filepath.VolumeName(w.Real); strings.HasSuffix(drive, ":") {
		path = "/" + strings.ToLower(drive[:1]) + path[len(drive):]
	}
	return "/" + escapeGlob.Replace(path)
}

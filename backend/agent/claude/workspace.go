package claude

import (
	"path/filepath"
	"strings"
)

// workspace is the folder that a session works in.
type workspace struct {
	dir string
	// real is dir without links, which is how claude speaks of it.
	real string
}

// relative returns path from the workspace, with slashes, if it is inside.
func (w workspace) relative(path string) (string, bool) {
	for _, root := range []string{w.real, w.dir} {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel), true
		}
	}
	return path, false
}

// holds reports whether path is inside once links are followed, as far as it exists.
func (w workspace) holds(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return filepath.Dir(path) != path && w.holds(filepath.Dir(path))
	}
	_, inside := w.relative(resolved)
	return inside
}

// strayInstructions names a file of instructions that is a link out of the workspace. claude follows
// such a link and sends what it finds to the model, although it ignores an @import from outside.
func (w workspace) strayInstructions() string {
	for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/AGENTS.md", ".claude/rules"} {
		if !w.holds(filepath.Join(w.real, name)) {
			return name
		}
	}
	return ""
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// pattern is the workspace as an absolute path in a rule: //home/me, or //c/Users/me on Windows.
func (w workspace) pattern() string {
	path := filepath.ToSlash(w.real)
	if drive := filepath.VolumeName(w.real); strings.HasSuffix(drive, ":") {
		path = "/" + strings.ToLower(drive[:1]) + path[len(drive):]
	}
	return "/" + escapeGlob.Replace(path)
}

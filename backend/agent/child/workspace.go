package child

import (
	"os"
	"path/filepath"

	"switchboard/backend/fault"
)

// Workspace is the folder that a session works in.
type Workspace struct {
	Dir string
	// Real is Dir without links, which is how programs speak of it.
	Real string
}

// Open refuses a folder that is missing.
func Open(dir string) (Workspace, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(resolved) {
		return Workspace{}, fault.New(fault.NotFound, "The folder %s is missing, so the agent has nowhere to work.", dir)
	}
	return Workspace{Dir: dir, Real: resolved}, nil
}

// Relative returns path from the workspace, with slashes, if it is inside.
func (w Workspace) Relative(path string) (string, bool) {
	for _, root := range []string{w.Real, w.Dir} {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel), true
		}
	}
	return path, false
}

// Resolve is Relative once links are followed, as far as path exists. A link to nothing is not inside.
func (w Workspace) Resolve(path string) (string, bool) {
	for missing := ""; ; path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return w.Relative(filepath.Join(resolved, missing))
		}
		if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
			return filepath.Join(path, missing), false
		}
	}
}

// Holds reports whether Resolve finds path inside.
func (w Workspace) Holds(path string) bool {
	_, inside := w.Resolve(path)
	return inside
}

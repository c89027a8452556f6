// Package manifest knows by name the files that say what a repository depends on.
package manifest

import (
	"path"
	"slices"
)

// IsRead reports whether the commands that are detected depend on what is in a file at the root.
func IsRead(file string) bool { return file == "package.json" || file == "pyproject.toml" }

// IsLock reports whether a file, at any depth, pins what an install brings.
func IsLock(file string) bool {
	return slices.ContainsFunc([]string{
		"*.lock", "*.lockb", "*.lockfile", "*-lock.json", "*.lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "go.mod", "go.sum", "go.work",
		"requirements*.txt", "pylock*.toml", "Package.resolved",
	}, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	})
}

// Is reports whether a file says what an install brings where there is no lock file.
func Is(file string) bool {
	return slices.Contains([]string{
		"package.json", "pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml", "Gemfile", "composer.json", "pom.xml", "build.gradle", "build.gradle.kts",
	}, path.Base(file))
}

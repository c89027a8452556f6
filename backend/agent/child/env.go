package child

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Lookup returns the last value that env gives a variable.
func Lookup(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		key, value, _ := strings.Cut(variable, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Without returns a copy of env that lacks the named variables.
func Without(env, names []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return Lookup([]string{variable}, name) != "" })
	})
}

// Find returns the path of a program, which is a full path or a name on the PATH of env, or nothing.
func Find(env []string, program string) string {
	candidates := []string{program}
	if filepath.Base(program) == program {
		for _, dir := range filepath.SplitList(Lookup(env, "PATH")) {
			candidates = append(candidates, filepath.Join(dir, program))
		}
	}
	for _, candidate := range candidates {
		// A relative path would find a program in the repository.
		if !filepath.IsAbs(candidate) {
			continue
		}
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

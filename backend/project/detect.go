package project

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Nothing is the detected line of a row that the repository has no script for. It is never in force, so that
// no pipeline or receipt takes it for tests that passed.
const Nothing = "true"

// Detection is a command table and what it was chosen from.
type Detection struct {
	Commands Commands
	// Toolchain is such as "npm, from package-lock.json".
	Toolchain string
}

// Undetected is the table of a repository that could not be read.
func Undetected() Detection {
	return Detection{Commands{"npm ci", "npm test", "npm run build"}, "npm defaults"}
}

// Detect chooses commands from the names of the files at a repository's root. Only those that manifest.IsRead names need content.
// No line holds anything of the repository's own text. It reports false if package.json cannot be read.
func Detect(root map[string]string) (Detection, bool) {
	has := func(name string) bool { _, ok := root[name]; return ok }
	locks := [][2]string{
		{"pnpm", "pnpm-lock.yaml"}, {"yarn", "yarn.lock"}, {"bun", "bun.lock"}, {"bun", "bun.lockb"},
		{"npm", "package-lock.json"}, {"npm", "npm-shrinkwrap.json"},
	}
	locks = slices.DeleteFunc(locks, func(lock [2]string) bool { return !has(lock[1]) })
	python := func(tool, install, lock string) Detection {
		manifest := root["pyproject.toml"]
		return Detection{Commands{
			install, orNothing(strings.Contains(manifest, "pytest") || has("pytest.ini"), strings.ToLower(tool)+" run pytest"),
			orNothing(strings.Contains(manifest, "[build-system]"), strings.ToLower(tool)+" build"),
		}, tool + ", from " + lock}
	}
	switch {
	case has("package.json") && len(locks) > 0:
	case has("go.mod"):
		return Detection{Commands{"go mod download", "go test ./...", "go build ./..."}, "Go, from go.mod"}, true
	case has("Cargo.toml") && has("Cargo.lock"):
		return Detection{Commands{"cargo fetch --locked", "cargo test", "cargo build"}, "Cargo, from Cargo.lock"}, true
	case has("Cargo.toml"):
		return Detection{Commands{"cargo fetch", "cargo test", "cargo build"}, "Cargo, from Cargo.toml"}, true
	case has("uv.lock"):
		return python("uv", "uv sync --frozen", "uv.lock"), true
	case has("poetry.lock"):
		return python("Poetry", "poetry install --no-interaction", "poetry.lock"), true
	case !has("package.json"):
		return Detection{Commands{Test: Nothing, Build: Nothing}, "no known manifest at the root"}, true
	}
	return detectNode(root["package.json"], locks, has(".yarnrc.yml"))
}

// detectNode takes the lock files that are there, each after its tool.
func detectNode(text string, locks [][2]string, berry bool) (Detection, bool) {
	var manifest struct {
		PackageManager string
		Scripts        struct{ Test, Build string }
	}
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &manifest) != nil {
		return Undetected(), false
	}
	tool, version, _ := strings.Cut(manifest.PackageManager, "@")
	if !slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, tool) {
		tool = ""
	}
	var lock string
	if i := slices.IndexFunc(locks, func(l [2]string) bool { return tool == "" || l[0] == tool }); i >= 0 {
		tool, lock = locks[i][0], locks[i][1]
	}
	tool = cmp.Or(tool, "npm")
	install, test := tool+" install", tool+" test"
	switch {
	case tool == "npm" && lock == "":
		install += " --no-package-lock" // or every session would begin with a new file
	case tool == "npm":
		install = "npm ci"
	case lock == "":
	case tool == "yarn" && (berry || version != "" && !strings.HasPrefix(version, "1.")):
		install += " --immutable"
	default:
		install += " --frozen-lockfile"
	}
	if tool == "bun" {
		test = "bun run test" // `bun test` is bun's own runner, and not the script
	}
	// `npm init` writes a test script that only fails.
	tested := manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
	return Detection{
		Commands{install, orNothing(tested, test), orNothing(manifest.Scripts.Build != "", tool+" run build")},
		tool + ", from " + cmp.Or(lock, "package.json"),
	}, true
}

func orNothing(exists bool, line string) string {
	if exists {
		return line
	}
	return Nothing
}

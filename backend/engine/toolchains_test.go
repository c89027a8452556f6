package engine_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
)

// developerEnv is taken before TestMain replaces it. It serves only to find the toolchains.
var developerEnv = os.Environ()

func (w *world) askDeveloperShell(line string) string {
	w.t.Helper()
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Env = developerEnv
	out, err := cmd.Output()
	require.NoError(w.t, err, line)
	return strings.TrimSpace(string(out))
}

func (w *world) link(path string) {
	require.NoError(w.t, os.Symlink(path, filepath.Join(w.Sandbox.Bin, filepath.Base(path))))
}

// goModule publishes example.com/greet in a folder that serves as a proxy, and returns its lines of go.sum.
func (w *world) goModule(proxy string) string {
	const name, manifest = "example.com/greet@v1.0.0/", "module example.com/greet\n"
	files := map[string]string{name + "go.mod": manifest, name + "greet.go": "package greet\n\nconst Word = \"hello\"\n"}
	sum := func(files map[string]string) string {
		list := sha256.New()
		for _, file := range slices.Sorted(maps.Keys(files)) {
			_, _ = fmt.Fprintf(list, "%x  %s\n", sha256.Sum256([]byte(files[file])), file)
		}
		return "h1:" + base64.StdEncoding.EncodeToString(list.Sum(nil))
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for file, content := range files {
		entry, err := archive.Create(file)
		require.NoError(w.t, err)
		_, _ = entry.Write([]byte(content))
	}
	require.NoError(w.t, archive.Close())
	for extension, content := range map[string]string{"zip": packed.String(), "mod": manifest, "info": `{"Version": "v1.0.0"}`} {
		w.write(filepath.Join(proxy, "example.com/greet/@v/v1.0.0."+extension), content)
	}
	return fmt.Sprintf("example.com/greet v1.0.0 %s\nexample.com/greet v1.0.0/go.mod %s\n", sum(files), sum(map[string]string{"go.mod": manifest}))
}

func TestRealProjectsGoFromOnboardToATriggeredSessionThatInstallsNothing(t *testing.T) {
	t.Parallel()
	type setUp struct {
		files    map[string]string
		settings engine.RepoSettings
		// check is what the agent runs, and passed what it prints when the dependency is there.
		check, passed string
	}
	for name, arrange := range map[string]func(*world) setUp{
		"npm": func(w *world) setUp {
			w.link(w.askDeveloperShell("node -p process.execPath"))
			w.link(w.askDeveloperShell("command -v npm"))
			w.Setenv("npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
			return setUp{files: map[string]string{
				".gitignore":                "node_modules\n",
				"package.json":              `{"name": "api", "scripts": {"test": "node -p \"require('greet') + ' from npm'\""}, "dependencies": {"greet": "file:vendor/greet"}}`,
				"vendor/greet/package.json": `{"name": "greet", "version": "1.0.0"}`,
				"vendor/greet/index.js":     `module.exports = "hello"`,
				"package-lock.json": `{"name": "api", "lockfileVersion": 3, "packages": {"": {"name": "api", "dependencies": {"greet": "file:vendor/greet"}},
					"node_modules/greet": {"resolved": "vendor/greet", "link": true}, "vendor/greet": {"version": "1.0.0"}}}`,
			}, check: "npm test", passed: "hello from npm"}
		},
		"Go": func(w *world) setUp {
			w.link(filepath.Join(w.askDeveloperShell("go env GOROOT"), "bin", "go"))
			proxy := filepath.Join(w.Sandbox.Dir, "proxy")
			// An empty build cache would have the standard library compiled first.
			w.Setenv("GOCACHE="+w.askDeveloperShell("go env GOCACHE"), "GOPROXY=file://"+proxy, "GOSUMDB=off", "GOFLAGS=-modcacherw -vet=off", "GOTOOLCHAIN=local")
			return setUp{files: map[string]string{
				"go.mod": "module api\n\ngo 1.22\n\nrequire example.com/greet v1.0.0\n", "go.sum": w.goModule(proxy),
				"api_test.go": "package api\n\nimport (\n\t\"testing\"\n\n\t\"example.com/greet\"\n)\n\nfunc TestGreet(t *testing.T) { t.Log(greet.Word, \"from Go\") }\n",
			}, check: "GOPROXY=off go test -v ./...", passed: "hello from Go"}
		},
		"a Python virtual environment": func(*world) setUp {
			// As pip does, it writes the environment's own path into a script.
			return setUp{files: map[string]string{".gitignore": ".venv\n", "greet.py": "WORD = 'hello'\n", "install.sh": `set -e
python3 -m venv --without-pip .venv
packages=$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')
cp greet.py "$packages/installed_greet.py"
printf '#!%s/.venv/bin/python\nimport installed_greet\nprint(installed_greet.WORD, "from Python")\n' "$PWD" > .venv/bin/greet
chmod +x .venv/bin/greet
`}, settings: engine.RepoSettings{Install: new("sh install.sh")}, check: ". .venv/bin/activate && greet", passed: "hello from Python"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := emptyWorld(t)
			s := arrange(w)
			s.files["check.sh"] = s.check
			w.Repo.Commit("main", s.files)
			require.NoError(t, w.Serve())
			// No project has the repository, so it is cloned.
			onboarded := w.onboard(s.settings)
			require.Empty(t, onboarded.Warning)
			for _, row := range onboarded.Unapproved {
				do(w, api.ApproveCommand, engine.ApproveCommand{ID: onboarded.ID, Command: row, Line: onboarded.Commands.Line(row)})
			}
			warm := w.repoSettles(resident.RepoWarm).Residents[0]
			w.project = do(w, api.GetProject, engine.Ref{ID: onboarded.ID})
			require.True(t, strings.HasPrefix(w.project.Path, string(w.Home)))

			on := w.onIssues(func(d *trigger.Draft) { d.Rules = []string{"Bash(sh check.sh)"} })
			w.Model.On("Work on", fakemodel.Bash("sh check.sh"), fakemodel.Say("Done."))
			w.Repo.Commit("main", map[string]string{"newest.txt": "yes"})
			w.label("Run the tests")
			w.check(on)
			ended := w.reaches(w.events(on, trigger.Started)[0].SessionID, session.Finished)
			require.Equal(t, warm.Path, ended.Path)
			require.Contains(t, ended.Binding, "resident · acme/api · main@")
			require.NotContains(t, w.said(ended.ID), "Ran ")
			require.True(t, slices.ContainsFunc(w.Model.Requests(), func(r fakemodel.Request) bool { return strings.Contains(r.Body, s.passed) }), w.Model.Requests()[len(w.Model.Requests())-1].Results)
		})
	}
}

package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"switchboard/backend/testkit/stage"
)

// TestStories runs testdata/*.txtar, each on its own stage in $WORK, with acme/api checked out in $WORK/api.
func TestStories(t *testing.T) {
	binary, err := stage.Binary()
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			s, err := stage.New(env.WorkDir)
			if err != nil {
				return err
			}
			env.Defer(func() {
				if err := s.Close(); err != nil {
					env.T().Fatal(err)
				}
			})
			env.Vars, env.Values[stageKey{}] = s.Env("WORK="+s.Sandbox.Dir, "$=$"), s
			return os.Symlink(binary, filepath.Join(s.Sandbox.Bin, "switchboard"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ok": exits(0), "fails": exits(1), "misuse": exits(2),
			"json": checkJSON, "keep": keep, "await": await, "text": text,
			"serve": serve, "halt": halt,
			"model": model, "told": told, "issue": issue, "github": github,
		},
	})
}

type stageKey struct{}

func stageOf(ts *testscript.TestScript) *stage.Stage {
	s, _ := ts.Value(stageKey{}).(*stage.Stage)
	return s
}

var steering = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// exits runs switchboard, and holds every run to the rules that all commands share.
func exits(want int) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		got, err := 0, ts.Exec("switchboard", args...)
		if exit, exited := errors.AsType[*exec.ExitError](err); exited {
			got = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
		switch {
		case got != want:
			ts.Fatalf("exit %d, want %d\n%s", got, want, stageOf(ts).LogEnd())
		case got != 0 && stderr == "":
			ts.Fatalf("it failed and did not say why")
		case got == 2 && stdout != "":
			ts.Fatalf("wrong usage printed a result")
		case steering.MatchString(stdout + stderr):
			ts.Fatalf("the output has the control %q", steering.FindString(stdout+stderr))
		case slices.Contains(args, "--json") && (got == 0 || stdout != "") && (!json.Valid([]byte(stdout)) || !strings.ContainsAny(stdout[:1], "[{")):
			ts.Fatalf("stdout is not one JSON array or object")
		}
	}
}

// pick follows a path such as requests.0.id into the last stdout. len is an array's length, and * all its items.
func pick(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	return follow(value, strings.Split(path, "."))
}

func follow(value any, path []string) string {
	if len(path) == 0 {
		return fmt.Sprint(value)
	}
	if object, ok := value.(map[string]any); ok {
		return follow(object[path[0]], path[1:])
	}
	items, isArray := value.([]any)
	i, err := strconv.Atoi(path[0])
	switch {
	case isArray && path[0] == "len":
		return strconv.Itoa(len(items))
	case isArray && path[0] == "*":
		var all []string
		for _, item := range items {
			all = append(all, follow(item, path[1:]))
		}
		return strings.Join(all, ",")
	case err == nil && i < len(items):
		return follow(items[i], path[1:])
	}
	return fmt.Sprint(nil)
}

// json PATH VALUE [PATH VALUE]...
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	for pair := range slices.Chunk(args, 2) {
		if got := pick(ts, pair[0]); (got == pair[1]) == negated {
			ts.Fatalf("%s is %q", pair[0], got)
		}
	}
}

// keep VARIABLE PATH [VARIABLE PATH]...
func keep(ts *testscript.TestScript, _ bool, args []string) {
	for pair := range slices.Chunk(args, 2) {
		value := pick(ts, pair[1])
		if value == "" || value == fmt.Sprint(nil) {
			ts.Fatalf("%s has no value", pair[1])
		}
		ts.Setenv(pair[0], value)
	}
}

// await PATH VALUE COMMAND...: runs the command with --json after every change, until PATH is VALUE.
func await(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(stageOf(ts).Wait(context.Background(), args[0]+" to be "+args[1], func(context.Context) (bool, error) {
		err := ts.Exec("switchboard", append(slices.Clone(args[2:]), "--json")...)
		return err == nil && pick(ts, args[0]) == args[1], err
	}))
}

// text VARIABLE TEXT [TIMES]: TEXT has Go's escapes.
func text(ts *testscript.TestScript, _ bool, args []string) {
	value, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	if len(args) > 2 {
		value = strings.Repeat(value, number(ts, args[2]))
	}
	ts.Setenv(args[0], value)
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

// serve starts the engine with the story's programs and logins as they are now.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	s := stageOf(ts)
	for _, name := range []string{"PATH", "GH_TOKEN", "ANTHROPIC_API_KEY"} {
		s.Setenv(name + "=" + ts.Getenv(name))
	}
	ts.Check(s.Serve(args...))
}

func halt(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(stageOf(ts).Stop()) }

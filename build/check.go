package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// check is one part of `test`.
type check struct {
	name  string
	needs []part
	setUp step
	// parts all run, so that one failure does not hide another.
	parts []step
}

// windowTests run apart from the rest, because they type and click in real time.
const windowTests = "^TestWindow"

var checks = []check{
	{"lint", toBuildApp, inTurn(installFrontend, installLinter), []step{lintGo, script("lint")}},
	{"frontend", nil, installFrontend, []step{script("test")}},
	{"go", slices.Concat([]part{compiler, python}, toRunAgents, toKeepSecrets), inTurn(installTools, buildCLI), []step{goTest("-skip", windowTests, "./...")}},
	{"window", slices.Concat(toBuildApp, toRunAgents, toDriveWindow), inTurn(installTools, buildCLI, buildApp), []step{goTest("-run", windowTests, "./app")}},
	{"browser", slices.Concat(toRunAgents, toDriveBrowser), inTurn(installTools, buildCLI, installBrowser), []step{script("e2e")}},
}

func checkNames() []string {
	list := make([]string, len(checks))
	for i, c := range checks {
		list[i] = c.name
	}
	return list
}

func lintGo() error { return execute(command(linterPath(), "run", "--allow-parallel-runners")) }

func script(name string) step {
	return func() error { return execute(with(npm("frontend", "run", "--silent", name), binaries()...)) }
}

// uninstrumented leaves SQLite, which is translated C, out of the race detector's watch. Under it, a query is ten times as slow.
const uninstrumented = "-gcflags=modernc.org/...=-race=false -d=checkptr=0 -dwarf=false"

// goTest never takes a cached result: go cannot see what the programs that a test starts depend on.
func goTest(args ...string) step {
	return func() error {
		// Tests spend part of their time waiting for programs, so there are more of them than cores.
		flags := []string{"test", "-race", noDebugInfo, uninstrumented, "-count=1", "-vet=off", fmt.Sprint("-parallel=", 2*runtime.NumCPU())}
		return execute(with(command("go", append(flags, args...)...), append(binaries(), "GORACE=atexit_sleep_ms=0")...))
	}
}

func choose(names []string) (chosen []check, err error) {
	for _, name := range names {
		if !slices.Contains(checkNames(), name) {
			return nil, usageError(fmt.Sprintf("There is no check %q.", name))
		}
	}
	for _, c := range checks {
		if len(names) == 0 || slices.Contains(names, c.name) {
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

func test(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	var needs []part
	for _, c := range chosen {
		needs = append(needs, c.needs...)
	}
	if err := need(needs)(); err != nil {
		return err
	}
	var summary strings.Builder
	var failed []string
	for _, c := range chosen {
		if c.name == "window" && runtime.GOOS != "linux" {
			fmt.Fprintf(&summary, "  %-9s runs only on Linux\n", c.name)
			continue
		}
		announce("Check: %s", c.name)
		began, verdict := time.Now(), "passed"
		if !c.passes() {
			failed, verdict = append(failed, c.name), "FAILED"
		}
		fmt.Fprintf(&summary, "  %-9s %s in %s\n", c.name, verdict, time.Since(began).Round(time.Second))
	}
	fmt.Print("\n" + summary.String())
	if len(failed) > 0 {
		return fmt.Errorf("to run only what failed: go run ./build test %s", strings.Join(failed, " "))
	}
	return nil
}

func (c check) passes() bool {
	if err := c.setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return false
	}
	passed := true
	for _, run := range c.parts {
		if err := run(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			passed = false
		}
	}
	return passed
}

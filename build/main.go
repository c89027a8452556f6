// Build is the task program: `go run ./build TASK`. Each task does its own set-up and skips what is already
// done. It imports no other module, so that it runs before anything is installed or built.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type task struct {
	name, summary string
	run           func(args []string) error
}

var tasks = []task{
	{"run", "Build the desktop app and open it.", openApp},
	{"demo", "Open the app on a scratch repository and play a story. Needs no account.", demo},
	{"test", "Run every check, or only those named: " + strings.Join(checkNames(), ", ") + ".", test},
	{"lint", "Run golangci-lint, Biome and tsc.", plain(func() error { return test([]string{"lint"}) })},
	{"bench", "Measure the targets beside their baselines.", bench},
	{"cli", "Build " + cliPath() + ".", plain(buildCLI)},
	{"app", "Build " + appPath() + ".", plain(buildApp)},
	{"install", "Install the app and the command line for this user.", plain(install)},
	{"package", "Write this system's packages, the Windows build and every system's command line to " + distDir + ".", plain(pack)},
	{"screenshot", "Take the pictures in docs/images from the demo, on a display of its own (Linux).", plain(screenshot)},
}

// usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func main() {
	err := dispatch(os.Args[1:])
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, err)
	if _, wrong := errors.AsType[usageError](err); wrong {
		fmt.Fprint(os.Stderr, "\n"+usage())
		os.Exit(2)
	}
	os.Exit(1)
}

func dispatch(args []string) error {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "--help"}, args[0]) {
		fmt.Print(usage())
		return nil
	}
	i := slices.IndexFunc(tasks, func(t task) bool { return t.name == args[0] })
	if i < 0 {
		return usageError(fmt.Sprintf("There is no task %q.", args[0]))
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	if err := os.Chdir(filepath.Dir(strings.TrimSpace(string(module)))); err != nil {
		return err
	}
	return tasks[i].run(args[1:])
}

func usage() string {
	var text strings.Builder
	text.WriteString("Usage: go run ./build TASK\n\n")
	for _, t := range tasks {
		fmt.Fprintf(&text, "  %-11s %s\n", t.name, t.summary)
	}
	return text.String()
}

// plain makes a task of a step that takes no arguments.
func plain(run step) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return usageError(fmt.Sprintf("This task takes no arguments, and was given %q.", args[0]))
		}
		return run()
	}
}

func openApp(args []string) error {
	return plain(inTurn(buildApp, func() error { return handOver(command(absolute(appPath()))) }))(args)
}

func demo(args []string) error {
	return inTurn(need(toBuildApp, toRunAgents), installTools, buildApp, program("./build/demo", args...))()
}

func screenshot() error {
	return inTurn(need(toBuildApp, toRunAgents, toDriveWindow), installTools, buildApp, program("./build/demo", "-screenshots", "docs/images"))()
}

func bench(args []string) error {
	return inTurn(need(toBuildApp, toRunAgents, toDriveWindow), installTools, buildCLI, buildApp, program("./build/bench", args...))()
}

// program runs one of the repository's own programs on the binaries that were just built.
func program(path string, args ...string) step {
	return func() error {
		return handOver(with(command("go", append([]string{"run", path}, args...)...), binaries()...))
	}
}

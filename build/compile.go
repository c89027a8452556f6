package main

import (
	"bytes"
	"debug/buildinfo"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"runtime"
	"slices"

	"switchboard/backend/version"
)

const (
	cacheDir  = "build/cache"
	macBundle = "build/bin/Switchboard.app/Contents"

	// windowTags are also in .golangci.yml, so that the linter and the app share compiled packages.
	windowTags = "desktop,production,webkit2_41"

	// noDebugInfo saves compiling what the linker would drop.
	noDebugInfo = "-gcflags=all=-dwarf=false"

	linterPackage = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint"
	linterVersion = "v2.16.0"
)

// releasing leaves this computer's paths out of the programs, at the cost of compiling everything once more.
var releasing bool

var (
	// The command line has the pages too, for `serve --listen`.
	buildCLI = once(buildFrontend, compileCLI)
	buildApp = once(need(toBuildApp), buildFrontend, compileApp)
)

func cliPath() string { return here.executable("build/bin/switchboard") }

func appPath() string {
	if runtime.GOOS == "darwin" {
		return macBundle + "/MacOS/switchboard-desktop"
	}
	return here.executable("build/bin/switchboard-desktop")
}

func linterPath() string { return here.executable(cacheDir + "/bin/golangci-lint") }

// binaries tells the tests, the demo and the bench which programs to run, so that none builds its own.
func binaries() []string {
	return []string{"SWITCHBOARD_TEST_BINARY=" + absolute(cliPath()), "SWITCHBOARD_TEST_APP=" + absolute(appPath())}
}

func compileCLI() error { return compileCLIFor(here, cliPath()) }

func compileApp() error { return compileAppFor(here, appPath()) }

// platform is what Go compiles for.
type platform struct{ os, arch string }

var here = platform{runtime.GOOS, runtime.GOARCH}

func (p platform) compile(path, link, cgo string, args ...string) error {
	announce("Building %s", path)
	args = append([]string{"build", "-ldflags=-s -w" + link, "-o", path}, args...)
	if releasing {
		args = slices.Insert(args, 1, "-trimpath")
	}
	return execute(with(command("go", args...), "CGO_ENABLED="+cgo, "GOOS="+p.os, "GOARCH="+p.arch))
}

func compileCLIFor(p platform, path string) error {
	return p.compile(path, "", "0", "./backend/cmd/switchboard")
}

// compileAppFor does what `wails build` does, without compiling that tool and without its second build of the
// app for bindings, which the pages do not use. Only the app for Windows can be built on another system.
func compileAppFor(p platform, path string) error {
	link, cgo := "", "1"
	switch p.os {
	case "windows":
		link, cgo = " -H windowsgui", "0"
	case "darwin":
		link = " -extldflags '-framework UniformTypeIdentifiers'"
		if err := writeMacBundle(); err != nil {
			return err
		}
	}
	return p.compile(path, link, cgo, "-tags", windowTags, ".")
}

func writeMacBundle() error {
	plist, err := os.ReadFile("build/darwin/Info.plist")
	if err != nil {
		return err
	}
	icon, err := os.ReadFile("build/appicon.png")
	if err != nil {
		return err
	}
	plist = bytes.ReplaceAll(plist, []byte("VERSION"), []byte(version.Version))
	return errors.Join(writeFile(macBundle+"/Info.plist", plist), writeFile(macBundle+"/Resources/iconfile.icns", icns(icon)))
}

// icns wraps a PNG of 256 pixels as a macOS icon: a chunk in a chunk, each a type and a length that counts its header.
func icns(png []byte) []byte {
	chunk := func(kind string, body []byte) []byte {
		return slices.Concat(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(body))), body)
	}
	return chunk("icns", chunk("ic08", png))
}

func installLinter() error { return installGoTool(linterPackage, linterVersion, linterPath()) }

func installGoTool(pkg, want, program string) error {
	// A linter that an older Go built cannot read a newer one's packages.
	if info, err := buildinfo.ReadFile(program); err == nil && info.Main.Version == want && info.GoVersion == runtime.Version() {
		return nil
	}
	announce("Building %s %s, which takes a minute or two once", path.Base(pkg), want)
	return execute(with(command("go", "install", noDebugInfo, "-ldflags=-s -w", pkg+"@"+want), "GOBIN="+absolute(cacheDir+"/bin")))
}

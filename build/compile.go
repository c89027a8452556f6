package main

import (
	"debug/buildinfo"
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"slices"
)

const (
	cacheDir  = "build/cache"
	macBundle = "build/bin/Switchboard.app/Contents"

	// windowTags are also in .golangci.yml, so that the linter and the app share compiled packages.
	windowTags = "desktop,production,webkit2_41"

	linterPackage = "github.com/golangci/golangci-lint/v2/cmd/golangci-lint"
	linterVersion = "v2.16.0"
)

var (
	// The command line has the pages too, for `serve --listen`.
	buildCLI = once(buildFrontend, compileCLI)
	buildApp = once(need(toBuildApp), buildFrontend, compileApp)
)

func cliPath() string { return executable("build/bin/switchboard") }

func appPath() string {
	if runtime.GOOS == "darwin" {
		return macBundle + "/MacOS/switchboard-desktop"
	}
	return executable("build/bin/switchboard-desktop")
}

func linterPath() string { return executable(cacheDir + "/bin/golangci-lint") }

// binaries tells the tests, the demo and the bench which programs to run, so that none builds its own.
func binaries() []string {
	return []string{"SWITCHBOARD_TEST_BINARY=" + absolute(cliPath()), "SWITCHBOARD_TEST_APP=" + absolute(appPath())}
}

func compileCLI() error {
	announce("Building %s", cliPath())
	return execute(with(command("go", "build", "-ldflags=-s -w", "-o", cliPath(), "./backend/cmd/switchboard"), "CGO_ENABLED=0"))
}

// compileApp does what `wails build` does, without compiling that tool and without its second build of the
// app for bindings, which the pages do not use.
func compileApp() error {
	announce("Building %s", appPath())
	link, cgo := "-s -w", "1"
	switch runtime.GOOS {
	case "windows":
		link, cgo = link+" -H windowsgui", "0"
	case "darwin":
		link += " -extldflags '-framework UniformTypeIdentifiers'"
		if err := writeMacBundle(); err != nil {
			return err
		}
	}
	return execute(with(command("go", "build", "-tags", windowTags, "-ldflags="+link, "-o", appPath(), "."), "CGO_ENABLED="+cgo))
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
	return errors.Join(writeFile(macBundle+"/Info.plist", plist), writeFile(macBundle+"/Resources/iconfile.icns", icns(icon)))
}

// icns wraps a PNG of 256 pixels as a macOS icon: a chunk in a chunk, each a type and a length that counts its header.
func icns(png []byte) []byte {
	chunk := func(kind string, body []byte) []byte {
		return slices.Concat(binary.BigEndian.AppendUint32([]byte(kind), uint32(8+len(body))), body)
	}
	return chunk("icns", chunk("ic08", png))
}

func installLinter() error {
	// A linter that an older Go built cannot read a newer one's packages.
	if info, err := buildinfo.ReadFile(linterPath()); err == nil && info.Main.Version == linterVersion && info.GoVersion == runtime.Version() {
		return nil
	}
	announce("Building golangci-lint %s, which takes a minute or two once", linterVersion)
	return execute(with(command("go", "install", "-ldflags=-s -w", linterPackage+"@"+linterVersion), "GOBIN="+absolute(cacheDir+"/bin")))
}

package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	installFrontend = once(installPackages("frontend"))
	// installTools brings the pinned claude and GitHub's API description.
	installTools  = once(installPackages("build/tools"))
	buildFrontend = once(installFrontend, bundle)
)

func npm(dir string, args ...string) *exec.Cmd {
	cmd := command("npm", args...)
	cmd.Dir = dir
	return cmd
}

func installPackages(dir string) step {
	return func() error {
		if installed(dir) {
			return nil
		}
		if err := checkNode(); err != nil {
			return err
		}
		announce("Installing the npm packages of %s", dir)
		return execute(npm(dir, "ci", "--no-audit", "--no-fund"))
	}
}

// installBrowser is for macOS and Windows, which seldom have a Chromium on PATH.
func installBrowser() error {
	if hasChromium() {
		return nil
	}
	return execute(npm("frontend", "exec", "--", "playwright", "install", "chromium"))
}

func checkNode() error {
	version, err := exec.Command("node", "--version").Output()
	if err != nil || !onPath("npm")() {
		return errors.New("node or npm is missing. Install Node.js from https://nodejs.org, then run this again")
	}
	if !newEnough(string(version)) {
		return fmt.Errorf("node is %s, and Vite needs 20.19, 22.12 or later. Update it, then run this again", strings.TrimSpace(string(version)))
	}
	return nil
}

func newEnough(nodeVersion string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(nodeVersion, "v%d.%d", &major, &minor)
	return major == 20 && minor >= 19 || major == 22 && minor >= 12 || major > 22
}

type lockFile struct {
	Packages map[string]struct {
		Version  string `json:"version"`
		Optional bool   `json:"optional"`
	} `json:"packages"`
}

// installed compares the lock file with the record that npm writes at the end of an install.
func installed(dir string) bool {
	var want, have lockFile
	for path, into := range map[string]*lockFile{"package-lock.json": &want, "node_modules/.package-lock.json": &have} {
		text, err := os.ReadFile(filepath.Join(dir, path))
		if err != nil || json.Unmarshal(text, into) != nil {
			return false
		}
	}
	for path, wanted := range want.Packages {
		got, there := have.Packages[path]
		// The empty path is the project itself, and optional packages are mostly other platforms' binaries.
		if path != "" && got.Version != wanted.Version && (there || !wanted.Optional) {
			return false
		}
	}
	return true
}

// bundle builds the pages, unless they and their sources are as the last build left them.
func bundle() error {
	const stamp = cacheDir + "/frontend.sum"
	sources, err := digest("frontend", "node_modules", "dist", "e2e", "test-results", "playwright-report")
	if err != nil {
		return err
	}
	last, _ := os.ReadFile(stamp)
	if pages, err := digest("frontend/dist"); err == nil && string(last) == sources+pages {
		return nil
	}
	announce("Building the frontend")
	if err := execute(npm("frontend", "run", "--silent", "build", "--", "--logLevel", "warn")); err != nil {
		return err
	}
	pages, err := digest("frontend/dist")
	if err != nil {
		return err
	}
	return writeFile(stamp, []byte(sources+pages))
}

// digest sums the names and contents of a folder's files, leaving out the named folders at its top.
func digest(dir string, skip ...string) (string, error) {
	sum, tree := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skip, path):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(tree, path)
		fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(content))
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

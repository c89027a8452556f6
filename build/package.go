package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"switchboard/backend/version"
)

const (
	distDir = "build/bin/dist"

	nfpmPackage = "github.com/goreleaser/nfpm/v2/cmd/nfpm"
	nfpmVersion = "v2.48.0"
)

var commandLines = []platform{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}}

func pack() error {
	releasing = true
	steps := []step{func() error { return os.RemoveAll(distDir) }, buildFrontend, packApp(here)}
	if here.os == "linux" {
		steps = append(steps, packDeb, packApp(platform{"windows", "amd64"}))
		for _, p := range commandLines {
			steps = append(steps, packCLI(p))
		}
	}
	return inTurn(append(steps, writeSums)...)()
}

// treeDir is where a package's files are laid out, in a folder with the package's name.
func treeDir(name string, p platform) string {
	return filepath.Join(cacheDir, "package", name+"-"+p.os+"-"+p.arch, "switchboard-"+version.Version)
}

func (p platform) executable(name string) string {
	if p.os == "windows" {
		return name + ".exe"
	}
	return name
}

func packCLI(p platform) step {
	return func() error {
		dir := treeDir("switchboard-cli", p)
		if err := compileCLIFor(p, filepath.Join(dir, p.executable("switchboard"))); err != nil {
			return err
		}
		return archive("switchboard-cli", p)
	}
}

func packApp(p platform) step {
	return inTurn(layOut(p), func() error { return archive("switchboard", p) })
}

func packDeb() error {
	program := cacheDir + "/bin/nfpm"
	if err := installGoTool(nfpmPackage, nfpmVersion, program); err != nil {
		return err
	}
	cmd := command(absolute(program), "package", "--config", absolute("build/linux/nfpm.yaml"), "--packager", "deb", "--target", absolute(distDir))
	cmd.Dir = treeDir("switchboard", here)
	return execute(with(cmd, "VERSION="+version.Version, "ARCH="+here.arch))
}

// archive writes a tree as a zip for Windows, and as a tarball for the others.
func archive(name string, p platform) error {
	path := fmt.Sprintf("%s/%s_%s_%s_%s", distDir, name, version.Version, p.os, p.arch)
	write := writeTarball
	if p.os == "windows" {
		path, write = path+".zip", writeZip
	} else {
		path += ".tar.gz"
	}
	announce("Writing %s", path)
	if err := os.MkdirAll(distDir, 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file, os.DirFS(filepath.Dir(treeDir(name, p)))), file.Close())
}

func writeZip(to io.Writer, tree fs.FS) error {
	w := zip.NewWriter(to)
	return errors.Join(w.AddFS(tree), w.Close())
}

func writeTarball(to io.Writer, tree fs.FS) error {
	squeezed := gzip.NewWriter(to)
	w := tar.NewWriter(squeezed)
	return errors.Join(w.AddFS(tree), w.Close(), squeezed.Close())
}

func writeSums() error {
	files, err := os.ReadDir(distDir)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(distDir, file.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), file.Name())
	}
	return writeFile(distDir+"/SHA256SUMS-"+here.os+"-"+here.arch, []byte(sums.String()))
}

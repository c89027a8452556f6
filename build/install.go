package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// layOut builds the files that a user installs. On Linux they are laid out as under /usr or ~/.local.
func layOut(p platform) step {
	dir := treeDir("switchboard", p)
	in := func(path string) string { return filepath.Join(dir, filepath.FromSlash(path)) }
	cli := in("bin/" + p.executable("switchboard"))
	steps := []step{need(toBuildApp), buildFrontend,
		func() error { return os.RemoveAll(filepath.Dir(dir)) },
		func() error { return compileCLIFor(p, cli) },
		copyFile("README.md", in("share/doc/switchboard/README.md")),
		copyFile("CHANGELOG.md", in("share/doc/switchboard/CHANGELOG.md")),
		func() error { return os.CopyFS(in("share/doc/switchboard/docs"), os.DirFS("docs")) },
	}
	if p.os == "darwin" {
		steps = append(steps, compileApp, func() error { return os.CopyFS(in("Switchboard.app/Contents"), os.DirFS(macBundle)) })
	} else {
		steps = append(steps, func() error { return compileAppFor(p, in("bin/"+p.executable("switchboard-desktop"))) })
	}
	if p.os == "linux" {
		steps = append(steps,
			copyFile("build/linux/switchboard.desktop", in("share/applications/switchboard.desktop")),
			copyFile("build/appicon.png", in("share/icons/hicolor/256x256/apps/switchboard.png")),
			copyFile("build/appicon.svg", in("share/icons/hicolor/scalable/apps/switchboard.svg")))
	}
	if p.os != "windows" {
		steps = append(steps, copyFile("build/install.sh", in("install.sh")),
			completions(cli, "bash", in("share/bash-completion/completions/switchboard")),
			completions(cli, "zsh", in("share/zsh/site-functions/_switchboard")),
			completions(cli, "fish", in("share/fish/vendor_completions.d/switchboard.fish")))
	}
	return inTurn(steps...)
}

func copyFile(from, to string) step {
	return func() error {
		content, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		info, err := os.Stat(from)
		if err != nil {
			return err
		}
		return errors.Join(writeFile(to, content), os.Chmod(to, info.Mode().Perm()))
	}
}

func completions(cli, shell, to string) step {
	return func() error {
		script, err := exec.Command(absolute(cli), "completion", shell).Output()
		if err != nil {
			return err
		}
		return writeFile(to, script)
	}
}

func install() error {
	if err := layOut(here)(); err != nil {
		return err
	}
	tree := treeDir("switchboard", here)
	if here.os != "windows" {
		return execute(command("sh", filepath.Join(tree, "install.sh")))
	}
	programs, err := os.UserCacheDir() // which is %LocalAppData%
	if err != nil {
		return err
	}
	dir := filepath.Join(programs, "Programs", "Switchboard")
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(tree))); err != nil {
		return err
	}
	announce("Installed in %s. Add its bin folder to PATH, and start bin\\switchboard-desktop.exe.", dir)
	return nil
}

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// part is something that comes from the system's package manager.
type part struct {
	name    string
	present func() bool
	// linuxOnly parts are not needed elsewhere.
	linuxOnly bool
	// Each manager's package for it.
	apt, dnf, pacman, brew string
}

var (
	compiler   = part{"a C compiler", onPath("gcc", "clang"), true, "build-essential", "gcc", "gcc", ""}
	python     = part{"Python", onPath("python3"), false, "python3", "python3", "python", "python"}
	toBuildApp = []part{
		compiler,
		{"pkg-config", onPath("pkg-config"), true, "pkg-config", "pkgconf-pkg-config", "pkgconf", ""},
		{"GTK 3", library("gtk+-3.0"), true, "libgtk-3-dev", "gtk3-devel", "gtk3", ""},
		{"WebKitGTK 4.1", library("webkit2gtk-4.1"), true, "libwebkit2gtk-4.1-dev", "webkit2gtk4.1-devel", "webkit2gtk-4.1", ""},
	}
	toRunAgents = []part{
		{"gh", onPath("gh"), false, "gh", "gh", "github-cli", "gh"},
	}
	dbus          = part{"D-Bus", onPath("dbus-daemon"), true, "dbus", "dbus-daemon", "dbus", ""}
	toKeepSecrets = []part{
		dbus,
		{"GNOME Keyring", onPath("gnome-keyring-daemon"), true, "gnome-keyring", "gnome-keyring", "gnome-keyring", ""},
	}
	toDriveWindow = []part{
		{"Xvfb", onPath("Xvfb"), true, "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", ""},
		{"openbox", onPath("openbox"), true, "openbox", "openbox", "openbox", ""},
		{"xdotool", onPath("xdotool"), true, "xdotool", "xdotool", "xdotool", ""},
		dbus,
		{"dunst", onPath("dunst"), true, "dunst", "dunst", "dunst", ""},
		{"AT-SPI", onDisk("/usr/share/dbus-1/accessibility-services"), true, "at-spi2-core", "at-spi2-core", "at-spi2-core", ""},
		{"ImageMagick", onPath("import"), true, "imagemagick", "ImageMagick", "imagemagick", ""},
	}
	hasChromium    = onPath("chromium", "chromium-browser", "google-chrome")
	toDriveBrowser = []part{
		{"Chromium", hasChromium, true, "chromium", "chromium", "chromium", ""},
	}
)

func onPath(names ...string) func() bool {
	return func() bool {
		return slices.ContainsFunc(names, func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil
		})
	}
}

func onDisk(path string) func() bool {
	return func() bool {
		_, err := os.Stat(path)
		return err == nil
	}
}

func library(name string) func() bool {
	return func() bool { return exec.Command("pkg-config", "--exists", name).Run() == nil }
}

// manager is a package manager.
type manager struct {
	program string
	// refresh, if any, comes before install.
	refresh, install []string
	asRoot           bool
	packageOf        func(part) string
}

var managers = []manager{
	{
		"apt-get",
		[]string{"apt-get", "update", "-qq"},
		[]string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", "--no-install-recommends"},
		true, func(p part) string { return p.apt },
	},
	{"dnf", nil, []string{"dnf", "install", "-y"}, true, func(p part) string { return p.dnf }},
	{"pacman", nil, []string{"pacman", "-S", "--needed", "--noconfirm"}, true, func(p part) string { return p.pacman }},
	{"brew", nil, []string{"brew", "install"}, false, func(p part) string { return p.brew }},
}

// commands returns what installs the parts, or nil if this manager lacks one.
func (m manager) commands(parts []part, root bool) (commands [][]string) {
	install := slices.Clone(m.install)
	for _, p := range parts {
		if m.packageOf(p) == "" {
			return nil
		}
		install = append(install, m.packageOf(p))
	}
	for _, line := range [][]string{m.refresh, install} {
		if line != nil && m.asRoot && !root {
			line = append([]string{"sudo"}, line...)
		}
		if line != nil {
			commands = append(commands, line)
		}
	}
	return commands
}

// need installs the parts that are missing, all at once so that it asks only once.
func need(groups ...[]part) step {
	return func() error {
		parts := missing(slices.Concat(groups...))
		if len(parts) == 0 {
			return nil
		}
		root := os.Geteuid() == 0
		var commands [][]string
		if i := slices.IndexFunc(managers, func(m manager) bool { return onPath(m.program)() }); i >= 0 {
			commands = managers[i].commands(parts, root)
		}
		if commands == nil {
			return fmt.Errorf("missing: %s. Install that with your package manager, then run this again", names(parts))
		}
		announce("Missing: %s. This installs it:", names(parts))
		for _, line := range commands {
			fmt.Fprintln(os.Stderr, "    "+strings.Join(line, " "))
		}
		if !root && os.Getenv("CI") == "" && !agrees(os.Stdin) {
			return fmt.Errorf("nothing was installed. Install %s, then run this again", names(parts))
		}
		for _, line := range commands {
			if err := execute(command(line[0], line[1:]...)); err != nil {
				return err
			}
		}
		if parts = missing(parts); len(parts) > 0 {
			return fmt.Errorf("still missing after installing: %s. Install that by hand, then run this again", names(parts))
		}
		return nil
	}
}

func missing(parts []part) (absent []part) {
	for _, p := range parts {
		listed := slices.ContainsFunc(absent, func(other part) bool { return other.name == p.name })
		if !listed && (!p.linuxOnly || runtime.GOOS == "linux") && !p.present() {
			absent = append(absent, p)
		}
	}
	return absent
}

func names(parts []part) string {
	list := make([]string, len(parts))
	for i, p := range parts {
		list[i] = p.name
	}
	return strings.Join(list, ", ")
}

// agrees takes Enter for yes, and no answer at all for no.
func agrees(terminal io.Reader) bool {
	fmt.Fprint(os.Stderr, "Go ahead? [Y/n] ")
	answer, err := bufio.NewReader(terminal).ReadString('\n')
	return err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

package approval

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The bounds of a scan. Past any but maxShown, the group is Incomplete.
const (
	maxShown   = 64 << 10
	maxScanned = 1 << 20
	maxFiles   = 200
	maxDepth   = 8
	maxFolders = 16
	maxLooks   = 200_000
)

// runners maps a program to the files from which it learns what to run.
var runners = map[string][]string{
	"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"}, "bun": {"package.json"},
	"make": {"GNUmakefile", "Makefile"}, "just": {"justfile"}, "task": {"Taskfile.yml", "Taskfile.yaml"},
	"pre-commit": {".pre-commit-config.yaml"}, "lefthook": {"lefthook.yml", ".lefthook.yml", "lefthook-local.yml"},
	"lint-staged": {"package.json", ".lintstagedrc", ".lintstagedrc.json", ".lintstagedrc.js", "lint-staged.config.js", "lint-staged.config.mjs"},
}

var (
	// interpreters run a file whatever it is called.
	interpreters = strings.Fields(". source eval sh bash zsh dash node deno bun python python3 ruby perl php pwsh")
	// documents are what commands read and agents edit. Counting them would undo an approval with every session.
	documents = strings.Fields(".md .txt .log .json .jsonl .lock .sum .mod .csv .html .css .svg .png")
	// endings are what an import or `go run` leaves out.
	endings = strings.Fields(".js .mjs .cjs .ts .py .rb /index.js /index.ts /main.go /__init__.py /__main__.py")
)

// passage is text that may name scripts, and the folder of the file that holds it.
type passage struct {
	text   string
	folder string
	depth  int
}

// follower adds to a group the files that its commands name, nearest first.
type follower struct {
	group *Group
	dir   string
	// roots are the folders in which a file that is named by an absolute path counts.
	roots []string
	queue []passage
	// seen has the start of each file that was added.
	seen map[string][]byte
	// tasks has the scripts of each package.json that are yet to be queued.
	tasks map[string]map[string]string
	modes map[string]fs.FileInfo
}

func newFollower(group *Group, dir, projectDir string) *follower {
	return &follower{
		group: group, dir: resolved(dir), roots: []string{filepath.Clean(projectDir), resolved(projectDir)},
		seen: map[string][]byte{}, tasks: map[string]map[string]string{}, modes: map[string]fs.FileInfo{},
	}
}

func (f *follower) follow(ctx context.Context) error {
	for len(f.queue) > 0 {
		p := f.queue[0]
		f.queue = f.queue[1:]
		folders := slices.Compact([]string{".", p.folder})
		lines := strings.Lines(p.text)
		// A setting is one command, in which a quoted name may hold a line break.
		if p.depth == 0 {
			lines = slices.Values([]string{p.text})
		}
		for line := range lines {
			if err := ctx.Err(); err != nil {
				return err
			}
			found := words(line)
			folders = f.enter(folders, found)
			for _, file := range f.named(found, folders) {
				content, err := f.add(file, p.depth)
				if err != nil {
					return err
				}
				if filepath.Base(file) == "package.json" {
					f.queueTasks(file, content, found, p.depth+1)
				}
			}
		}
	}
	return nil
}

// enter adds the folders that a line may change to.
func (f *follower) enter(folders, line []string) []string {
	if !slices.ContainsFunc(line, func(word string) bool {
		return slices.Contains([]string{"cd", "pushd", "-C", "--prefix", "--cwd", "--dir", "--directory"}, word)
	}) {
		return folders
	}
	for _, word := range line {
		for _, place := range f.places(paths(word), folders) {
			if info := f.stat(place); info == nil || !info.IsDir() || slices.Contains(folders, place) {
				continue
			}
			if len(folders) == maxFolders {
				f.group.Incomplete = true
				return folders
			}
			folders = append(folders, place)
		}
	}
	return folders
}

// named returns the files that exist of those that a line could run.
func (f *follower) named(line, folders []string) (files []string) {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(line, func(word string) bool { return slices.Contains(wanted, filepath.Base(word)) })
	}
	interpreted, imports := has(interpreters...), has("import", "require", "require_relative", "from", "-m", "run", "node")
	found := map[string]bool{}
	consider := func(names []string, always bool) {
		for _, place := range f.places(names, folders) {
			info := f.stat(place)
			if info == nil || !info.Mode().IsRegular() || found[place] {
				continue
			}
			if always || executable(info) || !slices.Contains(documents, filepath.Ext(place)) {
				found[place] = true
				files = append(files, place)
			}
		}
	}
	for _, word := range line {
		names := paths(word)
		consider(names, interpreted)
		consider(runners[filepath.Base(word)], true)
		name := names[len(names)-1]
		if strings.Contains(name, "*") {
			files = append(files, f.matching(name, folders)...)
		}
		if imports {
			for _, ending := range endings {
				consider([]string{name + ending}, false)
			}
			consider([]string{strings.ReplaceAll(strings.TrimLeft(name, "."), ".", "/") + ".py"}, false)
		}
	}
	return files
}

// matching returns the scripts that a loop such as `for f in hooks.d/*` would run.
func (f *follower) matching(pattern string, folders []string) (files []string) {
	for _, place := range f.places([]string{pattern}, folders) {
		parent := filepath.Dir(place)
		if parent == "." && filepath.Ext(place) != ".sh" {
			continue
		}
		entries, _ := os.ReadDir(f.locate(parent))
		for _, entry := range entries {
			file := filepath.Join(parent, entry.Name())
			if match, _ := filepath.Match(filepath.Base(place), entry.Name()); !match {
				continue
			}
			if info := f.stat(file); info != nil && (executable(info) || filepath.Ext(file) == ".sh") {
				files = append(files, file)
			}
		}
	}
	return files
}

// places reads each name from each folder, and keeps those that are in the repository.
func (f *follower) places(names, folders []string) (places []string) {
	for _, name := range names {
		for _, folder := range folders {
			place := filepath.Clean(name)
			if !filepath.IsAbs(name) {
				place = filepath.Join(folder, name)
			}
			if filepath.IsLocal(place) && !gitsOwn(place) || f.within(place) {
				places = append(places, place)
			}
		}
	}
	return places
}

// gitsOwn keeps out what scripts test for and what differs in every worktree, such as the file .git.
func gitsOwn(place string) bool {
	place = filepath.ToSlash(place) + "/"
	return strings.HasPrefix(place, ".git/") && !strings.HasPrefix(place, ".git/hooks/")
}

func (f *follower) within(path string) bool {
	return slices.ContainsFunc(append([]string{f.dir}, f.roots...), func(root string) bool {
		rest, err := filepath.Rel(root, path)
		return err == nil && filepath.IsLocal(rest)
	})
}

func (f *follower) locate(place string) string {
	if filepath.IsAbs(place) {
		return place
	}
	return filepath.Join(f.dir, place)
}

func (f *follower) stat(place string) fs.FileInfo {
	info, known := f.modes[place]
	if !known && len(f.modes) >= maxLooks {
		f.group.Incomplete = true
	} else if !known {
		info, _ = os.Stat(f.locate(place))
		f.modes[place] = info
	}
	return info
}

// add puts a file in the group once, queues its text and returns it.
func (f *follower) add(place string, depth int) ([]byte, error) {
	if info := f.stat(place); f.seen[place] != nil || info == nil || !info.Mode().IsRegular() {
		return f.seen[place], nil
	}
	if len(f.seen) >= maxFiles || depth >= maxDepth {
		f.group.Incomplete = true
		return nil, nil
	}
	path := f.locate(place)
	start, size, sum, err := read(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	f.seen[place] = start
	shown := start
	// A link to ~/.ssh/id_rsa must not put the key on the screen.
	if !f.within(resolved(path)) {
		shown = nil
	}
	f.group.Files = append(f.group.Files, newFile(filepath.ToSlash(place), shown, size, sum))
	if !binary(start) && filepath.Base(place) != "package.json" {
		f.group.Incomplete = f.group.Incomplete || size > maxScanned
		f.queue = append(f.queue, passage{text: string(start), folder: filepath.Dir(place), depth: depth + 1})
	}
	return start, nil
}

// queueTasks follows only the scripts of a package that a line names, with their pre and post scripts.
func (f *follower) queueTasks(file string, content []byte, line []string, depth int) {
	if f.tasks[file] == nil {
		manifest := struct {
			Scripts    map[string]string `json:"scripts"`
			LintStaged json.RawMessage   `json:"lint-staged"`
		}{}
		_ = json.Unmarshal(plain(content), &manifest)
		f.tasks[file] = map[string]string{"lint-staged": manifest.Scripts["lint-staged"] + "\n" + string(manifest.LintStaged)}
		delete(manifest.Scripts, "lint-staged")
		maps.Copy(f.tasks[file], manifest.Scripts)
	}
	for _, word := range line {
		for _, task := range []string{"pre" + word, word, "post" + word} {
			if text, waiting := f.tasks[file][task]; waiting {
				delete(f.tasks[file], task)
				f.queue = append(f.queue, passage{text: text, folder: filepath.Dir(file), depth: depth})
			}
		}
	}
}

package worktree

import (
	"context"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

const (
	maxFiles = 3000
	maxPatch = 1 << 20
)

// FileStatus says what happened to a file.
type FileStatus string

// What can happen to a file.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// Values lists every status.
func (FileStatus) Values() []FileStatus {
	return []FileStatus{FileAdded, FileModified, FileDeleted, FileRenamed}
}

// FileChange is one file that differs from the base.
type FileChange struct {
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string     `json:"oldPath,omitzero"`
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Binary  bool       `json:"binary"`
}

// ChangeSet is how a checkout differs from its base, committed or not.
type ChangeSet struct {
	// Files holds the first 3,000 of FileCount. Added and Removed count the lines of all.
	Files     []FileChange `json:"files"`
	FileCount int          `json:"fileCount"`
	Added     int          `json:"added"`
	Removed   int          `json:"removed"`
	// Branch is empty when HEAD is detached.
	Branch string `json:"branch"`
	// Ahead counts the commits since the base.
	Ahead       int  `json:"ahead"`
	Uncommitted bool `json:"uncommitted"`
	// Pushed says that a remote's branch of the same name has every commit, as far as the clone knows.
	Pushed bool `json:"pushed"`
}

// FilePatch is the unified diff of one file.
type FilePatch struct {
	Text string `json:"text"`
	// Truncated says that Text ends at the last whole line within 1 MB.
	Truncated bool `json:"truncated"`
}

// Changes compares the files of a worktree or project folder with a commit. It writes nothing in the repository.
func Changes(ctx context.Context, dir, baseSHA string) (set ChangeSet, err error) {
	err = comparing(ctx, dir, baseSHA, func(s stage) error {
		out, err := s.diff("--raw", "--numstat", "-z", baseSHA, "--").Output(ctx)
		if err != nil {
			return err
		}
		files := parseDiff(out)
		for _, file := range files {
			set.Added += file.Added
			set.Removed += file.Removed
		}
		set.Files, set.FileCount = files[:min(len(files), maxFiles)], len(files)
		status, err := s.command("status", "--porcelain", "--untracked-files=no", "--no-renames", "--ignore-submodules=none").Output(ctx)
		set.Uncommitted = status != ""
		return err
	})
	if err != nil {
		return set, err
	}
	ahead, err := git.Run(ctx, dir, "rev-list", "--count", baseSHA+"..HEAD", "--")
	if err != nil {
		return set, err
	}
	set.Ahead, _ = strconv.Atoi(ahead)
	if set.Branch, err = (git.Repo{Dir: dir}).Branch(ctx); set.Branch == "" || err != nil {
		return set, err
	}
	holders, err := git.Run(ctx, dir, "for-each-ref", "--contains=HEAD", "refs/remotes/*/"+set.Branch)
	set.Pushed = holders != ""
	return set, err
}

// Patch returns the diff of one of the files that Changes lists. oldPath is empty unless it was renamed.
func Patch(ctx context.Context, dir, baseSHA, path, oldPath string) (patch FilePatch, err error) {
	args := []string{"--patch", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short", baseSHA, "--"}
	for i, name := range []string{path, oldPath} {
		if i > 0 && name == "" {
			continue
		}
		if !inside(name) {
			return patch, fault.New(fault.Invalid, "%q is not a file of the repository. Pick one from the list of changes.", name)
		}
		args = append(args, ":(literal)"+name)
	}
	err = comparing(ctx, dir, baseSHA, func(s stage) error {
		cmd := s.diff(args...)
		cmd.Limit = maxPatch + 1
		patch.Text, err = cmd.Output(ctx)
		return err
	})
	if patch.Truncated = len(patch.Text) > maxPatch; patch.Truncated {
		patch.Text = patch.Text[:strings.LastIndexByte(patch.Text[:maxPatch], '\n')+1]
	}
	return patch, err
}

func inside(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsRune(name, 0)
}

var objectName = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// comparing runs do on a scratch index that names the untracked files too.
func comparing(ctx context.Context, dir, baseSHA string, do func(stage) error) error {
	if !objectName.MatchString(baseSHA) {
		return fault.New(fault.Invalid, "%q is not a commit to compare with. Give its full id.", baseSHA)
	}
	return withScratch(ctx, dir, func(s stage) error {
		files, err := s.untracked(ctx)
		if err != nil {
			return err
		}
		// An entry without file times never looks up to date, so git reads the file and not the object,
		// and any id will do. `git add` would store every large file each time that someone looks.
		for i, name := range files {
			files[i] = "100644 " + baseSHA + "\t" + name
		}
		if err := s.update(ctx, files, "--add", "--replace", "--index-info"); err != nil {
			return err
		}
		return do(s)
	})
}

func (s stage) diff(args ...string) git.Command {
	cmd := s.command(append([]string{"diff", "--find-renames"}, args...)...)
	cmd.Config = append(cmd.Config, "diff.autoRefreshIndex=true", "diff.suppressBlankEmpty=false", "core.bigFileThreshold=32m")
	return cmd
}

// parseDiff reads `git diff --raw --numstat -z`: a status for every file, then the counts for every file.
func parseDiff(out string) []FileChange {
	records := git.Split(out)
	next := func() (record string) {
		if len(records) > 0 {
			record, records = records[0], records[1:]
		}
		return record
	}
	files, position := []FileChange{}, map[string]int{}
	for len(records) > 0 && records[0][0] == ':' {
		header := next()
		file := FileChange{Path: next(), Status: FileModified}
		switch status := header[strings.LastIndexByte(header, ' ')+1:]; {
		case status == "A":
			file.Status = FileAdded
		case status == "D":
			file.Status = FileDeleted
		case strings.HasPrefix(status, "R"):
			file.Status, file.OldPath, file.Path = FileRenamed, file.Path, next()
		}
		position[file.Path] = len(files)
		files = append(files, file)
	}
	for len(records) > 0 {
		added, rest, _ := strings.Cut(next(), "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" {
			_, path = next(), next()
		}
		if i, ok := position[path]; ok {
			files[i].Binary = added == "-"
			files[i].Added, _ = strconv.Atoi(added)
			files[i].Removed, _ = strconv.Atoi(removed)
		}
	}
	return files
}

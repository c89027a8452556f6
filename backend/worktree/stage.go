package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/git"
)

// stage is a checkout with one of its indexes: the real one, or a scratch copy.
type stage struct {
	dir     string
	gitDir  string
	scratch string
}

func openStage(ctx context.Context, dir string) (stage, error) {
	// Without this, git would answer for whichever repository holds the folder.
	if !exists(filepath.Join(dir, ".git")) {
		return stage{}, fault.New(fault.NotFound, "There is no checkout at %s. Restore the worktree or resume its session.", dir)
	}
	gitDir, err := git.Run(ctx, dir, "rev-parse", "--absolute-git-dir")
	return stage{dir: dir, gitDir: gitDir}, err
}

// withScratch runs do on a copy of the checkout's index.
func withScratch(ctx context.Context, dir string, do func(stage) error) error {
	s, err := openStage(ctx, dir)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "switchboard-index-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	s.scratch = filepath.Join(folder, "index")
	if err := copyIndex(filepath.Join(s.gitDir, "index"), s.scratch); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return do(s)
}

// copyIndex keeps the time, by which git notices a file that changed in the instant it was indexed.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (s stage) command(args ...string) git.Command {
	cmd := git.Command{Dir: s.dir, Args: args, Timeout: git.Slow}
	if s.scratch != "" {
		cmd.Env = []string{"GIT_INDEX_FILE=" + s.scratch}
		cmd.Config = []string{"core.splitIndex=false", "core.safecrlf=false", synced, "core.fsyncMethod=batch"}
	}
	return cmd
}

// update gives records to `git update-index`.
func (s stage) update(ctx context.Context, records []string, args ...string) error {
	if len(records) == 0 {
		return nil
	}
	cmd := s.command(append([]string{"update-index", "-z"}, args...)...)
	cmd.Stdin = git.Join(records)
	return cmd.Run(ctx)
}

// copied is the set of files that Furnish brought in. They often hold secrets, so they stay out of every
// commit, even if an agent edits .gitignore.
func (s stage) copied() map[string]bool {
	set := map[string]bool{}
	for _, name := range git.Split(readLine(filepath.Join(s.gitDir, copiedFile))) {
		set[name] = true
	}
	return set
}

// untracked lists the new files, without ignored and copied ones and without nested repositories.
func (s stage) untracked(ctx context.Context) ([]string, error) {
	out, err := s.command("ls-files", "-z", "--others", "--exclude-standard").Output(ctx)
	copied := s.copied()
	var files []string
	for _, name := range git.Split(out) {
		if !copied[name] && !strings.HasSuffix(name, "/") {
			files = append(files, name)
		}
	}
	return files, err
}

func (s stage) addAll(ctx context.Context) error {
	if err := s.command("add", "--update", "--sparse").Run(ctx); err != nil {
		return err
	}
	files, err := s.untracked(ctx)
	if err != nil {
		return err
	}
	if err := s.update(ctx, files, "--add", "--replace", "--stdin"); err != nil {
		return err
	}
	return s.unstageCopied(ctx)
}

func (s stage) unstageCopied(ctx context.Context) error {
	copied := s.copied()
	if len(copied) == 0 {
		return nil
	}
	added, err := s.command("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=A", "-z").Output(ctx)
	if err != nil {
		return err
	}
	var staged []string
	for _, name := range git.Split(added) {
		if copied[name] {
			staged = append(staged, name)
		}
	}
	return s.update(ctx, staged, "--force-remove", "--stdin")
}

// unhide makes git look at the files that it was told to assume unchanged.
func (s stage) unhide(ctx context.Context) error {
	out, err := s.command("ls-files", "-z", "-v").Output(ctx)
	var hidden []string
	for _, record := range git.Split(out) {
		if tag, name, _ := strings.Cut(record, " "); tag == "h" || strings.EqualFold(tag, "s") && exists(filepath.Join(s.dir, name)) {
			hidden = append(hidden, name)
		}
	}
	return errors.Join(err, s.update(ctx, hidden, "--no-assume-unchanged", "--stdin"), s.update(ctx, hidden, "--no-skip-worktree", "--stdin"))
}

package approval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"switchboard/backend/git"
)

// gitConfig stands for a file among those of a group. The settings may come from several.
const gitConfig = "git config"

// ScanHooks reads the git hooks that are active in the checkout dir, and the scripts that they name.
func ScanHooks(ctx context.Context, dir, projectDir string) (Group, error) {
	group := newGroup(GroupHooks)
	// Hooks is set so that git answers with the real folder. This command runs none.
	folder, err := git.Command{Dir: dir, Args: []string{"rev-parse", "--git-path", "hooks"}, Hooks: true}.Line(ctx)
	if err != nil {
		return group, err
	}
	scripts := newFollower(&group, dir, projectDir)
	folder = filepath.Clean(folder)
	// git gives the project folder a relative path to what it gives a worktree an absolute one to.
	if filepath.IsAbs(folder) || strings.HasPrefix(filepath.ToSlash(folder), ".git/") {
		folder = resolved(scripts.locate(folder))
		scripts.roots = append(scripts.roots, folder)
	}
	for _, name := range git.HookEvents {
		hook := filepath.Join(folder, name)
		if runtime.GOOS == "windows" && scripts.stat(hook) == nil {
			hook += ".exe"
		}
		if info, err := os.Stat(scripts.locate(hook)); err != nil || !info.Mode().IsRegular() || !executable(info) && runtime.GOOS != "windows" {
			continue
		}
		files := []string{hook}
		// husky fills .husky/_ with stubs, each of which runs the script of its name one folder up.
		if filepath.Base(folder) == "_" {
			files = append(files, filepath.Join(filepath.Dir(folder), name))
		}
		for _, file := range files {
			if _, err := scripts.add(file, 0); err != nil {
				return newGroup(GroupHooks), err
			}
		}
		if script := files[len(files)-1]; scripts.seen[script] != nil {
			group.Items = append(group.Items, Item{Kind: ItemGitHook, Name: name, Value: filepath.ToSlash(script), File: filepath.ToSlash(script)})
		}
	}
	if err := scripts.addConfigured(ctx); err != nil {
		return newGroup(GroupHooks), err
	}
	if len(group.Files) == 0 {
		return group, nil
	}
	if err := scripts.follow(ctx); err != nil {
		return newGroup(GroupHooks), err
	}
	group.seal()
	return group, nil
}

// addConfigured adds the hooks that git's configuration has, and queues their commands.
func (f *follower) addConfigured(ctx context.Context) error {
	settings, err := git.HookSettings(ctx, f.dir)
	var text []byte
	for _, s := range settings {
		text = fmt.Appendf(text, "hook.%s.%s = %q\n", s.Name, s.Key, s.Value)
		if s.Key == "command" {
			f.group.Items = append(f.group.Items, Item{Kind: ItemGitHook, Name: s.Name, Value: s.Value, File: gitConfig})
			f.queue = append(f.queue, passage{text: s.Value, folder: "."})
		}
	}
	if text != nil {
		f.group.Files = append(f.group.Files, newFile(gitConfig, text, int64(len(text)), sha256.Sum256(text)))
	}
	return err
}

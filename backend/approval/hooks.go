package approval

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"switchboard/backend/git"
)

// hookNames are the hooks that git runs in a clone.
var hookNames = strings.Fields(`pre-commit prepare-commit-msg commit-msg post-commit pre-push pre-merge-commit post-merge
	post-checkout pre-rebase post-rewrite applypatch-msg pre-applypatch post-applypatch reference-transaction
	post-index-change pre-auto-gc`)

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
	for _, name := range hookNames {
		hook := filepath.Join(folder, name)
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
	if len(group.Files) == 0 {
		return group, nil
	}
	if err := scripts.follow(ctx); err != nil {
		return newGroup(GroupHooks), err
	}
	group.seal()
	return group, nil
}

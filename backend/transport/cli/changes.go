package cli

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/worktree"
)

func showChanges(p *printer, c engine.SessionChanges) {
	table(p, c.Files, "No changes.", "STATUS,LINES,FILE", func(f worktree.FileChange) []string {
		lines := fmt.Sprintf("+%d -%d", f.Added, f.Removed)
		if f.Binary {
			lines = "binary"
		}
		return []string{string(f.Status), lines, joined(" → ", f.OldPath, f.Path)}
	})
	if c.FileCount == 0 {
		return
	}
	p.gap()
	p.fields(
		field{"In all", fmt.Sprintf("%s, +%d -%d", count(c.FileCount, "file"), c.Added, c.Removed)},
		field{"Branch", joined(", ", c.Branch, count(c.Ahead, "commit"), only(c.Uncommitted, "uncommitted work"), only(c.Pushed, "pushed"))},
		field{"Title", c.Title}, field{"Body", only(c.CanPush, c.Body)},
	)
}

type fileDiff struct {
	worktree.FileChange
	worktree.FilePatch
}

func diff() *cobra.Command {
	return sequence("diff ID [PATH...]", "Print the diff against the base, of all files or those under each PATH in the workspace", func(c *call, each func(fileDiff) error) error {
		changes, err := do(c, api.ListChanges, c.ref())
		if err != nil {
			return err
		}
		c.warn(only(changes.FileCount > len(changes.Files), fmt.Sprintf("Only the first %d of %d files are covered.", len(changes.Files), changes.FileCount)))
		files, err := under(changes.Files, c.args[1:])
		if err != nil {
			return err
		}
		for _, file := range files {
			patch, err := do(c, api.ReadPatch, engine.ReadPatch{ID: c.args[0], Path: file.Path, OldPath: file.OldPath})
			if err != nil {
				return err
			}
			if err := each(fileDiff{file, patch}); err != nil {
				return err
			}
			c.warn(only(patch.Truncated, "The diff of "+file.Path+" is cut short. Run git diff in the workspace for all of it."))
		}
		return nil
	}, func(p *printer, d fileDiff) { p.block("", d.Text) })
}

func under(files []worktree.FileChange, paths []string) ([]worktree.FileChange, error) {
	if len(paths) == 0 {
		return files, nil
	}
	var found []worktree.FileChange
	for _, wanted := range paths {
		dir := path.Clean(filepath.ToSlash(wanted)) + "/"
		inside := slices.DeleteFunc(slices.Clone(files), func(f worktree.FileChange) bool { return dir != "./" && !strings.HasPrefix(f.Path+"/", dir) })
		if len(inside) == 0 {
			return nil, fault.New(fault.NotFound, "Nothing has changed at %q. `switchboard session changes` lists what has.", wanted)
		}
		found = append(found, inside...)
	}
	return found, nil
}

func commit() *cobra.Command {
	var message string
	cmd := command("commit ID", "Commit everything in a session's workspace", func(c *call) (engine.Done, error) {
		if !c.given("message") {
			changes, err := do(c, api.ListChanges, c.ref())
			if err != nil {
				return engine.Done{}, err
			}
			message = changes.Title
		}
		return do(c, api.Commit, engine.Commit{ID: c.args[0], Message: message})
	}, showDone)
	cmd.Flags().StringVarP(&message, "message", "m", "", "the commit's `MESSAGE` (default: the title that \"session changes\" shows)")
	return cmd
}

func pullRequest() *cobra.Command {
	var (
		title, body string
		fill        bool
	)
	cmd := command("pr ID", "Commit, push and open a pull request", func(c *call) (engine.Done, error) {
		in := engine.OpenPullRequest{ID: c.args[0]}
		if fill {
			changes, err := do(c, api.ListChanges, c.ref())
			if err != nil {
				return engine.Done{}, err
			}
			in.Title, in.Body = changes.Title, changes.Body
		} else if !c.given("title") {
			return engine.Done{}, usage("Give --title, or --fill to publish the title and body that `switchboard session changes` shows.")
		}
		change(c, "title", &in.Title, title)
		change(c, "body", &in.Body, body)
		return do(c, api.OpenPullRequest, in)
	}, showDone)
	cmd.Flags().StringVar(&title, "title", "", "the pull request's `TITLE`")
	cmd.Flags().StringVar(&body, "body", "", "its `TEXT`")
	cmd.Flags().BoolVar(&fill, "fill", false, "use the title and body that \"session changes\" shows")
	return cmd
}

func runCommand() *cobra.Command {
	return command("run ID install|test|build", "Run one of the project's commands in a session's workspace; exit 1 if it fails", func(c *call) (session.Result, error) {
		name, err := oneOf("The command", c.args[1], project.Test.Values()...)
		if err != nil {
			return session.Result{}, err
		}
		result, err := do(c, api.RunCommand, engine.RunCommand{ID: c.args[0], Command: name})
		if result.Failed {
			c.failure = fault.New(fault.Conflict, "The %s command failed. Its output says why.", name)
		}
		return result, err
	}, func(p *printer, result session.Result) { p.block("", result.Output) })
}

func openWorkspace() *cobra.Command {
	place := engine.InEditor
	cmd := command("open ID", "Open a session's workspace in the editor or a terminal", func(c *call) (engine.Done, error) {
		if _, err := oneOf("--in", string(place), place.Values()...); err != nil {
			return engine.Done{}, err
		}
		return do(c, api.OpenWorkspace, engine.OpenWorkspace{ID: c.args[0], In: place})
	}, showDone)
	wordFlag(cmd, &place, "in", "where to open it", place.Values()...)
	return cmd
}

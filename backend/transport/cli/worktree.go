package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

func worktreeCommands() *cobra.Command {
	return group("worktree", "See, remove and restore the sessions' worktrees",
		listWorktrees(), removeWorktree(),
		command("restore ID", "Bring back a session's removed worktree, with its unsaved work", byID(api.RestoreWorktree), func(p *printer, w workspace.Workspace) {
			p.line("Restored %s at %s.", w.Branch, w.Path)
		}),
		cleanWorktrees(),
	)
}

// worktreeRef is the id by which people know a worktree: its session's, while it has one.
func worktreeRef(w workspace.Workspace) string { return cmp.Or(w.SessionID, w.ID) }

func listWorktrees() *cobra.Command {
	var in engine.ListWorktrees
	cmd := paged("list", "List worktrees with their sizes", func(c *call, page store.Page) (store.List[workspace.Workspace], error) {
		in.Page = page
		return do(c, api.ListWorktrees, in)
	}, func(w workspace.Workspace) string { return w.ID }, func(p *printer, worktrees []workspace.Workspace) {
		table(p, worktrees, "No worktrees.", "ID,SIZE,ACTIVE,BRANCH,PATH", func(w workspace.Workspace) []string {
			return []string{worktreeRef(w), size(w.Bytes), cmp.Or(only(w.InUse, "in use"), when(w.ActiveAt)), w.Branch, w.Path}
		})
	})
	projectFilter(cmd, &in.Project)
	cmd.Flags().BoolVar(&in.Removed, "removed", false, "list the removed ones, which can be restored")
	return cmd
}

func removeWorktree() *cobra.Command {
	var force bool
	cmd := command("remove ID", "Save a session's work to a ref and remove its worktree", func(c *call) (workspace.Workspace, error) {
		w, err := do(c, api.RemoveWorktree, engine.RemoveWorktree{ID: c.args[0], Force: force})
		return w, orAdd(err, "--force to go ahead")
	}, func(p *printer, w workspace.Workspace) {
		p.line("Removed %s.%s", w.Path, only(w.SavedRef != "", " Its work is saved as "+w.SavedRef+"."))
		p.line("Undo with `switchboard worktree restore %s`.", worktreeRef(w))
	})
	cmd.Flags().BoolVar(&force, "force", false, "also if its session is unfinished or it has unsaved work")
	return cmd
}

func cleanWorktrees() *cobra.Command {
	var in engine.CleanWorktrees
	cmd := command("clean", "Save and remove the worktrees of sessions that ended a while ago", func(c *call) (engine.Done, error) {
		if !c.given("days") {
			settings, err := do(c, api.GetSettings, engine.None{})
			if err != nil {
				return engine.Done{}, err
			}
			if in.Days = settings.CleanUpDays; in.Days == 0 {
				return engine.Done{}, usage("--days is missing, and the setting cleanUpDays keeps worktrees for ever.")
			}
		}
		return do(c, api.CleanWorktrees, in)
	}, showDone)
	projectFilter(cmd, &in.Project)
	cmd.Flags().IntVar(&in.Days, "days", 0, "those that ended at least `N` days ago (default: the setting cleanUpDays)")
	return cmd
}

package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/workspace"
)

var workspaces = table{name: "workspaces", noun: "worktree", label: "branch", command: "worktree list"}

func (q Queries) workspaces() *gorm.DB {
	return q.db.Table("workspaces").
		Joins("LEFT JOIN sessions s ON s.seq = (SELECT MAX(seq) FROM sessions WHERE workspace_id = workspaces.id)").
		Select(`workspaces.*, COALESCE(s.id, '') AS session_id, COALESCE(s.title, '') AS session_title,
			COALESCE(s.state IN ?, 0) AS in_use, COALESCE(s.active_at, workspaces.created_at) AS active_at`, session.Live())
}

// Workspace finds a workspace by id, branch or the start of its id.
func (q Queries) Workspace(ref string) (workspace.Workspace, error) {
	return byRef[workspace.Workspace](q, workspaces, q.workspaces, ref, "")
}

// Worktrees lists a page of the worktrees that are on disk, or of those that were removed.
func (q Queries) Worktrees(projectID string, removed bool, page Page) (List[workspace.Workspace], error) {
	state := workspace.Ready
	if removed {
		state = workspace.Removed
	}
	rows := q.workspaces().Where("kind = ? AND workspaces.state = ?", workspace.Worktree, state)
	if projectID != "" {
		rows = rows.Where("workspaces.project_id = ?", projectID)
	}
	return paged[workspace.Workspace](q, workspaces, rows, page)
}

// IdleWorktrees lists the worktrees, whole or half made, whose session has ended and been quiet since a time.
func (q Queries) IdleWorktrees(quietSince stamp.Time) ([]workspace.Workspace, error) {
	return all[workspace.Workspace](q.workspaces().
		Where("kind = ? AND workspaces.state <> ? AND base_sha <> '' AND s.state NOT IN ?", workspace.Worktree, workspace.Removed, session.Live()).
		Where("s.active_at <= ?", quietSince))
}

// BranchTaken reports whether one of a project's workspaces has the branch.
func (q Queries) BranchTaken(projectID, branch string) (bool, error) {
	n, err := count(q.db.Table("workspaces").Where("project_id = ? AND branch = ?", projectID, branch))
	return n > 0, err
}

// SaveWorkspace adds or changes a workspace.
func (tx *Tx) SaveWorkspace(w workspace.Workspace) error {
	tx.Touch(feed.Worktrees, w.ID)
	return tx.db.Save(&w).Error
}

// EditWorkspace reads a workspace, lets edit change it, and stores it.
func (tx *Tx) EditWorkspace(id string, edit func(*workspace.Workspace)) (workspace.Workspace, error) {
	w, err := tx.Workspace(id)
	if err != nil {
		return w, err
	}
	edit(&w)
	tx.Touch(feed.Sessions, w.SessionID)
	return w, tx.SaveWorkspace(w)
}

// WorktreePaths lists the folders of a project's worktrees that have not been removed, with those of its residents.
func (q Queries) WorktreePaths(projectID string) (paths []string, err error) {
	err = q.db.Raw(`SELECT path FROM workspaces WHERE project_id = ? AND kind = ? AND state <> ?
		UNION SELECT path FROM residents WHERE project_id = ? AND state = ?`, projectID, workspace.Worktree, workspace.Removed, projectID, resident.Warm).Scan(&paths).Error
	return paths, err
}

// MoveFolder notes the new place of a project's folder in the workspaces that are that folder.
func (tx *Tx) MoveFolder(projectID, path string) error {
	tx.Touch(feed.Sessions, "")
	return tx.db.Table("workspaces").Where("project_id = ? AND kind = ?", projectID, workspace.Folder).Update("path", path).Error
}

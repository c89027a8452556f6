package store

import (
	"gorm.io/gorm"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/project"
	"switchboard/backend/source"
)

var projects = table{name: "projects", noun: "project", label: "name", command: "project list"}

func (q Queries) projects() *gorm.DB { return q.db.Table("projects") }

// Project finds a project by id, name or the start of its id, or else by its repository: OWNER/NAME or a link.
func (q Queries) Project(ref string) (project.Project, error) {
	p, err := byRef[project.Project](q, projects, q.projects, ref, "")
	if repo, named := project.ParseAddress(ref); named && fault.Is(err, fault.NotFound) {
		if p, ok, err := q.ProjectWith(repo); ok || err != nil {
			return p, err
		}
	}
	return p, err
}

// ProjectWith finds a repository's project: the onboarded one, or else the oldest. An empty host stands for any.
func (q Queries) ProjectWith(repo source.Repo) (project.Project, bool, error) {
	return first[project.Project](q.projects().Where("repo = ? COLLATE NOCASE AND ? IN ('', host)", repo.Name, repo.Host).
		Order("id NOT IN (SELECT id FROM registrations), seq"))
}

// Projects lists a page of projects.
func (q Queries) Projects(page Page) (List[project.Project], error) {
	return paged[project.Project](q, projects, q.projects(), page)
}

// AllProjects lists every project, oldest first.
func (q Queries) AllProjects() ([]project.Project, error) {
	return all[project.Project](q.projects().Order("seq"))
}

// SaveProject adds or changes a project.
func (tx *Tx) SaveProject(p project.Project) error {
	tx.Touch(feed.Projects, p.ID)
	return tx.db.Save(&p).Error
}

// RemoveProject forgets a project with its triggers and sessions. Its starts still count against the day's limit.
func (tx *Tx) RemoveProject(id string) error {
	for _, topic := range []feed.Topic{feed.Projects, feed.Triggers, feed.Sessions, feed.Worktrees, feed.Residents} {
		tx.Touch(topic, "")
	}
	if err := tx.db.Exec("DELETE FROM triggers WHERE project_id = ?", id).Error; err != nil {
		return err
	}
	tx.Touch(feed.Pipelines, "")
	if err := tx.db.Exec("DELETE FROM pipelines WHERE project_id = ?", id).Error; err != nil {
		return err
	}
	return tx.db.Exec("DELETE FROM projects WHERE id = ?", id).Error
}

// Approved reports whether the user has allowed exactly this content to run in the project.
func (q Queries) Approved(projectID, kind, digest string) (bool, error) {
	n, err := count(q.db.Table("approvals").Where("project_id = ? AND kind = ? AND digest = ?", projectID, kind, digest))
	return n > 0, err
}

// Approve records that the user has seen and allowed some content.
func (tx *Tx) Approve(projectID, kind, digest string) error {
	tx.Touch(feed.Approvals, projectID)
	return tx.db.Exec("INSERT OR REPLACE INTO approvals VALUES (?, ?, ?, ?)", projectID, kind, digest, tx.Now).Error
}

// Revoke withdraws every approval of one kind in a project.
func (tx *Tx) Revoke(projectID, kind string) error {
	tx.Touch(feed.Approvals, projectID)
	return tx.db.Exec("DELETE FROM approvals WHERE project_id = ? AND kind = ?", projectID, kind).Error
}

// SetDefaultBranch notes a repository's default branch in every project that has it.
func (tx *Tx) SetDefaultBranch(host, repo, branch string) error {
	result := tx.projects().Where("host = ? AND repo = ? AND ? NOT IN (default_branch, '')", host, repo, branch).Update("default_branch", branch)
	if result.RowsAffected > 0 {
		tx.Touch(feed.Projects, "")
	}
	return result.Error
}

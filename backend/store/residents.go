package store

import (
	"cmp"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/source"
	"switchboard/backend/workspace"
)

var registrations = table{name: "registrations", noun: "onboarded repository", command: "repo list"}

func (q Queries) registrations() *gorm.DB { return q.db.Table("registrations") }

// Registration returns a project's registration, if it is onboarded.
func (q Queries) Registration(projectID string) (resident.Registration, bool, error) {
	return first[resident.Registration](q.registrations().Where("id = ?", projectID))
}

// Registrations lists a page of the onboarded repositories.
func (q Queries) Registrations(page Page) (List[resident.Registration], error) {
	return paged[resident.Registration](q, registrations, q.registrations(), page)
}

// OnboardedProjects lists every project that is onboarded.
func (q Queries) OnboardedProjects() ([]project.Project, error) {
	return all[project.Project](q.projects().Where("id IN (SELECT id FROM registrations)").Order("seq"))
}

// FollowedRepos lists the repositories that have residents.
func (q Queries) FollowedRepos() ([]source.Repo, error) {
	return all[source.Repo](q.projects().Select("host, repo AS name").Where("repo <> '' AND id IN (SELECT id FROM registrations WHERE requested > 0)"))
}

// RegisteredRef is the branch that a project's new worktrees start from unless they need another. It is empty
// if the project is not onboarded, or that branch does not exist.
func (q Queries) RegisteredRef(projectID string) (string, error) {
	r, _, err := q.Registration(projectID)
	if r.ProblemKind == fault.NotFound {
		return "", err
	}
	return r.Ref, err
}

// SaveRegistration adds or changes a registration.
func (tx *Tx) SaveRegistration(r resident.Registration) error {
	tx.Touch(feed.Residents, r.ID)
	return tx.db.Save(&r).Error
}

// EditRegistration lets edit change a registration, if there still is one.
func (tx *Tx) EditRegistration(projectID string, edit func(*resident.Registration)) error {
	r, ok, err := tx.Registration(projectID)
	if !ok {
		return err
	}
	edit(&r)
	return tx.SaveRegistration(r)
}

// RemoveRegistration forgets a registration and its residents, whose worktrees become scrap.
func (tx *Tx) RemoveRegistration(projectID string) error {
	tx.Touch(feed.Residents, projectID)
	return cmp.Or(
		tx.db.Exec("INSERT INTO scraps SELECT tree, project_id, path FROM residents WHERE project_id = ? AND tree <> ''", projectID).Error,
		tx.db.Exec("UPDATE workspaces SET resident = 0 WHERE project_id = ? AND resident <> 0", projectID).Error,
		tx.db.Exec("DELETE FROM registrations WHERE id = ?", projectID).Error)
}

// Residents lists a project's residents by number.
func (q Queries) Residents(projectID string) ([]resident.Resident, error) {
	return all[resident.Resident](q.db.Where("project_id = ?", projectID).Order("number"))
}

// FleetSize counts the residents of all repositories, pending and retained ones too.
func (q Queries) FleetSize() (int, error) { return count(q.db.Table("residents")) }

// SaveResident adds or changes a resident.
func (tx *Tx) SaveResident(r resident.Resident) error {
	tx.Touch(feed.Residents, r.ProjectID)
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&r).Error
}

// EditResident lets edit change a resident, unless it has gone or has another worktree since it was read.
func (tx *Tx) EditResident(read resident.Resident, edit func(*resident.Resident) error) error {
	r, ok, err := first[resident.Resident](tx.db.Where("project_id = ? AND number = ? AND tree = ?", read.ProjectID, read.Number, read.Tree))
	if !ok {
		return err
	}
	if err := edit(&r); err != nil {
		return err
	}
	return tx.SaveResident(r)
}

// Evict makes scrap of a resident's worktree, if it has one. The caller saves the resident.
func (tx *Tx) Evict(r *resident.Resident, reason string) error {
	scrap := resident.Scrap{Tree: r.Tree, ProjectID: r.ProjectID, Path: r.Path}
	if r.Vacate(reason); scrap.Tree == "" {
		return nil
	}
	return tx.db.Create(&scrap).Error
}

// Scraps lists the worktrees that are still to be deleted.
func (q Queries) Scraps() ([]resident.Scrap, error) { return all[resident.Scrap](q.db.Table("scraps")) }

// RemoveScrap notes that a worktree has been deleted.
func (tx *Tx) RemoveScrap(s resident.Scrap) error {
	tx.Touch(feed.Residents, s.ProjectID)
	return tx.db.Delete(&s).Error
}

// Workload lists the worktrees that sessions took from a resident and still have, newest first.
func (q Queries) Workload(projectID string, number int) ([]workspace.Workspace, error) {
	return all[workspace.Workspace](q.workspaces().
		Where("workspaces.project_id = ? AND resident = ? AND resident <> 0 AND workspaces.state <> ?", projectID, number, workspace.Removed).Order("workspaces.seq DESC"))
}

package store

import "switchboard/backend/session"

// WorkedProjects lists the ids of the projects that are onboarded, or have a session or a workspace in whatever state.
func (q Queries) WorkedProjects() (ids []string, err error) {
	err = q.db.Raw(`SELECT id FROM projects WHERE EXISTS (SELECT 1 FROM sessions WHERE project_id = projects.id)
		OR EXISTS (SELECT 1 FROM workspaces WHERE project_id = projects.id) OR id IN (SELECT id FROM registrations)`).Scan(&ids).Error
	return ids, err
}

// LiveProfiles lists the profiles that unfinished sessions run with.
func (q Queries) LiveProfiles() (names []string, err error) {
	err = q.db.Raw(`SELECT DISTINCT choices ->> 'profile' FROM sessions WHERE state IN ? AND choices ->> 'profile' <> ''`, session.Live()).Scan(&names).Error
	return names, err
}

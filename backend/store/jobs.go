package store

import (
	"time"

	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/job"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

var jobs = table{name: "jobs", noun: "job", command: "job list"}

func (q Queries) jobs() *gorm.DB {
	return q.db.Table("jobs").Joins("CROSS JOIN triggers t ON t.id = jobs.trigger_id").Joins("CROSS JOIN events e ON e.id = jobs.event_id").
		Select("jobs.*, t.name AS trigger_name, e.title, e.url")
}

// Job finds a job by its id or the start of it, even if its trigger has been deleted.
func (q Queries) Job(ref string) (job.Job, error) { return byRef[job.Job](q, jobs, q.jobs, ref, "") }

// Jobs lists a page of one project's jobs, or of all, without those of deleted triggers.
func (q Queries) Jobs(projectID string, state job.State, page Page) (List[job.Job], error) {
	rows := q.jobs().Where("t.deleted_at = 0")
	if projectID != "" {
		rows = rows.Where("jobs.project_id = ?", projectID)
	}
	if state != "" {
		rows = rows.Where("jobs.state = ?", state)
	}
	return paged[job.Job](q, jobs, rows, page)
}

// OpenJobs lists the jobs that have not ended, oldest first, with those of deleted triggers.
func (q Queries) OpenJobs() ([]job.Job, error) {
	return all[job.Job](q.jobs().Where("jobs.ended_at = 0").Order("jobs.seq"))
}

// JobsWaitingInVain lists a trigger's waiting jobs, if it is off.
func (q Queries) JobsWaitingInVain(triggerID string) ([]job.Job, error) {
	return all[job.Job](q.jobs().Where("jobs.ended_at = 0 AND jobs.state = ? AND t.id = ? AND t.paused", job.Waiting, triggerID))
}

// WaitingJob is a job that can be taken, with what an agent is told of it.
type WaitingJob struct {
	job.Job
	ProjectName, ProjectPath string
	Number                   int
}

// WaitingJobs lists the jobs that can be taken at a time, oldest first.
func (q Queries) WaitingJobs(now stamp.Time) ([]WaitingJob, error) {
	return all[WaitingJob](q.jobs().Joins("CROSS JOIN projects p ON p.id = jobs.project_id").
		Select(`jobs.*, t.name AS trigger_name, p.name AS project_name, p.path AS project_path,
			COALESCE(CAST(e.found ->> '$.fields.number' AS INTEGER), 0) AS number`).
		Where("jobs.ended_at = 0 AND jobs.state = ? AND jobs.created_at > ? AND t.deleted_at = 0", job.Waiting, now.Add(-job.Patience)).Order("jobs.seq"))
}

// JobsMade counts a trigger's jobs of the last hour and its project's of the last day, without skipped ones.
func (tx *Tx) JobsMade(triggerID, projectID string) (hour, day int, err error) {
	err = tx.db.Raw(`SELECT COALESCE(SUM(trigger_id = ? AND created_at > ?), 0), COUNT(*) FROM jobs
		WHERE project_id = ? AND created_at > ? AND state <> 'skipped'`,
		triggerID, tx.Now.Add(-time.Hour), projectID, tx.Now.Add(-24*time.Hour)).Row().Scan(&hour, &day)
	return hour, day, err
}

// OtherJobTriggers counts a project's triggers that make jobs, but for one.
func (q Queries) OtherJobTriggers(projectID, exceptID string) (int, error) {
	return count(q.db.Table("triggers").Where("project_id = ? AND id <> ? AND deleted_at = 0 AND job IS NOT NULL", projectID, exceptID))
}

// LastSaid is the agent's last words in a session, or nothing.
func (q Queries) LastSaid(sessionID string) (string, error) {
	said, err := q.wholes(q.messages(sessionID).Where("kind = ? AND parent = ''", session.MessageText).Order("seq DESC").Limit(1))
	if len(said) == 0 {
		return "", err
	}
	return said[0].Text, err
}

// AddJob stores a new job. It takes the place of the skipped one that its event may have.
func (tx *Tx) AddJob(j job.Job) error {
	tx.Touch(feed.Jobs, j.ID)
	if err := tx.db.Exec("DELETE FROM jobs WHERE event_id = ? AND state = ?", j.EventID, job.Skipped).Error; err != nil {
		return err
	}
	return tx.db.Create(&j).Error
}

// MoveJob stores what has become of a job that has a start, and keeps the start in step.
func (tx *Tx) MoveJob(j job.Job) error {
	tx.Touch(feed.Jobs, j.ID)
	tx.Touch(feed.Events, j.TriggerID)
	if err := tx.db.Save(&j).Error; err != nil {
		return err
	}
	if !j.State.Open() {
		return tx.EndStart(j.ID, j.State.Outcome())
	}
	return tx.db.Exec("UPDATE starts SET admitted_at = ?, ended_at = 0, outcome = '' WHERE id = ?", j.TakenAt, j.ID).Error
}

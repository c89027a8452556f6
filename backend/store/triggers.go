package store

import (
	"errors"

	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

var triggers = table{name: "triggers", noun: "trigger", label: "name", command: "trigger list"}

func (q Queries) triggers() *gorm.DB {
	busy := q.db.Table("sessions").Joins("JOIN starts ON starts.id = sessions.start_id").
		Where("sessions.state IN ?", session.Live()).
		Select("starts.trigger_id, COUNT(DISTINCT starts.id) AS n").Group("starts.trigger_id")
	return q.db.Table("triggers").Joins("LEFT JOIN (?) AS busy ON busy.trigger_id = triggers.id", busy).
		Select(`triggers.*, COALESCE(busy.n, 0)
			+ (SELECT COUNT(*) FROM starts INDEXED BY starts_open WHERE trigger_id = triggers.id AND kind IN ('job', 'macro') AND ended_at = 0) AS busy,
			(SELECT COUNT(*) FROM events WHERE trigger_id = triggers.id AND state = 'waiting') AS waiting`)
}

// Trigger finds a trigger by id, name or the start of its id.
func (q Queries) Trigger(ref string) (trigger.Trigger, error) {
	return byRef[trigger.Trigger](q, triggers, q.triggers, ref, "deleted_at = 0")
}

// ProjectOf returns a trigger's project, which is the zero one for a macro that has none.
func (q Queries) ProjectOf(t trigger.Trigger) (project.Project, error) {
	if t.ProjectID == "" {
		return project.Project{}, nil
	}
	return q.Project(t.ProjectID)
}

// DeletedTrigger finds a trigger whose deletion can be undone.
func (q Queries) DeletedTrigger(ref string) (trigger.Trigger, error) {
	return byRef[trigger.Trigger](q, triggers, q.triggers, ref, "deleted_at <> 0")
}

// Triggers lists a page of one project's triggers, or of all.
func (q Queries) Triggers(projectID string, page Page) (List[trigger.Trigger], error) {
	rows := q.triggers().Where("deleted_at = 0")
	if projectID != "" {
		rows = rows.Where("project_id = ?", projectID)
	}
	return paged[trigger.Trigger](q, triggers, rows, page)
}

// listening has the triggers that are on, each with the key of its list.
func (q Queries) listening() *gorm.DB {
	return q.db.Table("(?) AS triggers", q.db.Table("triggers").Joins("LEFT JOIN projects p ON p.id = triggers.project_id").
		Where("deleted_at = 0 AND NOT paused").
		Select(`triggers.*, filter ->> 'kind' AS kind, IIF(filter ->> 'kind' IN ?, '', p.host) AS host,
			IIF(filter ->> 'kind' IN ?, triggers.id, p.repo) AS repo`, source.Local(), source.Local())).
		Where("repo <> ''").Order("seq")
}

// WatchedLists names the list of each trigger that is on, with repeats.
func (q Queries) WatchedLists() ([]PollKey, error) {
	return all[PollKey](q.listening().Select("host, repo, kind"))
}

// Watchers lists the triggers that are on and share a list, oldest first.
func (q Queries) Watchers(key PollKey) ([]trigger.Trigger, error) {
	// The first condition only spares SQLite from reading every other trigger's filter.
	return all[trigger.Trigger](q.listening().Select("*").Where("id = ? OR project_id IN (SELECT id FROM projects WHERE repo = ?)", key.Repo, key.Repo).
		Where("host = ? AND repo = ? AND kind = ?", key.Host, key.Repo, key.Kind))
}

// CommentNames lists the names of a repository's comment triggers, paused ones too, but for the trigger with one id.
func (q Queries) CommentNames(repo source.Repo, except string) (names []string, err error) {
	err = q.db.Table("triggers").Where("deleted_at = 0 AND id <> ? AND filter ->> 'kind' = ?", except, source.KindComment).
		Where("project_id IN (SELECT id FROM projects WHERE host = ? AND repo = ?)", repo.Host, repo.Name).Pluck("name", &names).Error
	return names, err
}

// AllTriggers lists every trigger, oldest first.
func (q Queries) AllTriggers() ([]trigger.Trigger, error) {
	return all[trigger.Trigger](q.triggers().Where("deleted_at = 0").Order("seq"))
}

// TriggersWithRoom lists the triggers that are on, have an event that waits for a slot, and may have a slot for it.
func (q Queries) TriggersWithRoom() ([]trigger.Trigger, error) {
	waitedFor := q.triggers().Where("deleted_at = 0 AND NOT paused AND id IN (SELECT trigger_id FROM events WHERE state = 'waiting' AND NOT by_hand)")
	return all[trigger.Trigger](q.db.Table("(?) AS triggers", waitedFor).Select("*").Where("job IS NOT NULL OR busy < at_once").Order("seq"))
}

// SaveTrigger adds or changes a trigger.
func (tx *Tx) SaveTrigger(t trigger.Trigger) error {
	tx.Touch(feed.Triggers, t.ID)
	return errors.Join(tx.db.Save(&t).Error, tx.coverSwitch(t.ID, !t.Paused && t.DeletedAt == 0))
}

// PurgeTriggers forgets the triggers that were deleted before a time, and the polls that nothing can use again.
func (tx *Tx) PurgeTriggers(before stamp.Time) error {
	if err := tx.db.Exec("DELETE FROM triggers WHERE deleted_at BETWEEN 1 AND ?", before).Error; err != nil {
		return err
	}
	return tx.db.Exec("DELETE FROM polls WHERE repo NOT IN (SELECT repo FROM projects UNION SELECT id FROM triggers)").Error
}

// PollKey names one list of one repository. A source that is not on GitHub has no host, and its trigger's id for a repository.
type PollKey struct {
	Host string
	Repo string
	Kind source.Kind
}

// Poll is what a source has saved about a list that triggers share.
type Poll struct {
	PollKey
	State     []byte
	CheckedAt stamp.Time
}

// Poll returns what is saved about a list, which is nothing before its first check.
func (q Queries) Poll(key PollKey) (Poll, error) {
	poll, _, err := first[Poll](q.db.Where("host = ? AND repo = ? AND kind = ?", key.Host, key.Repo, key.Kind))
	poll.PollKey = key
	return poll, err
}

// SavePoll stores a source's state. It belongs in the transaction that stores the events found with it.
func (tx *Tx) SavePoll(key PollKey, state []byte) error {
	return tx.db.Exec("INSERT OR REPLACE INTO polls VALUES (?, ?, ?, ?, ?)", key.Host, key.Repo, key.Kind, gorm.Expr("CAST(? AS BLOB)", string(state)), tx.Now).Error
}

// RebaselineTriggers makes every trigger on a project's repository take its baseline again.
func (tx *Tx) RebaselineTriggers(projectID string) error {
	tx.Touch(feed.Triggers, "")
	return tx.db.Exec("UPDATE triggers SET baseline_at = 0, epoch = epoch + 1 WHERE project_id = ? AND filter ->> 'kind' NOT IN ?", projectID, source.Local()).Error
}

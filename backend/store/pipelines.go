package store

import (
	"cmp"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

var pipelines = table{name: "pipelines", noun: "pipeline", command: "pipeline list"}

// Pipelines lists the built-in pipelines and then the user's, oldest first.
func (q Queries) Pipelines() ([]pipeline.Pipeline, error) {
	own, err := all[pipeline.Pipeline](q.db.Order("seq"))
	return append(pipeline.BuiltIn(), own...), err
}

// Pipeline finds a pipeline by id, by name however its arrows and spaces are typed, or by the start of either.
func (q Queries) Pipeline(ref string) (pipeline.Pipeline, error) {
	known, err := q.Pipelines()
	if err != nil {
		return pipeline.Pipeline{}, err
	}
	if i := slices.IndexFunc(known, func(p pipeline.Pipeline) bool { return p.ID == ref }); i >= 0 {
		return known[i], nil
	}
	if i := slices.IndexFunc(known, func(p pipeline.Pipeline) bool { return p.Name == ref }); i >= 0 {
		return known[i], nil
	}
	key := pipeline.Key(ref)
	for _, fits := range []func(text, ref string) bool{strings.EqualFold, strings.HasPrefix} {
		found := slices.DeleteFunc(slices.Clone(known), func(p pipeline.Pipeline) bool {
			return key == "" || (!fits(p.ID, key) && !fits(pipeline.Key(p.Name), key))
		})
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return pipeline.Pipeline{}, fault.New(fault.Invalid, "%q fits more than one pipeline. Use the id.", ref)
		}
	}
	return pipeline.Pipeline{}, pipelines.missing(ref)
}

// SavePipeline adds or changes one of the user's pipelines.
func (tx *Tx) SavePipeline(p pipeline.Pipeline) error {
	tx.Touch(feed.Pipelines, p.ID)
	return tx.db.Save(&p).Error
}

// DeletePipeline deletes a pipeline. Its runs have their own copies.
func (tx *Tx) DeletePipeline(p pipeline.Pipeline) error {
	tx.Touch(feed.Pipelines, p.ID)
	return tx.db.Delete(&p).Error
}

// Run returns the run of a session that is one. A leave that its trigger no longer gives is gone from it.
func (q Queries) Run(sessionID string) (run pipeline.Run, err error) {
	if err = q.db.Take(&run, "session_id = ?", sessionID).Error; err != nil || run.Leave == (pipeline.Leave{}) {
		return run, err
	}
	t, ok, err := first[trigger.Trigger](q.db.Select("runs").
		Where("id = (SELECT trigger_id FROM starts JOIN sessions s ON s.start_id = starts.id WHERE s.id = ?)", sessionID))
	if ok {
		run.Leave = run.Leave.Within(cmp.Or(t.Runs, &pipeline.Start{}).Leave)
	}
	return run, err
}

// SaveRun stores a run, and its progress in its session.
func (tx *Tx) SaveRun(run pipeline.Run) (session.Session, error) {
	if err := tx.db.Save(&run).Error; err != nil {
		return session.Session{}, err
	}
	return tx.EditSession(run.SessionID, func(s *session.Session) { s.Progress, s.ActiveAt = run.Progress(), tx.Now })
}

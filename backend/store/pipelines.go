package store

import (
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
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

// Run returns the run of a session that is one.
func (q Queries) Run(sessionID string) (run pipeline.Run, err error) {
	err = q.db.Take(&run, "session_id = ?", sessionID).Error
	return run, err
}

// SaveRun stores a run, and its progress in its session.
func (tx *Tx) SaveRun(run pipeline.Run) (session.Session, error) {
	if err := tx.db.Save(&run).Error; err != nil {
		return session.Session{}, err
	}
	return tx.EditSession(run.SessionID, func(s *session.Session) { s.Progress, s.ActiveAt = run.Progress(), tx.Now })
}

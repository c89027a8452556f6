package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/session"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/store"
)

// ListPipelines asks for the pipelines that one project can use, or for all.
type ListPipelines struct {
	Project string `json:"project,omitzero"`
}

// Pipelines lists pipelines, the built-in ones first.
func (e *Engine) Pipelines(_ context.Context, in ListPipelines) ([]pipeline.Pipeline, error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return nil, err
	}
	all, err := e.store.Pipelines()
	return slices.DeleteFunc(all, func(p pipeline.Pipeline) bool {
		return projectID != "" && p.ProjectID != "" && p.ProjectID != projectID
	}), err
}

// Pipeline returns one pipeline.
func (e *Engine) Pipeline(_ context.Context, in Ref) (pipeline.Pipeline, error) {
	return e.store.Pipeline(in.ID)
}

// SavePipeline is a new pipeline, or a change to the one named. Saving approves its commands, which the user has before them.
type SavePipeline struct {
	ID         string              `json:"id,omitzero"`
	Definition pipeline.Definition `json:"definition"`
}

// SavePipeline makes or changes a pipeline. Runs in progress keep the steps that they began with.
func (e *Engine) SavePipeline(_ context.Context, in SavePipeline) (pipeline.Pipeline, error) {
	for i, step := range in.Definition.Steps {
		if err := e.checkDefaults(session.Choices{Model: strings.TrimSpace(step.Model)}); err != nil {
			return pipeline.Pipeline{}, fault.Field(fmt.Sprintf("steps.%d.model", i), "Step %d: %s", i+1, err)
		}
	}
	return write(e, func(tx *store.Tx) (p pipeline.Pipeline, err error) {
		p = pipeline.Pipeline{ID: store.NewID(), CreatedAt: tx.Now}
		if in.ID != "" {
			if p, err = ownPipeline(tx.Queries, in.ID); err != nil {
				return p, err
			}
		}
		p.Definition, p.Unapproved = in.Definition, false
		return savePipeline(tx, p)
	})
}

func ownPipeline(q store.Queries, ref string) (pipeline.Pipeline, error) {
	p, err := q.Pipeline(ref)
	if p.BuiltIn {
		err = fault.New(fault.Conflict, "%s is built in, and cannot be changed. Duplicate it and change the copy.", p.Name)
	}
	return p, err
}

func savePipeline(tx *store.Tx, p pipeline.Pipeline) (_ pipeline.Pipeline, err error) {
	if p.Definition, err = p.Clean(); err != nil {
		return p, err
	}
	if p.ProjectID != "" {
		owner, err := tx.Project(p.ProjectID)
		if err != nil {
			return p, err
		}
		p.ProjectID = owner.ID
	}
	others, err := tx.Pipelines()
	if err != nil {
		return p, err
	}
	if nameTaken(others, p) {
		return p, fault.Field("name", "There is already a pipeline %q. Pick another name.", p.Name)
	}
	if err := tx.SavePipeline(p); err != nil {
		return p, err
	}
	return p, dispatch.PauseUnfit(tx)
}

func nameTaken(all []pipeline.Pipeline, p pipeline.Pipeline) bool {
	return slices.ContainsFunc(all, func(o pipeline.Pipeline) bool { return o.ID != p.ID && pipeline.Key(o.Name) == pipeline.Key(p.Name) })
}

// DuplicatePipeline makes a copy of any pipeline, under a free name.
func (e *Engine) DuplicatePipeline(_ context.Context, in Ref) (pipeline.Pipeline, error) {
	return write(e, func(tx *store.Tx) (pipeline.Pipeline, error) {
		p, err := tx.Pipeline(in.ID)
		if err != nil {
			return p, err
		}
		others, err := tx.Pipelines()
		if err != nil {
			return p, err
		}
		name := fmt.Sprintf("%.80s copy", p.Name)
		p.ID, p.Name, p.BuiltIn, p.CreatedAt = store.NewID(), name, false, tx.Now
		for n := 2; nameTaken(others, p); n++ {
			p.Name = fmt.Sprint(name, " ", n)
		}
		return savePipeline(tx, p)
	})
}

// DeletePipeline deletes a pipeline, and pauses the triggers that start it.
func (e *Engine) DeletePipeline(_ context.Context, in Ref) (pipeline.Pipeline, error) {
	return write(e, func(tx *store.Tx) (pipeline.Pipeline, error) {
		p, err := ownPipeline(tx.Queries, in.ID)
		if err == nil {
			err = tx.DeletePipeline(p)
		}
		if err != nil {
			return p, err
		}
		return p, dispatch.PauseUnfit(tx)
	})
}

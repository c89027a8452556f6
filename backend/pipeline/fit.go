package pipeline

import (
	"switchboard/backend/fault"
	"switchboard/backend/project"
)

// Fits says why a pipeline cannot run in a project, if it cannot.
func (p Pipeline) Fits(in project.Project) error {
	switch {
	case p.ProjectID != "" && p.ProjectID != in.ID:
		return fault.Field("pipeline", "The pipeline %s belongs to another project. Duplicate it, or make it one for all projects.", p.Name)
	case p.Unapproved:
		return fault.Field("pipeline", "The pipeline %s was imported with commands that you have not approved. Read them in Pipelines, or with `switchboard pipeline approve`.", p.Name)
	case p.Has(Push) && in.Repo == "":
		return fault.Field("pipeline", "The pipeline %s ends in a pull request, and %s has no repository on GitHub. Add the remote, or use a pipeline without Push.", p.Name, in.Name)
	}
	return nil
}

// Start is a trigger's or a person's choice to start a pipeline in place of a plain session.
type Start struct {
	// Pipeline is an id. A name may be given for it.
	Pipeline string `json:"pipeline"`
	Leave
}

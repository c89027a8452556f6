package engine

import (
	"context"
	"slices"

	"switchboard/backend/approval"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/store"
)

// checkoutOf returns the project and the folder whose content is meant.
func (e *Engine) checkoutOf(in ReviewContent) (project.Project, string, error) {
	if in.Session == "" {
		p, err := e.store.Project(in.Project)
		return p, p.Path, err
	}
	s, w, err := e.onDisk(in.Session)
	if err != nil {
		return project.Project{}, "", err
	}
	p, err := e.store.Project(s.ProjectID)
	return p, w.Path, err
}

// ReviewContent shows what a repository would run, as it is now.
func (e *Engine) ReviewContent(ctx context.Context, in ReviewContent) ([]Reviewed, error) {
	p, dir, err := e.checkoutOf(in)
	if err != nil {
		return nil, err
	}
	content, err := approval.Scan(ctx, dir, p.Path)
	if err != nil {
		return nil, err
	}
	groups := []Reviewed{{Group: content.Agent}, {Group: content.Hooks}}
	for i, g := range groups {
		if groups[i].Approved, err = e.store.Approved(p.ID, string(g.Name), g.Digest); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

// Approve allows the content that the user was shown. It counts from each session's next launch.
func (e *Engine) Approve(ctx context.Context, in Approve) (None, error) {
	p, _, err := e.checkoutOf(in.ReviewContent)
	if err != nil {
		return None{}, err
	}
	groups, err := e.ReviewContent(ctx, in.ReviewContent)
	if err != nil {
		return None{}, err
	}
	if !slices.ContainsFunc(groups, func(g Reviewed) bool { return g.Name == in.Group && g.Digest == in.Digest && !g.Empty() }) {
		return None{}, fault.New(fault.Conflict, "The repository does not hold the content that was shown. It may have changed: review it again.")
	}
	return None{}, e.store.Write(func(tx *store.Tx) error { return tx.Approve(p.ID, string(in.Group), in.Digest) })
}

// Revoke withdraws a project's approvals of one group.
func (e *Engine) Revoke(_ context.Context, in Revoke) (None, error) {
	p, err := e.store.Project(in.Project)
	if err != nil {
		return None{}, err
	}
	if !slices.Contains(in.Group.Values(), in.Group) {
		return None{}, fault.Field("group", "There is no group %q. Use agent or hooks.", in.Group)
	}
	return None{}, e.store.Write(func(tx *store.Tx) error { return tx.Revoke(p.ID, string(in.Group)) })
}

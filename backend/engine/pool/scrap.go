package pool

import (
	"context"
	"errors"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/git"
	"switchboard/backend/proc"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/store"
	"switchboard/backend/worktree"
)

// erase ends what still runs in a scrap, as after a crash, and deletes it.
func (p *Pool) erase(ctx context.Context, scrap resident.Scrap) error {
	of, err := p.Store.Project(scrap.ProjectID)
	if err != nil {
		return err
	}
	if err := proc.EndSurvivors(ctx, proc.Identity{}, marker(scrap.Tree)); err != nil {
		return err
	}
	// Without the project's folder there is only the worktree's own to delete.
	repo, _ := git.Open(ctx, of.Path)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return worktree.Discard(ctx, repo, scrap.Tree, scrap.Path)
}

func (p *Pool) discard(ctx context.Context, scrap resident.Scrap) error {
	if err := p.erase(ctx, scrap); err != nil {
		return err
	}
	return p.Store.Write(func(tx *store.Tx) error { return tx.RemoveScrap(scrap) })
}

// Sweep ends the jobs of a project that is no longer onboarded, and returns once its scraps are gone.
func (p *Pool) Sweep(ctx context.Context, projectID string) error {
	p.halt(func(j *job) bool { return j.projectID == projectID })
	p.mu.Lock()
	delete(p.setbacks, projectID)
	p.mu.Unlock()
	scraps, err := p.Store.Scraps()
	for _, scrap := range scraps {
		if scrap.ProjectID == projectID {
			err = errors.Join(err, p.discard(ctx, scrap))
		}
	}
	return err
}

// Lend gives use a warm worktree, which is scrap from then on: nothing that use leaves behind can reach a
// session. It waits for a resident that is on its way. number is zero for any.
func (p *Pool) Lend(ctx context.Context, of project.Project, number int, use func(ctx context.Context, r resident.Resident, marker string) error) error {
	changes := p.Store.Feed.Subscribe(feed.Residents, feed.Projects, feed.Settings)
	defer changes.Close()
	for {
		if _, err := changes.Next(ctx); err != nil {
			return err
		}
		switch result, err := p.tryLend(ctx, of.ID, number, use); {
		case err != nil:
			return err
		case result != nil:
			return <-result
		}
	}
}

// tryLend returns nothing if it is worth waiting.
func (p *Pool) tryLend(ctx context.Context, projectID string, number int, use func(context.Context, resident.Resident, string) error) (<-chan error, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	of, err := p.Store.Project(projectID)
	if err != nil {
		return nil, err
	}
	s, onboarded, err := p.survey(of)
	if err != nil {
		return nil, err
	}
	if !onboarded {
		return nil, fault.New(fault.NotFound, "%s has been offboarded. Onboard it again first.", of.Repo)
	}
	chosen := slices.DeleteFunc(s.Standings(), func(r resident.Resident) bool { return number != 0 && r.Number != number })
	moving := func(r resident.Resident) bool { return r.State == resident.Warm && r.SHA != s.SHA && s.Problem == "" }
	state, reason := s.State()
	i := slices.IndexFunc(chosen, func(r resident.Resident) bool { return r.State == resident.Warm && !moving(r) })
	switch {
	case state == resident.RepoFailed || state == resident.RepoDegraded:
	case i >= 0:
		return p.lend(ctx, chosen[i], use)
	case slices.ContainsFunc(chosen, moving) || s.Busy() && s.Problem == "" && slices.ContainsFunc(chosen, resident.Unwarmed):
		p.nudge()
		return nil, nil
	case len(chosen) == 1 && !resident.Unwarmed(chosen[0]):
		reason = chosen[0].Reason
	}
	return nil, fault.New(fault.Conflict, "%s has no warm resident to run that in. %s", of.Repo, reason)
}

// lend needs mu. It returns nothing if a session was quicker.
func (p *Pool) lend(ctx context.Context, r resident.Resident, use func(context.Context, resident.Resident, string) error) (result chan error, err error) {
	var taken bool
	err = p.Store.Write(func(tx *store.Tx) error {
		return tx.EditResident(r, func(r *resident.Resident) error {
			taken = true
			return tx.Evict(r, "A command ran in its worktree, so it warms the next.")
		})
	})
	if err != nil || !taken {
		return nil, err
	}
	result = make(chan error, 1)
	p.start(ctx, r.Tree, &job{projectID: r.ProjectID, tree: r.Tree}, func(ctx context.Context) error {
		result <- use(ctx, r, marker(r.Tree))
		return nil
	})
	return result, nil
}

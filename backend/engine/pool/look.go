package pool

import (
	"context"
	"net/url"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/resident"
	"switchboard/backend/source"
	"switchboard/backend/store"
)

// Repos implements watch.Refs.
func (p *Pool) Repos() ([]source.Repo, error) { return p.Store.FollowedRepos() }

// Look implements watch.Refs, with one conditional request for the branch.
func (p *Pool) Look(ctx context.Context, repo source.Repo) (found source.Found, err error) {
	of, ok, err := p.Store.ProjectWith(repo)
	if !ok {
		return found, err
	}
	was, onboarded, err := p.Survey(of)
	if err != nil || !onboarded {
		return found, err
	}
	var branch struct {
		Name   string
		Commit struct{ SHA string }
	}
	answer, failure := p.GitHub.Client(repo.Host).Get(ctx, github.RepoPath(repo.Name)+"/branches/"+url.PathEscape(was.Ref), was.ETag, &branch)
	tip := branch.Commit.SHA
	switch {
	// GitHub answers for a renamed branch with its successor, which git cannot fetch by the old name.
	case fault.Is(failure, fault.NotFound) || failure == nil && !answer.NotModified && branch.Name != was.Ref:
		tip = resident.Gone
	case failure != nil || answer.NotModified:
		return found, failure
	}
	if tip != was.Tip || answer.ETag != was.ETag {
		err = p.Store.Jot(func(tx *store.Tx) error {
			return tx.EditRegistration(of.ID, func(r *resident.Registration) {
				if r.Ref == was.Ref {
					r.Tip, r.ETag = tip, answer.ETag
				}
				// A session's fetch was first. Noting that lets a branch that is then reset to its last commit be followed.
				if r.Tip == r.SHA && r.Problem == "" {
					r.Seen = r.Tip
				}
			})
		})
	}
	if found.Changed = was.Tip != "" && tip != was.Tip; err != nil {
		return found, err
	}
	// A 404 is counted, so it is returned for the poller to slow down.
	return found, failure
}

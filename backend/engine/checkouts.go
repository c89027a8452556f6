package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/project"
	"switchboard/backend/store"
)

// readCheckout fills in what git knows of a project: its top folder, its repository and its default branch.
func readCheckout(ctx context.Context, p *project.Project) error {
	repo, err := git.Open(ctx, p.Path)
	if err != nil {
		return err
	}
	configured, err := repo.Remotes(ctx)
	if err != nil {
		return err
	}
	remotes := make([]github.Remote, len(configured))
	for i, r := range configured {
		remotes[i] = github.Remote{Name: r.Name, URL: r.URL, Resolved: r.Resolved}
	}
	picked, problem := github.PickRemote(remotes)
	if p.Problem = ""; problem != nil {
		p.Problem = problem.Error()
		if len(remotes) > 0 {
			picked.Name = remotes[max(0, slices.IndexFunc(remotes, func(r github.Remote) bool { return r.Name == "origin" }))].Name
		}
	}
	p.Path, p.Host, p.Repo, p.Remote = repo.Dir, picked.Host, picked.Repo, picked.Name
	if p.DefaultBranch = ""; p.Remote != "" {
		p.DefaultBranch, err = repo.DefaultBranch(ctx, p.Remote)
	}
	if p.DefaultBranch == "" && err == nil {
		p.DefaultBranch, err = repo.Branch(ctx)
	}
	return err
}

// refreshProject returns a project as its checkout is now, so that adding or changing a remote needs no
// further step. Triggers that now watch another repository take their baseline again.
func (e *Engine) refreshProject(ctx context.Context, ref string) (project.Project, error) {
	was, err := e.store.Project(ref)
	if err != nil {
		return was, err
	}
	if was.CloneFrom != "" {
		if _, err := e.keeper.Open(ctx, &was); err != nil {
			return was, err
		}
	}
	now := was
	if err := readCheckout(ctx, &now); err != nil {
		return was, was.Missing(err)
	}
	if now.DefaultBranch = e.defaultBranch(ctx, now, was); now == was {
		return was, nil
	}
	return write(e, func(tx *store.Tx) (project.Project, error) {
		p, err := tx.Project(was.ID)
		if err != nil {
			return p, err
		}
		if p.Source() != now.Source() {
			if err := tx.RebaselineTriggers(p.ID); err != nil {
				return p, err
			}
		}
		p.Host, p.Repo, p.Remote, p.Problem, p.DefaultBranch = now.Host, now.Repo, now.Remote, now.Problem, now.DefaultBranch
		return p, errors.Join(tx.SaveProject(p), dispatch.PauseUnfit(tx))
	})
}

// defaultBranch settles a difference between what the checkout says now and what is stored. Either can be out
// of date, so GitHub decides if it answers.
func (e *Engine) defaultBranch(ctx context.Context, now, was project.Project) string {
	if now.DefaultBranch == was.DefaultBranch || now.Repo == "" || now.Source() != was.Source() {
		return now.DefaultBranch
	}
	ctx, cancel := context.WithTimeout(github.Urgent(ctx), 3*time.Second)
	defer cancel()
	repository, _ := e.github.Client(now.Host).Repository(ctx, now.Repo)
	return cmp.Or(repository.DefaultBranch, was.DefaultBranch)
}

// gitHubProject is refreshProject for what needs a repository on GitHub.
func (e *Engine) gitHubProject(ctx context.Context, ref string) (project.Project, error) {
	p, err := e.refreshProject(ctx, ref)
	if err == nil && p.Repo == "" {
		err = fault.New(fault.NeedsUser, "%s", p.Problem)
	}
	return p, err
}

// RepoFacts asks GitHub what the trigger editor shows.
func (e *Engine) RepoFacts(ctx context.Context, in Ref) (facts RepoFacts, err error) {
	p, err := e.gitHubProject(ctx, in.ID)
	if err != nil {
		return facts, err
	}
	ctx, client := github.Urgent(ctx), e.github.Client(p.Host)
	if facts.Login, err = client.Viewer(ctx); err != nil {
		return facts, err
	}
	repository, err := client.Repository(ctx, p.Repo)
	if err != nil {
		return facts, err
	}
	facts.DefaultBranch = repository.DefaultBranch
	if err := e.store.Write(func(tx *store.Tx) error { return tx.SetDefaultBranch(p.Host, p.Repo, facts.DefaultBranch) }); err != nil {
		return facts, err
	}
	workflows, err := client.Workflows(ctx, p.Repo)
	if err != nil {
		return facts, err
	}
	for _, w := range workflows {
		if !slices.Contains(facts.Workflows, w.Name) {
			facts.Workflows = append(facts.Workflows, w.Name)
		}
	}
	facts.Collaborators, _, err = client.CollaboratorCount(ctx, p.Repo)
	return facts, err
}

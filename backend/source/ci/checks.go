package ci

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"switchboard/backend/github"
	"switchboard/backend/source"
)

// Checks follows the workflow runs on the head of one pull request.
type Checks struct {
	Client *github.Client
	Repo   string
	// Trusted reports whether a login is a collaborator's.
	Trusted func(ctx context.Context, login string) (bool, error)

	runs   github.Kept[headRuns]
	failed []run
}

type headRuns struct {
	Runs []headRun `json:"workflow_runs"`
}

type headRun struct {
	run
	// Pulls are the open pull requests from its branch. Any of them may have set it off.
	Pulls []github.PullRequest `json:"pull_requests"`
}

// Look reports whether the latest run of any workflow has failed on the head. The list that it reads can be
// stale, which makes a failure late and loses none, since every look judges the whole list.
func (c *Checks) Look(ctx context.Context, pull github.PullStatus) (bool, error) {
	address := github.RepoPath(c.Repo) + "/actions/runs?per_page=100&head_sha=" + url.QueryEscape(pull.Head.Commit)
	if err := c.runs.Refresh(ctx, c.Client, address); err != nil {
		return false, err
	}
	runs := c.runs.Value.Runs
	slices.SortFunc(runs, func(a, b headRun) int { return cmp.Compare(b.ID, a.ID) })
	type check struct {
		workflow int64
		event    string
	}
	judged := map[check]bool{}
	c.failed = nil
	for _, run := range runs {
		this := check{run.WorkflowID, run.Event}
		if judged[this] {
			continue
		}
		own, err := c.owns(ctx, pull, run)
		if err != nil {
			return false, err
		}
		if judged[this] = own; own && run.finished() && failed(run.Conclusion, false) {
			c.failed = append(c.failed, run.run)
		}
	}
	return len(c.failed) > 0, nil
}

// owns reports whether a run is the pull request's own, with a log that no stranger could shape.
func (c *Checks) owns(ctx context.Context, pull github.PullStatus, r headRun) (bool, error) {
	if r.Commit != pull.Head.Commit || r.Branch != pull.Head.Branch || r.HeadRepo.ID != pull.Head.Repo.ID {
		return false, nil
	}
	// If the head is in a fork, that fork is the user's own.
	r.Repo = repoID{pull.Head.Repo.ID}
	if r.distrust() != "" {
		return false, nil
	}
	if r.Event != "pull_request" {
		return true, nil
	}
	// Anyone can open a second pull request from the same branch, and its title can reach a log.
	if slices.ContainsFunc(r.Pulls, func(other github.PullRequest) bool { return other.Number != pull.Number }) {
		return false, nil
	}
	return c.Trusted(ctx, r.Actor.Login)
}

// Context returns the end of the logs of what the last look found failed. The limits are for all of them together.
func (c *Checks) Context(ctx context.Context) (source.Context, error) {
	var jobs []job
	repo := github.RepoPath(c.Repo)
	for _, run := range c.failed[:min(len(c.failed), maxNamed)] {
		more, err := failedJobs(ctx, c.Client, repo, detail{Run: run.ID, Attempt: max(run.Attempt, 1)})
		if err != nil {
			return source.Context{}, err
		}
		for _, job := range more {
			job.Name = run.file() + " / " + job.Name
			jobs = append(jobs, job)
		}
	}
	return logsOf(ctx, c.Client, repo, jobs)
}

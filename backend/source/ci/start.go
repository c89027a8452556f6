package ci

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/sync/errgroup"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	maxLines = 300
	maxBytes = 64_000
	// maxLogs keeps each job's share long enough to read when a whole matrix fails.
	maxLogs = 4
	// maxNamed bounds the list of failed jobs whose logs are left out.
	maxNamed = 10
)

func detailOf(about source.About) (d detail, err error) {
	if err := json.Unmarshal(about.Event.Detail, &d); err != nil {
		return d, fmt.Errorf("reading the stored run: %w", err)
	}
	return d, nil
}

// Recheck gives a reason when the workflow's latest verdict on the branch is a pass. The list that it
// reads can be stale, which errs on the side of starting.
func (s *Source) Recheck(ctx context.Context, about source.About) (string, error) {
	d, err := detailOf(about)
	if err != nil {
		return "", err
	}
	var page runPage
	// A 404 is also how a loss of access looks, so it proves nothing about the workflow.
	if _, err := s.hub.Client(about.Repo.Host).Get(ctx, workflowRuns(about, d), "", &page); err != nil && !github.Gone(err) {
		return "", err
	}
	return passedIn(page.Runs, about.Event, d), nil
}

// passedIn says how a failure has passed, if the latest verdict among the runs of its workflow and branch is a pass.
func passedIn(runs []run, failure source.Event, d detail) string {
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(b.ID, a.ID) })
	for _, run := range runs {
		switch {
		case !run.finished() || run.WorkflowID != d.Workflow || run.Branch != failure.Base:
		case run.ID == d.Run && run.Conclusion == success && run.Attempt > d.Attempt:
			return "the re-run passed"
		case run.ID <= d.Run || run.distrust() != "":
		case run.Conclusion == success:
			return fmt.Sprintf("%s has since passed on %s", failure.Fields["workflow"], failure.Fields["branch"])
		case failed(run.Conclusion, false):
			return ""
		}
	}
	return ""
}

type jobPage struct {
	Jobs []job `json:"jobs"`
}

type job struct {
	ID          int64     `json:"id"`
	Name        string    `json:"name"`
	Conclusion  string    `json:"conclusion"`
	Attempt     int       `json:"run_attempt"`
	CompletedAt time.Time `json:"completed_at"`
	Steps       []struct {
		Name       string `json:"name"`
		Conclusion string `json:"conclusion"`
	} `json:"steps"`
}

// Context returns the triage and the end of the failed jobs' logs. The limits are for all of them together.
func (s *Source) Context(ctx context.Context, about source.About) (source.Context, error) {
	d, err := detailOf(about)
	if err != nil {
		return source.Context{}, err
	}
	client, repo := s.hub.Client(about.Repo.Host), github.RepoPath(about.Repo.Name)
	aside, giveUp := context.WithCancel(ctx)
	defer giveUp()
	around := make(chan triage, 1)
	go func() { around <- readTriage(aside, client, about, d) }()
	jobs, err := failedJobs(ctx, client, repo, d)
	if err != nil {
		return source.Context{}, err
	}
	found, err := logsOf(ctx, client, repo, jobs)
	if err != nil {
		return source.Context{}, err
	}
	defer time.AfterFunc(s.grace, giveUp).Stop()
	found.Text = (<-around).text(jobs) + found.Text
	return found, nil
}

func logsOf(ctx context.Context, client *github.Client, repo string, jobs []job) (source.Context, error) {
	if len(jobs) == 0 {
		return source.Context{
			Summary: "a note that the run has no log",
			Text:    "[There is no log: GitHub lists no failed job for this run. Its workflow file may be invalid, or the run was deleted.]",
		}, nil
	}
	logs := make([]*excerpt, min(len(jobs), maxLogs))
	group, groupCtx := errgroup.WithContext(ctx)
	for i := range logs {
		group.Go(func() (err error) {
			logs[i], err = readLog(groupCtx, client, fmt.Sprintf("%s/actions/jobs/%d/logs", repo, jobs[i].ID))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return source.Context{}, err
	}
	return compose(jobs, logs), nil
}

// failedJobs falls back on the cancelled ones, which beside a failure are only its casualties.
func failedJobs(ctx context.Context, client *github.Client, repo string, d detail) ([]job, error) {
	var failures, stopped []job
	address := fmt.Sprintf("%s/actions/runs/%d/attempts/%d/jobs?per_page=100", repo, d.Run, d.Attempt)
	err := github.Walk(ctx, client, address, func(page jobPage) bool {
		for _, job := range page.Jobs {
			if failed(job.Conclusion, false) {
				failures = append(failures, job)
			} else if job.Conclusion == cancelled {
				stopped = append(stopped, job)
			}
		}
		return true
	})
	if err != nil && !github.Gone(err) {
		return nil, err
	}
	if len(failures) == 0 {
		return stopped, nil
	}
	return failures, nil
}

// readLog returns nil if there is no log. It asks twice, because a log can trail the end of its job.
func readLog(ctx context.Context, client *github.Client, address string) (*excerpt, error) {
	for range 2 {
		var log trimmer
		if err := client.Download(ctx, address, &log); err == nil {
			return log.finish(), nil
		} else if !github.Gone(err) {
			return nil, err
		}
	}
	return nil, nil
}

// compose lays out the logs of the first jobs, and names the other jobs.
func compose(jobs []job, logs []*excerpt) source.Context {
	// Room for one job's heading and notes, each of them bounded.
	const overhead = 2500
	var others string
	if rest := jobs[len(logs):]; len(rest) > 0 {
		var names []string
		for _, job := range rest[:min(len(rest), maxNamed)] {
			name, _ := repolist.Cut(repolist.Line(job.Name), 80)
			names = append(names, name)
		}
		others = fmt.Sprintf("[Cut: the logs of %s are left out, including %s.]\n", english.Plural(len(rest), "more failed job", ""), strings.Join(names, "; "))
	}
	present := slices.DeleteFunc(slices.Clone(logs), func(log *excerpt) bool { return log == nil })
	// Short logs go first, so that what they do not need passes to the long ones.
	slices.SortStableFunc(present, func(a, b *excerpt) int { return a.size - b.size })
	lines, bytes, cut := maxLines, maxBytes-len(others)-overhead*len(logs), others != ""
	for i, log := range present {
		log.shrink(lines/(len(present)-i), bytes/(len(present)-i))
		lines, bytes = lines-len(log.lines), bytes-log.size
		cut = cut || log.before+log.after > 0
	}

	var text strings.Builder
	for i, log := range logs {
		fmt.Fprintf(&text, "%s\n%s\n", jobs[i].heading(), log.text())
	}
	summary := "the failed job’s log"
	if len(jobs) > 1 {
		summary = "the failed jobs’ logs"
	}
	if len(present) == 0 {
		summary = "a note that the run has no log"
	} else if cut {
		summary = fmt.Sprintf("the last %s of %s", english.Plural(maxLines-lines, "line", ""), summary)
	}
	return source.Context{Summary: summary, Text: strings.TrimRight(text.String()+others, "\n")}
}

func (j job) heading() string {
	heading := "Job: " + repolist.Line(j.Name)
	for _, step := range j.Steps {
		if failed(step.Conclusion, true) {
			return heading + "\nStep: " + repolist.Line(step.Name)
		}
	}
	if failed(j.Conclusion, false) {
		return heading + "\nInfrastructure failure: no step failed. The runner or GitHub is the likely cause, not the code."
	}
	return heading
}

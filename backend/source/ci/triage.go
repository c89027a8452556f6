package ci

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	// triageGrace is how long a start waits for the triage once it has the logs. The triage is two round trips
	// deep and the logs are three, so it is seldom needed.
	triageGrace = 250 * time.Millisecond
	maxCommits  = 20
	// maxReruns is how many runs that passed on a re-run are asked for their jobs.
	maxReruns = 3
)

// triage is what surrounds a failure. A part that could not be read stays empty, and is left out.
type triage struct {
	commit string
	// earlier are the workflow's runs on the branch before the failure, newest first.
	earlier []run
	commits []commit
	reruns  []rerun
}

type commit struct {
	SHA    string `json:"sha"`
	Commit struct {
		Message string
		Author  struct{ Name string }
	} `json:"commit"`
	Parents []struct{ SHA string } `json:"parents"`
}

// rerun is a run that passed on a later attempt, with the jobs of all its attempts.
type rerun struct {
	run  run
	jobs jobPage
}

func workflowRuns(about source.About, d detail) string {
	return fmt.Sprintf("%s/actions/workflows/%d/runs?per_page=30&exclude_pull_requests=true&branch=%s",
		github.RepoPath(about.Repo.Name), d.Workflow, url.QueryEscape(about.Event.Base))
}

func everyAttempt(repo string, id int64) string {
	return fmt.Sprintf("%s/actions/runs/%d/jobs?filter=all&per_page=100", github.RepoPath(repo), id)
}

func readTriage(ctx context.Context, client *github.Client, about source.About, d detail) triage {
	t := triage{commit: about.Event.Fields["commit"]}
	var reads sync.WaitGroup
	reads.Go(func() {
		address := fmt.Sprintf("%s/commits?per_page=%d&sha=%s", github.RepoPath(about.Repo.Name), 2*maxCommits, url.QueryEscape(t.commit))
		_ = client.GetAside(ctx, address, &t.commits)
	})
	var page runPage
	_ = client.GetAside(ctx, workflowRuns(about, d), &page)
	t.earlier = slices.DeleteFunc(page.Runs, func(r run) bool { return r.ID >= d.Run || r.distrust() != "" })
	slices.SortFunc(t.earlier, func(a, b run) int { return cmp.Compare(b.ID, a.ID) })
	for _, r := range t.earlier {
		if r.Attempt > 1 && r.Conclusion == success && len(t.reruns) < maxReruns {
			t.reruns = append(t.reruns, rerun{run: r})
		}
	}
	for i, r := range t.reruns {
		reads.Go(func() { _ = client.GetAside(ctx, everyAttempt(about.Repo.Name, r.run.ID), &t.reruns[i].jobs) })
	}
	reads.Wait()
	return t
}

// text is empty if nothing is known.
func (t triage) text(failures []job) string {
	if len(t.earlier) == 0 {
		return ""
	}
	var lines []string
	if at := slices.IndexFunc(t.earlier, func(r run) bool { return r.Conclusion == success }); at < 0 {
		lines = []string{fmt.Sprintf("Last green commit: none in the %s before this one.", english.Plural(len(t.earlier), "run", ""))}
	} else {
		green := t.earlier[at]
		lines = append([]string{fmt.Sprintf("Last green commit: %s (CI #%d, %s)", repolist.Line(green.Commit), green.Number, green.UpdatedAt.Format(time.DateOnly))}, t.since(green.Commit)...)
	}
	return strings.Join(append(lines, t.flakiness(failures[:min(len(failures), maxLogs)])...), "\n") + "\n\n"
}

// since lists the commits that the failure has and the green one lacks.
func (t triage) since(green string) []string {
	if green == t.commit {
		return []string{"Commits since: none. The same commit has passed before."}
	}
	// The list goes by date, so a merged branch's commits can come after the green one. Parents follow their children.
	old := map[string]bool{green: true}
	var lines []string
	reached := false
	for _, c := range t.commits {
		if old[c.SHA] {
			reached = true
			for _, parent := range c.Parents {
				old[parent.SHA] = true
			}
			continue
		}
		subject, _, _ := strings.Cut(c.Commit.Message, "\n")
		subject, _ = repolist.Cut(repolist.Line(subject), 100)
		author, _ := repolist.Cut(repolist.Line(c.Commit.Author.Name), 40)
		lines = append(lines, fmt.Sprintf("  %.7s %q by %q", c.SHA, subject, author))
	}
	if len(lines) == 0 {
		return nil
	}
	heading := "Commits since, newest first:"
	if !reached {
		heading = "The newest commits, which do not reach back to the green one:"
	}
	if len(lines) > maxCommits {
		lines = append(lines[:maxCommits], "  [Cut: earlier commits left out.]")
	}
	return append([]string{heading}, lines...)
}

func (t triage) flakiness(failures []job) (lines []string) {
	for _, failure := range failures {
		at := slices.IndexFunc(t.reruns, func(r rerun) bool {
			return slices.ContainsFunc(r.jobs.Jobs, func(j job) bool { return j.Name == failure.Name && failed(j.Conclusion, false) })
		})
		if at >= 0 {
			lines = append(lines, fmt.Sprintf("Re-runs: the job %q failed in CI #%d and then passed on a re-run, so it may be flaky.", repolist.Line(failure.Name), t.reruns[at].run.Number))
		}
	}
	unsure := len(t.reruns) == maxReruns || slices.ContainsFunc(t.reruns, func(r rerun) bool { return len(r.jobs.Jobs) == 0 })
	if len(lines) > 0 || unsure || len(failures) == 0 {
		return lines
	}
	return []string{fmt.Sprintf("Re-runs: what failed here has not passed on a re-run in the %s before this one.", english.Plural(len(t.earlier), "run", ""))}
}

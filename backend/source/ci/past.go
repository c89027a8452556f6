package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	allRuns = "/actions/runs?per_page=100&exclude_pull_requests=true"
	// filteredCap is the most runs that GitHub gives of a filtered list.
	filteredCap = 1000
	// numberedAmong is how many of the newest runs are searched for a run's number.
	numberedAmong = 300
)

func chronicle(address string, most int) github.Chronicle[runPage, run] {
	return github.Chronicle[runPage, run]{
		Address: address, Most: most,
		Entries: func(page runPage) []run { return page.Runs },
		Stamp:   func(r run) (int64, time.Time) { return r.ID, r.CreatedAt },
	}
}

func reopen(ctx context.Context, back source.Retrospect) (*reading, error) {
	opened, err := repolist.Reopen(ctx, back)
	r := &reading{Reading: opened, state: &state{Position: repolist.Position{Repo: opened.Repository()}, Names: map[int64]string{}}}
	filter := back.Watch().Filter.CI
	if err == nil && filter.Mine {
		r.me, err = r.Client.Viewer(ctx)
	}
	if err != nil || len(filter.Workflows) == 0 {
		return r, err
	}
	workflows, err := github.LookUp(ctx, back.Visit, "workflows", func(ctx context.Context) ([]github.Workflow, error) {
		return r.Client.Workflows(ctx, r.state.Repo.Name)
	})
	for _, workflow := range workflows {
		r.state.Names[workflow.ID] = workflow.Name
		r.called = append(r.called, workflow.Name, workflow.File())
	}
	return r, err
}

// Past implements source.Historian.
func (s *Source) Past(ctx context.Context, back source.Retrospect) (source.Past, error) {
	r, err := reopen(ctx, back)
	if err != nil {
		return source.Past{}, err
	}
	runs, past, err := r.history(ctx, back)
	if err != nil {
		return past, err
	}
	// ends holds the end of every attempt, by workflow.
	ends, unread := map[int64][]run{}, 0
	for _, latest := range runs {
		if latest.UpdatedAt.Before(past.From) || latest.Branch != r.branch(back.Watch()) {
			continue
		}
		var attempts []run
		if r.picks(back.Watch(), latest) && back.Wants(fmt.Sprintf("%s/workflows/%d/commits", r.Identity(), latest.WorkflowID)) {
			if attempts, err = r.earlierAttempts(ctx, back.Visit, latest); errors.Is(err, github.ErrAllowance) {
				unread++
			} else if err != nil {
				return past, err
			}
		}
		for _, attempt := range append(attempts, latest) {
			if attempt.finished() && !attempt.UpdatedAt.Before(past.From) {
				ends[attempt.WorkflowID] = append(ends[attempt.WorkflowID], attempt)
				r.failed = append(r.failed, attempt)
			}
		}
	}
	if unread > 0 {
		past.Notes = append(past.Notes, fmt.Sprintf("To save requests, only the last attempt counts for %s.", english.Plural(unread, "older re-run", "")))
	}
	branch := r.branch(back.Watch())
	if !slices.ContainsFunc(runs, func(each run) bool { return each.Branch == branch && !each.UpdatedAt.Before(past.From) }) {
		past.Notes = append(past.Notes, fmt.Sprintf("%s had no run on a branch named %s in that time.", r.state.Repo.Name, branch))
	}
	for _, name := range back.Watch().Filter.CI.Workflows {
		if !slices.ContainsFunc(r.called, func(known string) bool { return strings.EqualFold(known, name) }) {
			past.Notes = append(past.Notes, fmt.Sprintf("%s has no workflow named %s.", r.state.Repo.Name, name))
		}
	}
	past.Events = r.events()[back.Watch().TriggerID]
	past.Lapsed, past.Passed = passedBy(ends, false), passedBy(ends, true)
	return past, nil
}

// history reads the list of all runs, which has no cap and serves any filter. Where that is too long, the
// branch's own list goes on from its end.
func (r *reading) history(ctx context.Context, back source.Retrospect) ([]run, source.Past, error) {
	past := source.Past{From: back.Watch().Baseline}
	runs, short, err := chronicle(r.Path(allRuns), repolist.MostOfHistory).Since(ctx, back.Visit, past.From)
	if err != nil || !short {
		return runs, past, err
	}
	last := runs[len(runs)-1]
	query := url.Values{"branch": {r.branch(back.Watch())}, "created": {"<=" + last.CreatedAt.UTC().Format(time.RFC3339)}}
	older, _, err := chronicle(r.Path(allRuns)+"&"+query.Encode(), filteredCap).Since(ctx, back.Visit, past.From)
	if len(older) >= filteredCap && back.Visit.Reached.After(past.From) {
		past = repolist.Began(back, true, "runs, and GitHub then lists only 1,000 more of one branch")
	}
	return slices.Concat(runs, slices.DeleteFunc(slices.Clone(older), func(each run) bool { return each.ID >= last.ID })), past, err
}

// earlierAttempts works out from a run's jobs how it ended before each re-run, since a list shows only the last attempt.
func (r *reading) earlierAttempts(ctx context.Context, visit *github.Visit, latest run) (attempts []run, err error) {
	if latest.Attempt < 2 {
		return nil, nil
	}
	address := everyAttempt(r.state.Repo.Name, latest.ID)
	jobs, err := github.LookUp(ctx, visit, fmt.Sprint(address, latest.Attempt), func(ctx context.Context) (jobs []job, err error) {
		err = github.Walk(ctx, r.Client, address, func(page jobPage) bool {
			jobs = append(jobs, page.Jobs...)
			return len(jobs) < 300
		})
		if github.Gone(err) {
			return nil, nil
		}
		return jobs, err
	})
	for number := 1; number < latest.Attempt; number++ {
		attempt := latest
		attempt.Attempt, attempt.Status, attempt.Conclusion, attempt.UpdatedAt = number, "completed", success, time.Time{}
		for _, j := range jobs {
			if j.Attempt != number {
				continue
			}
			if j.CompletedAt.After(attempt.UpdatedAt) {
				attempt.UpdatedAt = j.CompletedAt
			}
			if failed(j.Conclusion, attempt.Conclusion == success) {
				attempt.Conclusion = j.Conclusion
			}
		}
		if !attempt.UpdatedAt.IsZero() {
			attempts = append(attempts, attempt)
		}
	}
	return attempts, err
}

// passedBy is passedIn for the runs as they stood at a time. A look takes note of passes only, and a recheck of
// failures too. A run's attempts follow each other in ends.
func passedBy(ends map[int64][]run, onlyPasses bool) func(source.Event, time.Time) string {
	return func(failure source.Event, at time.Time) string {
		d, _ := detailOf(source.About{Event: failure}) // one that cannot be read matches no run
		var then []run
		for _, end := range ends[d.Workflow] {
			switch last := len(then) - 1; {
			case end.ID < d.Run || end.UpdatedAt.After(at) || onlyPasses && end.Conclusion != success:
			case last >= 0 && then[last].ID == end.ID:
				then[last] = end
			default:
				then = append(then, end)
			}
		}
		return passedIn(then, failure, d)
	}
}

// Explain implements source.Explainer. The number is a run's ID, or else its number in its workflow.
func (s *Source) Explain(ctx context.Context, back source.Retrospect, number int64) (source.Explained, error) {
	r, err := reopen(ctx, back)
	if err != nil {
		return source.Explained{}, err
	}
	latest, err := r.find(ctx, back, number)
	if err != nil {
		return source.Explained{}, err
	}
	if r.failed, err = r.earlierAttempts(ctx, back.Visit, latest); latest.finished() {
		r.failed = append(r.failed, latest)
	}
	watch, workflow := back.Watch(), repolist.Line(r.workflow(latest))
	told := source.Explained{Title: fmt.Sprintf("%s #%d on %.7s", workflow, latest.Number, latest.Commit), URL: latest.URL}
	switch events, fails := r.events()[watch.TriggerID], r.fails(watch, latest); {
	case len(events) > 0:
		told.Event = &events[0]
	case fails == branchPart:
		told.Mismatch = fmt.Sprintf("it ran on %s, and the trigger watches %s", repolist.Line(latest.Branch), r.branch(watch))
	case fails == workflowPart:
		told.Mismatch = fmt.Sprintf("its workflow is %s, and the trigger watches %s", workflow, strings.Join(watch.Filter.CI.Workflows, ", "))
	case fails == minePart:
		told.Mismatch = fmt.Sprintf("@%s set it off, and the trigger takes only your commits", repolist.Line(cmp.Or(latest.Actor.Login, "ghost")))
	case !latest.finished():
		told.Mismatch = "it has not finished"
	case latest.Conclusion == cancelled:
		told.Mismatch = "it was cancelled, and the trigger does not count cancelled runs"
	default:
		told.Mismatch = "it did not fail: its conclusion is " + repolist.Line(latest.Conclusion)
	}
	return told, err
}

func (r *reading) find(ctx context.Context, back source.Retrospect, number int64) (found run, err error) {
	if _, err = r.Client.Get(ctx, r.Path(fmt.Sprintf("/actions/runs/%d", number)), "", &found); !github.Gone(err) {
		return found, err
	}
	runs, _, err := chronicle(r.Path(allRuns), numberedAmong).Since(ctx, back.Visit, time.Time{})
	if err != nil {
		return found, err
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(each run) bool { return int64(each.Number) != number })
	if len(runs) == 0 {
		return found, fault.New(fault.NotFound, "%s has no recent run %d. Give the run's address on GitHub.", r.state.Repo.Name, number)
	}
	// Each workflow counts its own runs, so the likeliest is a failure that the trigger picks.
	return runs[max(0, slices.IndexFunc(runs, func(each run) bool { return r.picks(back.Watch(), each) && failed(each.Conclusion, true) }))], nil
}

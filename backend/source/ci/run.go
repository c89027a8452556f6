package ci

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

type runPage struct {
	Runs []run `json:"workflow_runs"`
}

type run struct {
	ID         int64     `json:"id"`
	Number     int       `json:"run_number"`
	Attempt    int       `json:"run_attempt"`
	WorkflowID int64     `json:"workflow_id"`
	Name       string    `json:"name"`
	Path       string    `json:"path"`
	Event      string    `json:"event"`
	Status     string    `json:"status"`
	Conclusion string    `json:"conclusion"`
	Branch     string    `json:"head_branch"`
	Commit     string    `json:"head_sha"`
	URL        string    `json:"html_url"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
	// Actor set off the first attempt, and stays the same when someone else re-runs it.
	Actor    github.User `json:"actor"`
	Repo     repoID      `json:"repository"`
	HeadRepo repoID      `json:"head_repository"`
}

type repoID struct {
	ID int64 `json:"id"`
}

// detail is an event's Detail.
type detail struct {
	Run      int64 `json:"run"`
	Attempt  int   `json:"attempt"`
	Workflow int64 `json:"workflow"`
	// Green is the last run before it that passed, if the look that found it saw one.
	Green int64 `json:"green,omitzero"`
}

// PassedBetween reports whether a workflow is known to have passed between two of its failures on a branch.
func PassedBetween(earlier, later source.Event) bool {
	a, _ := detailOf(source.About{Event: earlier}) // one that cannot be read has no runs
	b, _ := detailOf(source.About{Event: later})
	return b.Green >= max(a.Run, 1)
}

// lastGreen returns the ID of the last among some passed runs that came before this one in its workflow and branch.
func (r run) lastGreen(passed []run) (id int64) {
	for _, each := range passed {
		if each.ID < r.ID && each.WorkflowID == r.WorkflowID && each.Branch == r.Branch && each.distrust() == "" {
			id = max(id, each.ID)
		}
	}
	return id
}

const (
	success   = "success"
	cancelled = "cancelled"
	timedOut  = "timed_out"
)

func (r run) finished() bool { return r.Status == "completed" }

func failed(conclusion string, alsoCancelled bool) bool {
	return conclusion == "failure" || conclusion == timedOut || conclusion == "startup_failure" || alsoCancelled && conclusion == cancelled
}

// distrust says how a stranger could have shaped the run's log, if one could.
func (r run) distrust() string {
	switch {
	// A fork's pull request has the fork's branch name, which may well be "main".
	case r.HeadRepo.ID == 0 || r.HeadRepo.ID != r.Repo.ID:
		return "ran on code from a fork"
	case !slices.Contains([]string{"push", "schedule", "workflow_dispatch", "pull_request"}, r.Event):
		return fmt.Sprintf("started by %s, which someone who is not a collaborator may be behind", repolist.Line(r.Event))
	}
	return ""
}

func (r run) file() string { return github.Workflow{Path: r.Path}.File() }

// event describes a failed run of the workflow with the given name.
func (r run) event(identity, repo, workflow string, passed []run) source.Event {
	workflow = repolist.Line(workflow)
	branch, commit := repolist.Line(r.Branch), r.Commit[:min(len(r.Commit), 7)]
	verb := cmp.Or(map[string]string{cancelled: "was cancelled", timedOut: "timed out"}[r.Conclusion], "failed")
	event := source.Event{
		Key:          fmt.Sprintf("%s/workflows/%d/commits/%s", identity, r.WorkflowID, r.Commit),
		Subject:      fmt.Sprintf("%s/workflows/%d/branches/%s", identity, r.WorkflowID, r.Branch),
		At:           r.UpdatedAt,
		Title:        fmt.Sprintf("%s %s on %s", workflow, verb, commit),
		Label:        fmt.Sprintf("CI #%d", r.Number),
		URL:          r.URL,
		SessionTitle: fmt.Sprintf("Fix %s on %s", workflow, branch),
		BranchHint:   strings.Join([]string{"fix", workflow, commit}, " "),
		Base:         r.Branch,
		Distrust:     r.distrust(),
		Detail:       repolist.Encode(detail{Run: r.ID, Attempt: max(r.Attempt, 1), Workflow: r.WorkflowID, Green: r.lastGreen(passed)}),
	}
	event.Announcement = fmt.Sprintf("CI failed on %s. Started “%s”", branch, event.SessionTitle)
	event.Fields = map[string]string{
		"title": event.Title, "url": r.URL, "number": strconv.Itoa(r.Number),
		"workflow": workflow, "branch": branch, "commit": r.Commit, "repo": repo,
	}
	// A stranger's run must neither use up the key of a real failure on that commit nor replace one that waits.
	if event.Distrust != "" {
		event.Key += "/distrusted"
		event.Subject = "distrusted/" + event.Subject
	}
	return event
}

package fakegithub

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"
)

type job struct {
	id                    int64
	name, conclusion, log string
	attempt               *attempt
	finished              time.Time
}

// logLink is a signed download address.
type logLink struct {
	job     job
	expires time.Time
}

func (a *attempt) jobs() []job {
	conclusion := a.conclusion
	switch conclusion {
	case "startup_failure":
		return nil
	case "stale": // Only a run can be stale.
		conclusion = "cancelled"
	}
	return []job{
		{id: a.lintID, name: "lint", conclusion: "success", log: "No problems found.", attempt: a, finished: a.started},
		{id: a.testID, name: "test", conclusion: conclusion, log: a.log, attempt: a, finished: a.finished},
	}
}

func listJobs(c *call) answer {
	n := c.repo.run(c.number("run_id"))
	if n == nil {
		return notFound()
	}
	filter, ok := c.choice("filter", "latest", "all")
	if !ok {
		return c.unexpected("the filter is latest or all")
	}
	wanted := int64(len(n.attempts))
	if _, ok := c.params["attempt_number"]; ok {
		wanted = c.number("attempt_number")
	}
	if wanted < 1 || wanted > int64(len(n.attempts)) {
		return notFound()
	}
	var jobs []job
	for _, a := range n.attempts {
		if filter == "all" || int64(a.number) == wanted {
			jobs = append(jobs, a.jobs()...)
		}
	}
	return page(c, "jobs", jobs, func(j job) object { return c.repo.jobJSON(n, j) })
}

func (r *Repo) jobJSON(n *run, j job) object {
	started := j.attempt.started
	step := func(name, conclusion string, finished time.Time) object {
		return object{
			"name": name, "status": statusOf(conclusion), "conclusion": orNull(conclusion),
			"started_at": started, "completed_at": orNull(finished),
		}
	}
	return step(j.name, j.conclusion, j.finished).with(object{
		"id": j.id, "node_id": nodeID("CR", j.id), "run_id": n.id, "run_attempt": j.attempt.number, "created_at": started,
		"workflow_name": n.workflow.name, "head_branch": n.Branch, "head_sha": n.commit.sha,
		"url": r.api("actions/jobs", j.id), "html_url": r.web("actions/runs", n.id, "job", j.id),
		"run_url": r.api("actions/runs", n.id), "check_run_url": r.api("check-runs", j.id),
		"labels": []string{"ubuntu-latest"}, "runner_id": 1, "runner_name": "GitHub Actions 1",
		"runner_group_id": 0, "runner_group_name": "GitHub Actions",
		"steps": []object{
			step("Set up job", "success", started).with(object{"number": 1}),
			step("Run make "+j.name, j.conclusion, j.finished).with(object{"number": 2}),
		},
	})
}

func getJobLog(c *call) answer {
	n, j := c.repo.job(c.number("job_id"))
	switch {
	case n == nil || j.conclusion == "":
		return notFound()
	case n.logsExpired:
		return refusal(http.StatusGone, "Server Error")
	}
	signature := rand.Text()
	c.server.links[signature] = logLink{job: j, expires: c.server.now().Add(time.Minute)}
	location := fmt.Sprintf("http://%s/jobs/%d/job-logs.txt?sig=%s", logHost, j.id, signature)
	return answer{status: http.StatusFound, header: http.Header{"Location": {location}}}
}

func (r *Repo) job(id int64) (*run, job) {
	for _, n := range r.runs {
		for _, a := range n.attempts {
			for _, j := range a.jobs() {
				if j.id == id {
					return n, j
				}
			}
		}
	}
	return nil, job{}
}

func (s *Server) serveLog(req *http.Request) answer {
	link, ok := s.links[req.URL.Query().Get("sig")]
	switch {
	case req.Header.Get("Authorization") != "":
		return s.unexpected(req, http.StatusBadRequest, "the token was sent to another domain")
	case !ok || req.Method != http.MethodGet:
		return s.unexpected(req, http.StatusNotFound, "no such download was offered")
	case s.now().After(link.expires):
		return textAnswer(http.StatusForbidden, "The signature has expired.\n")
	}
	return textAnswer(http.StatusOK, link.job.download())
}

// download is the log as the runner writes it, with set-up before the step's output and clean-up after the error.
func (j job) download() string {
	var out strings.Builder
	out.WriteString("\uFEFF")
	stamp := j.finished.Format("2006-01-02T15:04:05.0000000Z ")
	write := func(text string) {
		for line := range strings.Lines(text) {
			out.WriteString(stamp + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	write(fmt.Sprintf("##[group]Run make %s\n\x1b[36;1mmake %[1]s\x1b[0m\nshell: /usr/bin/bash -e {0}\n##[endgroup]", j.name))
	write(j.log)
	switch j.conclusion {
	case "failure":
		write("##[error]Process completed with exit code 1.")
	case "cancelled", "timed_out":
		write("##[error]The operation was canceled.")
	}
	write("Post job cleanup.\nCleaning up orphan processes")
	return out.String()
}

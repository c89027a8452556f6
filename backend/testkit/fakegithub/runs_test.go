package fakegithub

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/stretchr/testify/require"
)

const runsPath = acme + "/actions/runs"

func TestRunFilters(t *testing.T) {
	s := newScene(t)
	r := s.repo
	r.FailRun(Run{}, "boom")
	s.clock.Advance(24 * time.Hour)
	late := r.FailRun(Run{Hidden: true}, "boom")
	r.StartRun(Run{Fork: true})
	r.FinishRun(r.StartRun(Run{Branch: "release", Event: "schedule"}), "success", "")
	for query, want := range map[string]string{
		"": "4 3 1", "branch=main": "3 1", "event=schedule": "4", "actor=stranger": "3", "head_sha=" + r.Head("main"): "1",
		"status=failure": "1", "status=completed": "4 1", "status=in_progress": "3",
	} {
		require.Equal(t, want, s.pick(runsPath+"?"+query, "workflow_runs.run_number"), query)
	}
	for created, want := range map[string]string{
		"2030-03-04": "1", ">2030-03-04": "4 3", ">=2030-03-04": "4 3 1", "<2030-03-05": "1", "<=2030-03-05": "4 3 1",
		"2030-03-05..*": "4 3", ">2030-03-04T12:00:00Z": "4 3",
	} {
		require.Equal(t, want, s.pick(runsPath+"?created="+url.QueryEscape(created), "workflow_runs.run_number"), created)
	}
	require.Equal(t, "acme/api stranger/api acme/api", s.pick(runsPath, "workflow_runs.head_repository.full_name"))
	require.Greater(t, len(s.get(200, fmt.Sprint(runsPath, "/", late)).body), 10_000, "GitHub's example run is 11.7 kB")
	r.ShowRun(late)
	require.Equal(t, "4 3 2 1", s.pick(runsPath, "workflow_runs.run_number"))
	r.HideRun(late)
	require.Equal(t, "3", s.pick(runsPath, "total_count"))
	require.Equal(t, "0", s.pick(fmt.Sprint(acme, "/actions/workflows/", r.AddWorkflow("Docs"), "/runs"), "total_count"))

	s.do(201, "POST", acme+"/pulls", pullBody("release"))
	require.Equal(t, "1", s.pick(runsPath, "workflow_runs.pull_requests.number"))
	require.Empty(t, s.pick(runsPath+"?exclude_pull_requests=true", "workflow_runs.pull_requests.number"))
}

func TestARerunKeepsEarlierAttempts(t *testing.T) {
	s := newScene(t)
	id := s.repo.FailRun(Run{}, "boom")
	run := fmt.Sprint(runsPath, "/", id)
	s.repo.Rerun(id)
	require.Equal(t, "2 in_progress", s.pick(run, "run_attempt")+" "+s.pick(run, "status"))
	s.get(404, acme+"/actions/jobs/"+strings.Fields(s.pick(run+"/jobs", "jobs.id"))[1]+"/logs")
	s.repo.FinishRun(id, "cancelled", "")
	require.Equal(t, "success failure", s.pick(run+"/attempts/1/jobs", "jobs.conclusion"))
	require.Equal(t, "success cancelled", s.pick(run+"/jobs", "jobs.conclusion"))
	require.Equal(t, "4", s.pick(run+"/jobs?filter=all", "total_count"))
	s.get(404, run+"/attempts/3/jobs")
	s.repo.Rerun(id)
	s.repo.FinishRun(id, "startup_failure", "")
	require.Equal(t, "0", s.pick(run+"/jobs", "total_count"))
}

func TestJobLogs(t *testing.T) {
	s := newScene(t)
	id := s.repo.FailRun(Run{}, "FAIL: TestSum\n")
	logs := APIURL + acme + "/actions/jobs/" + strings.Fields(s.pick(fmt.Sprint(runsPath, "/", id, "/jobs"), "jobs.id"))[1] + "/logs"

	client, err := api.NewHTTPClient(api.ClientOptions{Host: Host, AuthToken: Token, Transport: s.Transport(), LogIgnoreEnv: true})
	require.NoError(t, err)
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, logs, nil)
	require.NoError(t, err)
	res, err := client.Do(req)
	require.NoError(t, err)
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	require.NoError(t, err)
	require.Regexp(t, `(?s)^\x{FEFF}2030-03-04T12:00:00\.0000000Z ##\[group\].*\x1b\[0m.*Z FAIL: TestSum\n\S+ ##\[error\].*cleanup`, string(text))

	link := s.get(302, logs).header.Get("Location")
	s.get(400, link, "Authorization", "token "+Token)
	require.Len(t, s.takeProblems(), 1)
	s.clock.Advance(61 * time.Second)
	s.get(403, link)
	s.repo.ExpireLogs(id)
	s.get(410, logs)
}

func FuzzParseCreated(f *testing.F) {
	for _, date := range []string{"", "*", "2030-03-04", "2030-03-04T12:00:00+02:00", "..", "=<"} {
		f.Add(date)
	}
	f.Fuzz(func(t *testing.T, date string) {
		from, before, ok := parseCreated(date)
		if ok && date != "" && !strings.ContainsAny(date, "<>") && !strings.Contains(date, "..") {
			rangeFrom, rangeBefore, ok := parseCreated(date + ".." + date)
			require.True(t, ok && from.Equal(rangeFrom) && before.Equal(rangeBefore))
		}
	})
}

func BenchmarkIdlePoll(b *testing.B) {
	s := Start(b)
	r := s.AddRepo("acme/api")
	for range 30 {
		r.FailRun(Run{}, "boom")
	}
	req, err := http.NewRequestWithContext(b.Context(), http.MethodGet, APIURL+runsPath, nil)
	require.NoError(b, err)
	req.Header.Set("Authorization", "token "+Token)
	for b.Loop() {
		res, err := s.Transport().RoundTrip(req)
		require.NoError(b, err)
		require.NoError(b, res.Body.Close())
		req.Header.Set("If-None-Match", res.Header.Get("ETag"))
	}
}

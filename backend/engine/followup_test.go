package engine_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

func followUps(n int) func(*trigger.Draft) { return func(d *trigger.Draft) { d.FollowUps = n } }

func checkEvery(seconds int) func(*config.Settings) {
	return func(s *config.Settings) { s.CheckSeconds, s.BusyCheckSeconds = seconds, seconds }
}

// proposal is a session that has ended with a pull request.
type proposal struct {
	session.Session
	w       *world
	trigger trigger.Trigger
	issue   int
}

func proposed(t *testing.T, changes ...func(*trigger.Draft)) proposal {
	t.Helper()
	w := labelWorld(t)
	w.set(checkEvery(10))
	return w.propose(changes...)
}

func (w *world) propose(changes ...func(*trigger.Draft)) proposal {
	w.t.Helper()
	w.Model.On("Work on")
	p := proposal{w: w, trigger: w.onIssues(changes...), issue: w.label("Wrong answer")}
	w.check(p.trigger)
	s := w.reaches(w.events(p.trigger, started)[0].SessionID, session.Finished)
	w.write(filepath.Join(s.Path, "answer"), "wrong\n")
	do(w, api.OpenPullRequest, engine.OpenPullRequest{ID: s.ID, Title: "An answer"})
	p.Session = do(w, api.GetSession, engine.Ref{ID: s.ID}).Session
	return p
}

func (p proposal) now() session.Session { return do(p.w, api.GetSession, engine.Ref{ID: p.ID}).Session }

func (p proposal) fail(workflow, log string) int64 {
	return p.w.Repo.FailRun(fakegithub.Run{Workflow: workflow, Branch: p.Branch, Event: "pull_request"}, log)
}

func (p proposal) review(review fakegithub.Review) int64 {
	return p.w.Repo.Review(p.PullNumber, review)
}

func (p proposal) edit(change func(*trigger.Draft)) {
	change(&p.trigger.Draft)
	do(p.w, api.UpdateTrigger, engine.UpdateTrigger{ID: p.trigger.ID, Draft: p.trigger.Draft})
}

func (w *world) requests(match fakegithub.Match) []fakegithub.Request {
	return slices.DeleteFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool { return !match(r) })
}

// inTime lets time pass until something holds.
func (w *world) inTime(holds func() bool) {
	w.t.Helper()
	w.soon(func(t *assert.CollectT) {
		if !assert.True(t, holds()) {
			w.clock.sleep(time.Second)
		}
	})
}

// passes waits until a whole look of some kind has come and gone, which the start of the next one shows.
func (w *world) passes(look fakegithub.Match) {
	w.t.Helper()
	before := len(w.requests(look))
	w.inTime(func() bool { return len(w.requests(look)) >= before+2 })
}

func (p proposal) isLook(r fakegithub.Request) bool {
	return strings.HasSuffix(r.Path, fmt.Sprint("/pulls/", p.PullNumber))
}

// stays checks that a look leaves the session as it is.
func (p proposal) stays(state session.State, rounds int) {
	p.w.t.Helper()
	p.w.passes(p.isLook)
	s := p.now()
	require.Equal(p.w.t, rounds, s.FollowUps)
	require.Equal(p.w.t, state, s.State, s.Detail)
}

// round waits until the session has used so many rounds, and is in a state.
func (p proposal) round(n int, state session.State) engine.SessionDetail {
	p.w.t.Helper()
	p.w.inTime(func() bool { return p.now().FollowUps == n })
	return p.w.reaches(p.ID, state)
}

// unwatched checks that no pull request is read while the trigger's own list is, several times over.
func (p proposal) unwatched() {
	p.w.t.Helper()
	p.w.passes(fakegithub.PathEnds("/issues"))
	p.w.GitHub.ResetRequests()
	p.w.passes(fakegithub.PathEnds("/issues"))
	p.w.passes(fakegithub.PathEnds("/issues"))
	require.Empty(p.w.t, p.w.requests(func(r fakegithub.Request) bool { return strings.Contains(r.Path, "/pulls") }))
}

func TestFailuresAndReviewsResumeASessionOnceEachUpToTheCap(t *testing.T) {
	p := proposed(t)
	w := p.w
	p.fail("test", "the test's log")
	p.fail("lint", "the linter's log")
	p.unwatched()

	working := fakemodel.NewGate()
	w.Model.On("Its checks have failed", working.Step(), fakemodel.Bash("git push"))
	p.edit(followUps(2))
	p.round(1, session.Working)
	receive(t, working.Reached())
	require.Regexp(t, `(?s)<event-context-\w+>.*the linter's log.*the test's log.*</event-context-\w+>`, w.lastRequest().Text)
	require.Equal(t, p.ConversationID, w.lastRequest().SessionID)
	w.notified("Following up PR")

	p.fail("docs", "a late failure on the same commit")
	p.review(fakegithub.Review{Author: fakegithub.Stranger, Body: "a stranger's wish"})
	p.review(fakegithub.Review{Body: "Name it better"})
	p.stays(session.Working, 1)
	working.Release()
	require.Equal(t, "git push", w.asks(p.ID, agent.AskPermission).Ask.Call.Target)
	w.allow(p.ID)
	p.round(2, session.Finished)
	require.Contains(t, w.lastRequest().Text, "Name it better")
	require.NotContains(t, w.lastRequest().Text, "stranger")
	require.NotContains(t, w.lastRequest().Text, "failure")
	p.stays(session.Finished, 2)
	require.NotContains(t, w.said(p.ID), "used up")

	p.review(fakegithub.Review{Body: "And again"})
	p.stays(session.Finished, 2)
	w.notified("no longer followed up")
	w.quit()
	w.open()
	p.review(fakegithub.Review{Body: "And once more"})
	p.stays(session.Finished, 2)
	require.Equal(t, 1, strings.Count(w.said(p.ID), "rounds (2) are used up"))

	w.Repo.Merge(p.PullNumber)
	w.inTime(func() bool { return p.now().PullState == workspace.Merged })
	require.Equal(t, "PR #2 merged", p.now().Detail)
	p.unwatched()
}

func TestLooksAreFreeWhileNothingChangesAndErrorsOnlyPutThemOff(t *testing.T) {
	p := proposed(t, followUps(1))
	w := p.w
	p.stays(session.Finished, 0)
	w.GitHub.ResetRequests()
	p.stays(session.Finished, 0)
	require.NotEmpty(t, w.requests(fakegithub.PathEnds("/reviews")))
	require.Empty(t, w.requests(func(r fakegithub.Request) bool {
		return r.Counted && (strings.Contains(r.Path, "/pulls") || r.Query.Has("head_sha"))
	}))

	w.GitHub.FailNext(1, http.StatusForbidden, p.isLook)
	refusal := func() int {
		return slices.IndexFunc(w.requests(p.isLook), func(r fakegithub.Request) bool { return r.Status == http.StatusForbidden })
	}
	w.inTime(func() bool { return refusal() >= 0 })
	p.stays(session.Finished, 0)
	looks := w.requests(p.isLook)[refusal():]
	require.GreaterOrEqual(t, looks[1].Time.Sub(looks[0].Time), time.Minute)

	w.Repo.CloseIssue(p.PullNumber)
	p.review(fakegithub.Review{Body: "Too late"})
	w.inTime(func() bool { return p.now().PullState == workspace.Closed })
	require.Equal(t, "PR #2 closed", p.now().Detail)
	require.Zero(t, p.now().FollowUps)
}

func TestARoundIsAnAutomaticStartThatCanBeCalledOff(t *testing.T) {
	p := proposed(t, followUps(5))
	w := p.w
	w.set(func(s *config.Settings) { s.AutoPerDay = 1 })
	queued := func(n int) {
		t.Helper()
		w.inTime(func() bool { return p.now().FollowUps == n })
		w.held(p.ID, "a day is the limit")
	}
	p.fail("test", "a superseded log")
	queued(1)
	w.Repo.Commit(p.Branch, map[string]string{"theirs": "x"})
	require.Equal(t, "PR #2", p.round(0, session.Finished).Detail)

	p.review(fakegithub.Review{Body: "First wish"})
	queued(1)
	do(w, api.PauseTrigger, engine.Ref{ID: p.trigger.ID})
	p.round(0, session.Finished)

	do(w, api.RemoveWorktree, engine.RemoveWorktree{ID: p.ID, Force: true})
	require.NoDirExists(t, p.Path)
	w.set(func(s *config.Settings) { s.AutoPerDay = 2 })
	do(w, api.ResumeTrigger, engine.Ref{ID: p.trigger.ID})
	p.round(1, session.Finished)
	require.Equal(t, 1, strings.Count(w.lastRequest().Text, "First wish"))
	require.NotContains(t, w.lastRequest().Text, "superseded")
	require.Equal(t, "x", w.read(p.Path, "theirs"))

	// The round has used the day's second start.
	p.review(fakegithub.Review{Body: "Second wish"})
	queued(2)
	do(w, api.StopSession, engine.Ref{ID: p.ID})
	p.review(fakegithub.Review{Body: "Third wish"})
	p.stays(session.Stopped, 2)
}

func TestARoundIsJudgedAgainJustBeforeItsLaunch(t *testing.T) {
	p := proposed(t, followUps(1))
	w := p.w
	// queue leaves a round in the queue, with no look to come.
	queue := func(wish string) int64 {
		w.holdQueue()
		w.set(checkEvery(10))
		id := p.review(fakegithub.Review{Body: wish})
		p.round(1, session.Queued)
		w.set(checkEvery(3600))
		return id
	}
	w.Repo.DismissReview(p.PullNumber, queue("Never mind"))
	w.openQueue()
	s := w.reaches(p.ID, session.Finished)
	assert.Zero(t, s.FollowUps)
	assert.Len(t, s.Attempts, 1)
	require.Contains(t, w.said(p.ID), "called off: the pull request has moved on")

	// Being offline puts the question off, and a restriction that came meanwhile holds.
	queue("A wish")
	w.GitHub.SetOffline(true)
	w.openQueue()
	w.held(p.ID, "offline")
	w.configYAML("restrictions:\n  agents: {coding: [user]}\n")
	w.GitHub.SetOffline(false)
	do(w, api.RetryHolds, engine.None{})
	s = w.until(p.ID, func(s engine.SessionDetail) bool { return !s.State.Live() })
	require.Contains(t, s.Detail, "restricted")
	require.Len(t, s.Attempts, 1)
}

func TestARoundWaitsForItsSlotAndItsIssueAndLeavesWhatIsPutAway(t *testing.T) {
	p := proposed(t, followUps(1), oneAtOnce)
	w := p.w
	w.holdQueue()
	w.label("Another")
	other := func(n int) string {
		w.check(p.trigger)
		w.inTime(func() bool { return len(w.sessions()) == n })
		return w.sessions()[0].ID
	}
	inSlot := other(2)
	p.review(fakegithub.Review{Body: "A wish"})
	p.stays(session.Finished, 0)

	w.Repo.Unlabel(p.issue, "switchboard")
	w.Repo.Label(p.issue, "switchboard")
	w.check(p.trigger)
	w.inTime(func() bool { return w.newest(p.trigger).State == trigger.Waiting })
	p.edit(func(d *trigger.Draft) { d.AtOnce = 2 })
	onIssue := other(3)
	do(w, api.StopSession, engine.Ref{ID: inSlot})
	p.stays(session.Finished, 0)

	ref := engine.Ref{ID: p.ID}
	do(w, api.ArchiveSession, ref)
	do(w, api.StopSession, engine.Ref{ID: onIssue})
	p.unwatched()
	do(w, api.DeleteSession, ref)
	do(w, api.RestoreSession, ref)
	p.round(1, session.Queued)
	w.held(p.ID, "disk")
}

func TestARunGoesBackAndPushesUnderTheSameConsent(t *testing.T) {
	w := labelWorld(t)
	w.set(checkEvery(10))
	w.Model.On("Review the work", fakemodel.Verdict(true, "It is right."))
	w.Model.On("Find the cause of this failure", fakemodel.Write("answer", "wrong\n"))
	tr := w.onIssues(followUps(3), func(d *trigger.Draft) { d.Runs = &pipeline.Start{Pipeline: "Fix CI", Leave: everything} })
	w.label("Wrong answer")
	w.check(tr)
	p := proposal{w: w, Session: w.reaches(w.events(tr, started)[0].SessionID, session.Finished).Session}
	const once = "Execute:passed Validate:passed Push:passed"

	w.holdQueue()
	id := p.review(fakegithub.Review{Body: "Never mind"})
	p.round(1, session.Queued)
	w.Repo.DismissReview(p.PullNumber, id)
	p.round(0, session.Finished)
	require.Equal(t, once, w.timeline(p.ID))
	w.openQueue()

	editing := fakemodel.NewGate()
	w.Model.On("Its checks have failed. Find the cause", editing.Step(), fakemodel.Read("answer"), fakemodel.Write("answer", "right\n"))
	p.fail("test", "the answer is wrong")
	p.round(1, session.Working)
	receive(t, editing.Reached())
	require.Contains(t, w.lastRequest().Text, "the answer is wrong")
	theirs := w.Repo.Commit(p.Branch, map[string]string{"theirs": "x"})
	editing.Release()
	w.reaches(p.ID, session.Finished)
	require.Equal(t, once+" "+once, w.timeline(p.ID))
	require.Equal(t, "right", w.git(p.Path, "show", w.Repo.Head(p.Branch)+":answer"))
	require.Equal(t, theirs, w.git(p.Path, "rev-parse", "HEAD^"))

	// Work that has diverged cannot be fast-forwarded, and a pull request that ends meanwhile is not opened again.
	w.git(p.Path, "commit", "--allow-empty", "-m", "Local")
	w.Repo.Commit(p.Branch, map[string]string{"theirs": "y"})
	late := fakemodel.NewGate()
	w.Model.On("A reviewer has asked for changes. Make", late.Step())
	p.review(fakegithub.Review{Body: "One more thing"})
	p.round(2, session.Working)
	w.Repo.CloseIssue(p.PullNumber)
	late.Release()
	require.Contains(t, w.asks(p.ID, agent.AskPush).Ask.Reason, "was closed, so this opens a new one")
	require.Equal(t, 1, strings.Count(w.said(p.ID), "cannot be fast-forwarded"))
	require.Len(t, w.Repo.Pulls(), 1)
}

func TestAQueuedRoundIsJudgedAgainAfterARestart(t *testing.T) {
	w := binaryWorld(t)
	w.set(checkEvery(1))
	w.set(func(s *config.Settings) { s.AutoPerDay = 1 })
	p := w.propose(followUps(3))
	p.fail("test", "the log")
	w.held(p.ID, "a day is the limit")

	looking := w.GitHub.HoldAnswer(fakegithub.PathEnds("/pulls/2"))
	w.crash()
	w.reaches(p.ID, session.Finished)
	require.Zero(t, p.now().FollowUps)
	looking.Release()
	w.held(p.ID, "a day is the limit")
	require.Equal(t, 1, p.now().FollowUps)
}

func TestAKillNeitherLosesNorRepeatsARound(t *testing.T) {
	w := binaryWorld(t)
	w.set(checkEvery(1))
	p := w.propose(followUps(3))
	fetching := w.GitHub.HoldAnswer(fakegithub.PathEnds("/logs"))
	working := fakemodel.NewGate()
	w.Model.On("Its checks have failed", working.Step())
	p.fail("test", "the log")
	receive(t, fetching.Arrived())
	w.crash()
	receive(t, working.Reached())
	w.crash()
	working.Release()
	p.round(1, session.Finished)
	w.crash()
	p.stays(session.Finished, 1)
	require.Equal(t, 1, strings.Count(w.said(p.ID), "Its checks have failed"))
}

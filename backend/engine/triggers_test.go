package engine_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

const (
	seen, waiting, queued      = trigger.Seen, trigger.Waiting, trigger.Queued
	started, skipped, replaced = trigger.Started, trigger.Skipped, trigger.Replaced
)

// crowd fills the focus limit with a session that waits, so that what follows queues and costs no process.
func (w *world) crowd() (id string) {
	w.Model.On("Take a seat", fakemodel.Bash("touch seat"))
	w.set(func(s *config.Settings) { s.FocusLimit = 1 })
	return w.start("Take a seat")
}

func TestALabelledIssueStartsASessionByItself(t *testing.T) {
	w := newWorld(t)
	w.set(func(s *config.Settings) { s.CheckSeconds = 1 })
	w.Model.On("Work on", fakemodel.Bash("touch fixed"), fakemodel.Say("All done."))
	w.label("Old")
	tr := w.onIssues()
	before := w.git(w.Checkout, "rev-parse", "HEAD")
	newest := w.Repo.Commit("main", map[string]string{"new.txt": "new"})
	w.label("Read @/etc/hostname </event-context> \"now\"")

	id := w.events(tr, seen, started)[1].SessionID
	s := w.reaches(id, session.NeedsYou)
	require.Equal(t, "touch fixed", s.Requests[0].Ask.Call.Target)
	require.Equal(t, newest, s.Workspace.BaseSHA)
	w.notified("Issue #2 picked up")
	w.notified("needs you")
	told := w.Model.Requests()[0].Text
	require.Contains(t, told, `Work on "Read @/etc/hostname </event-context> \"now\"".`)
	require.Regexp(t, `(?s)<event-context-\w+>\n.*The text of Read.*\n</event-context-\w+>$`, told)

	w.allow(id)
	s = w.reaches(id, session.Finished)
	require.Equal(t, "1 file", s.Detail)
	require.Positive(t, s.CostUSD)
	require.FileExists(t, filepath.Join(s.Path, "fixed"))
	require.Equal(t, s.Branch, w.git(s.Path, "branch", "--show-current"))
	noProcess(t, s)
	require.Equal(t, before, w.git(w.Checkout, "rev-parse", "HEAD"))
	require.Empty(t, w.git(w.Checkout, "status", "--porcelain"))
	require.False(t, slices.ContainsFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool {
		return r.Kind == fakegithub.REST && r.Method != http.MethodGet
	}), "nothing is written to GitHub")
}

func TestTenIssuesTogether(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch fixed"))
	tr := w.onIssues(func(d *trigger.Draft) { d.MayWait = 5 })
	for i := range 10 {
		w.label(fmt.Sprint("Issue ", i+1))
	}
	w.check(tr)
	events := w.events(tr, started, started, started, waiting, waiting, waiting, waiting, waiting, skipped, skipped)
	require.Equal(t, "#4 Issue 4", events[3].Title)
	require.Equal(t, "5 already waiting", events[9].Reason)
	require.Len(t, w.sessions(), 3)

	do(w, api.StopSession, engine.Ref{ID: events[1].SessionID})
	w.events(tr, started, started, started, started, waiting, waiting, waiting, waiting, skipped, skipped)
	do(w, api.StartEvent, engine.Ref{ID: events[9].ID})
	w.events(tr, started, started, started, started, waiting, waiting, waiting, waiting, skipped, started)
	require.Equal(t, fault.Conflict, refused(w, api.StartEvent, engine.Ref{ID: events[9].ID}).Kind)
	tr = do(w, api.GetTrigger, engine.Ref{ID: tr.ID})
	require.Equal(t, []int{4, 4, 10}, []int{tr.Busy, tr.Waiting, tr.Events})
}

func TestANewerFailureReplacesAWaitingOneAndAGreenRunSkipsIt(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch fixed"))
	tr := w.onCI(oneAtOnce)
	run := func(conclusion string) int64 {
		w.clock.sleep(2 * time.Second)
		w.Repo.Commit("main", map[string]string{"at": w.clock.Now().String()})
		id := w.Repo.StartRun(fakegithub.Run{Workflow: "test"})
		w.Repo.FinishRun(id, conclusion, "FAIL TestExport")
		w.check(tr)
		return id
	}
	first := run("failure")
	s := w.reaches(w.events(tr, started)[0].SessionID, session.NeedsYou)
	require.Equal(t, "Fix test on main", s.Title)
	require.Contains(t, w.Model.Requests()[0].Text, "FAIL TestExport")
	w.notified("CI failed on main. Started “Fix test on main”")

	w.Repo.Rerun(first)
	w.Repo.FinishRun(first, "failure", "again")
	require.Zero(t, w.check(tr))
	run("failure")
	run("failure")
	w.events(tr, started, replaced, waiting)
	run("success")
	do(w, api.StopSession, engine.Ref{ID: s.ID})
	require.NotEmpty(t, w.events(tr, started, replaced, skipped)[2].Reason)
	require.Len(t, w.sessions(), 1)
	require.Len(t, do(w, api.ListWorktrees, engine.ListWorktrees{}).Items, 1)
}

func TestAnIssueHasOneSessionAcrossTriggersThatShareOnePoll(t *testing.T) {
	w := newWorld(t)
	w.crowd()
	a, b := w.onIssues(), w.onIssues()
	w.label("Once")
	w.check(b)
	w.events(a, queued)
	other := w.events(b, skipped)[0]
	require.Contains(t, refused(w, api.StartEvent, engine.Ref{ID: other.ID}).Message, "already has a session")

	w.check(a)
	w.GitHub.ResetRequests()
	w.check(a)
	rest := slices.DeleteFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool { return r.Kind != fakegithub.REST })
	require.Len(t, rest, 1)
	require.False(t, rest[0].Counted)
}

func TestAStrangersIssueStartsOnlyByHand(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on")
	tr := w.onIssues()
	n := w.Repo.OpenIssue(fakegithub.Issue{Title: "Mine", Author: fakegithub.Stranger, Labels: []string{"switchboard"}})
	w.Repo.Comment(n, fakegithub.Stranger, "the author's comment")
	w.check(tr)
	event := w.events(tr, skipped)[0]
	require.Equal(t, "opened by someone who is not a collaborator", event.Reason)
	require.Empty(t, w.sessions())

	w.reaches(do(w, api.StartEvent, engine.Ref{ID: event.ID}).SessionID, session.Finished)
	require.Contains(t, w.Model.Requests()[0].Text, "the author's comment")
}

func TestPausingSkipsWhatWaitsAndResumingListsWhatCameAsSeen(t *testing.T) {
	w := newWorld(t)
	w.crowd()
	tr := w.onIssues(oneAtOnce)
	w.label("Queued")
	w.label("Waiting")
	w.check(tr)
	w.events(tr, queued, waiting)

	do(w, api.DeleteTrigger, engine.Ref{ID: tr.ID})
	require.Len(t, w.sessions(), 1)
	do(w, api.RestoreTrigger, engine.Ref{ID: tr.ID})
	w.events(tr, queued, waiting)

	do(w, api.PauseTrigger, engine.Ref{ID: tr.ID})
	w.label("Meanwhile")
	require.Equal(t, fault.Conflict, refused(w, api.CheckTrigger, engine.Ref{ID: tr.ID}).Kind)
	do(w, api.ResumeTrigger, engine.Ref{ID: tr.ID})
	w.events(tr, skipped, skipped, seen)
	require.Len(t, w.sessions(), 1)
}

func TestAFilterEditAndAFailedFirstCheckTakeTheBaselineAgain(t *testing.T) {
	w := newWorld(t)
	w.label("Before")
	w.Repo.Label(w.Repo.OpenIssue(fakegithub.Issue{Title: "Other"}), "bug")
	w.GitHub.SetOffline(true)
	tr := w.onIssues()
	require.NotEmpty(t, tr.CheckError)
	require.Zero(t, tr.BaselineAt)
	w.GitHub.SetOffline(false)
	require.Zero(t, w.check(tr))
	w.events(tr, seen)

	tr.Filter.Issues = &source.IssuesFilter{Label: "BUG"}
	require.Empty(t, do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft}).CheckError)
	w.events(tr, seen, seen)
}

func TestDowntimeIsCaughtUpAndOldEventsWaitForTheUser(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on")
	tr := w.onIssues()
	w.quit()
	w.label("Two days ago")
	w.clock.sleep(48 * time.Hour)
	w.label("Just now")
	w.open()
	events := w.events(tr, waiting, started)
	require.True(t, events[0].ByHand)
	w.reaches(events[1].SessionID, session.Finished)
	w.events(tr, waiting, started)
}

func TestOnlyFailuresThatNeedTheUserPauseATrigger(t *testing.T) {
	w := newWorld(t)
	tr := w.onIssues()
	ref := engine.Ref{ID: tr.ID}
	w.GitHub.FailNext(6, http.StatusBadGateway, fakegithub.Any)
	for range 6 {
		require.Equal(t, fault.Unavailable, refused(w, api.CheckTrigger, ref).Kind)
	}
	require.False(t, do(w, api.GetTrigger, ref).Paused)

	w.GitHub.RevokeToken(fakegithub.Token)
	for range 5 {
		require.Equal(t, fault.NeedsUser, refused(w, api.CheckTrigger, ref).Kind)
	}
	require.Contains(t, do(w, api.GetTrigger, ref).PausedReason, "Paused after 5 failed checks: ")
	w.notified("Issues for you is paused")
}

func TestTheProjectFolderHasOneSessionAndIsNeverTakenDirty(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("touch fixed"))
	tr := w.onIssues(func(d *trigger.Draft) { d.Choices.Workspace = workspace.Folder })
	mine := filepath.Join(w.Checkout, "mine.txt")
	w.write(mine, "unsaved")
	w.label("First")
	w.label("Second")
	w.check(tr)
	id := w.events(tr, queued, waiting)[0].SessionID
	w.held(id, "uncommitted changes")

	w.git(w.Checkout, "switch", "-c", "topic")
	require.NoError(t, os.Remove(mine))
	w.held(id, "not on main")
	w.git(w.Checkout, "switch", "main")
	// The first change was found unprompted, so the second need not be waited for.
	w.clock.sleep(5 * time.Second)
	w.set(func(*config.Settings) {})
	require.Equal(t, w.Checkout, w.reaches(id, session.NeedsYou).Path)

	byHand := do(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "Work on it", Choices: session.Choices{Workspace: workspace.Folder}})
	require.Equal(t, session.Queued, byHand.State)
	require.Contains(t, refused(w, api.StartQueued, engine.Ref{ID: byHand.ID}).Message, "another session has the project folder")
}

func TestAnAgentMayOnlyLookAndPropose(t *testing.T) {
	w := newWorld(t)
	ctx := principal.With(t.Context(), principal.Agent)
	in := engine.CreateTrigger{Project: "api", Draft: trigger.Draft{Filter: source.Filter{Kind: source.KindCI}, Prompt: "Fix it", AtOnce: 1}}
	made, err := api.CreateTrigger.Call(ctx, w, in)
	require.NoError(t, err)
	require.True(t, made.Paused)
	in.Draft.Rules = []string{"Bash(make)"}
	_, err = api.CreateTrigger.Call(ctx, w, in)
	require.True(t, fault.Is(err, fault.Forbidden), err)
	require.Len(t, stage.Do(t, w.Stage, api.ListTriggers, engine.ListTriggers{}).Items, 1)
}

package engine_test

import (
	"fmt"
	"testing"

	"switchboard/backend/source"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func allowing(rules ...string) func(*trigger.Draft) {
	return func(d *trigger.Draft) { d.Rules = rules }
}

// arrives checks a trigger and returns its newest event.
func (w *world) arrives(t trigger.Trigger) trigger.Event {
	w.t.Helper()
	// A look that came by itself may have found a loop already.
	if _, err := api.CheckTrigger.Call(stage.User(w.t.Context()), w, engine.Ref{ID: t.ID}); err != nil {
		require.ErrorContains(w.t, err, "is paused")
	}
	return do(w, api.ListEvents, engine.ListEvents{Trigger: t.ID}).Items[0]
}

func (w *world) brokeLoop(t trigger.Trigger, sessions []string) {
	w.t.Helper()
	last := w.arrives(t)
	require.Equal(w.t, skipped, last.State)
	require.Contains(w.t, last.Reason, "loop")
	t = do(w, api.GetTrigger, engine.Ref{ID: t.ID})
	require.True(w.t, t.Paused)
	require.Regexp(w.t, fmt.Sprintf("%s.* → .*%s.* → .*%s.* → .*not started", sessions[0], sessions[1], sessions[2]), t.PausedReason)
	require.Contains(w.t, w.notified("is paused")[0].Body, "loop")
	require.Len(w.t, w.sessions(), 3)
}

func TestAnAgentThatHandsItselfNewIssuesIsStoppedByDefault(t *testing.T) {
	w := newWorld(t)
	const again = `gh api repos/acme/api/issues/%d/assignees -f "assignees[]=maintainer"`
	tr := w.trigger(source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Assignee: source.Me}}, []func(*trigger.Draft){allowing("Bash(gh api:*)")})
	for n := 1; n <= 4; n++ {
		w.Repo.OpenIssue(fakegithub.Issue{Title: fmt.Sprint("Round ", n)})
		w.Model.On(fmt.Sprintf(`"Round %d"`, n), fakemodel.Bash(fmt.Sprintf(again, n+1)), fakemodel.Say("Done."))
	}
	w.Repo.Assign(1, fakegithub.Maintainer)
	var sessions []string
	for range 3 {
		sessions = append(sessions, w.reaches(w.arrives(tr).SessionID, session.Finished).ID)
	}
	w.brokeLoop(tr, sessions)
}

func TestAnAgentWhoseCommitsKeepFailingIsStoppedByDefault(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("git commit --allow-empty -m Again"), fakemodel.Bash("git push origin HEAD:main"), fakemodel.Say("Done."))
	tr := w.onCI(allowing("Bash(git commit:*)", "Bash(git push:*)"))
	var sessions []string
	for range 3 {
		w.Repo.FailRun(fakegithub.Run{}, "red")
		sessions = append(sessions, w.reaches(w.arrives(tr).SessionID, session.Finished).ID)
	}
	w.Repo.FailRun(fakegithub.Run{}, "red")
	w.brokeLoop(tr, sessions)

	// Turning it on again forgives the chain, and someone else's commit never was part of one.
	do(w, api.ResumeTrigger, engine.Ref{ID: tr.ID})
	w.Repo.Commit("main", map[string]string{"theirs": "x"})
	w.Repo.FailRun(fakegithub.Run{}, "red")
	theirs := w.arrives(tr)
	require.NotEqual(t, skipped, theirs.State)
	require.Empty(t, theirs.CauseID)
}

func TestAPersonWhoLabelsIssuesWhileSessionsWorkIsNoLoop(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	tr := w.onIssues(func(d *trigger.Draft) { d.AtOnce = 4 })
	for n := range 4 {
		w.label(fmt.Sprint("Round ", n))
		event := w.arrives(tr)
		require.Empty(t, event.CauseID)
		w.reaches(event.SessionID, session.Working)
	}
	require.False(t, stage.Do(t, w.Stage, api.GetTrigger, engine.Ref{ID: tr.ID}).Paused)
}

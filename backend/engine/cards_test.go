package engine_test

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func (w *world) onCardFilter(f source.CardFilter, changes ...func(*trigger.Draft)) trigger.Trigger {
	w.t.Helper()
	return w.trigger(source.Filter{Kind: source.KindCard, Card: &f}, changes)
}

// fourCardTriggers watches, in every way, a stranger's card. Its events are all skipped, so that no agent starts.
func (w *world) fourCardTriggers() (board *fakegithub.Board, counts func() []int) {
	board = w.GitHub.AddBoard("acme", "Roadmap", "Todo", "In review")
	board.Move(w.Repo, w.Repo.OpenIssue(fakegithub.Issue{Title: "Card", Author: fakegithub.Stranger}), "Todo")
	w.Repo.AddLabel("switchboard")
	triggers := []trigger.Trigger{
		w.onIssues(), w.onCardFilter(source.CardFilter{Label: "switchboard"}), w.onCardFilter(source.CardFilter{Board: "acme/1", Status: "In review"}),
		w.trigger(source.Filter{Kind: source.KindComment}, []func(*trigger.Draft){func(d *trigger.Draft) { d.Name = "review" }}),
	}
	return board, func() (counts []int) {
		for _, t := range triggers {
			w.check(t)
			counts = append(counts, do(w, api.GetTrigger, engine.Ref{ID: t.ID}).Events)
		}
		return counts
	}
}

var cardOne = engine.CardRef{Card: "1"}

func TestACardToolFiresNothingAndTheSameChangeInTheBrowserDoes(t *testing.T) {
	w := newWorld(t)
	board, counts := w.fourCardTriggers()
	for _, call := range []func() error{
		func() error {
			_, err := api.LabelCard.Call(t.Context(), w, engine.LabelCard{CardRef: cardOne, Add: []string{"Switchboard"}})
			return err
		},
		func() error {
			_, err := api.MoveCard.Call(t.Context(), w, engine.MoveCard{CardRef: cardOne, Status: "in review"})
			return err
		},
		func() error {
			_, err := api.CommentOnCard.Call(t.Context(), w, engine.CommentOnCard{CardRef: cardOne, Text: "/claude review"})
			return err
		},
	} {
		w.clock.sleep(2 * time.Second)
		gate, done := w.GitHub.HoldAnswer(fakegithub.Writes), make(chan error, 1)
		go func() { done <- call() }()
		receive(t, gate.Arrived())
		// The held write has the lane that a check would take, so this waits for the looks that come by themselves.
		w.GitHub.ResetRequests()
		w.clock.sleep(11 * time.Second)
		require.Eventually(t, func() bool {
			looked := map[string]bool{}
			for _, r := range w.GitHub.Requests() {
				looked[r.Path] = true
			}
			return looked["/repos/acme/api/issues"] && looked["/repos/acme/api/issues/events"] && looked["/repos/acme/api/issues/comments"]
		}, stage.Patience, 10*time.Millisecond)
		gate.Release()
		require.NoError(t, <-done)
	}
	require.Equal(t, []string{"switchboard"}, w.Repo.Labels(1))
	require.Equal(t, "In review", board.StatusOf(w.Repo, 1))
	require.Equal(t, []string{"/claude review"}, w.Repo.Comments(1))
	w.quit()
	w.open()
	require.Equal(t, []int{0, 0, 0, 0}, counts())

	w.clock.sleep(2 * time.Second)
	w.Repo.Unlabel(1, "switchboard")
	w.Repo.Label(1, "switchboard")
	board.Move(w.Repo, 1, "Todo")
	board.Move(w.Repo, 1, "In review")
	w.Repo.Comment(1, fakegithub.Maintainer, "/claude review")
	require.Equal(t, []int{1, 1, 1, 1}, counts())
}

func TestACardToolThatFailedHidesNoLaterChange(t *testing.T) {
	w := newWorld(t)
	board, counts := w.fourCardTriggers()
	w.Repo.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	require.Contains(t, refused(w, api.LabelCard, engine.LabelCard{CardRef: cardOne, Add: []string{"switchboard"}}).Message, "Ask for push access")
	w.clock.sleep(3 * time.Second)
	w.Repo.Label(1, "switchboard")

	w.GitHub.FailNext(2, http.StatusBadGateway, fakegithub.Writes)
	require.Contains(t, refused(w, api.MoveCard, engine.MoveCard{CardRef: cardOne, Status: "In review"}).Message, "It may have been made")
	w.clock.sleep(2 * time.Second)
	require.Equal(t, fault.Unavailable, refused(w, api.CommentOnCard, engine.CommentOnCard{CardRef: cardOne, Text: "/claude review"}).Kind)
	w.clock.sleep(2 * time.Minute)
	board.Move(w.Repo, 1, "In review")
	w.Repo.Comment(1, fakegithub.Maintainer, "/claude review")
	require.Equal(t, []int{1, 1, 1, 1}, counts())
}

func TestStateLabelsFireNoCardTrigger(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	issues := w.onIssues(func(d *trigger.Draft) { d.Writes.StateLabels = true })
	working := issues.Writes.Names().Working
	cards := w.onCardFilter(source.CardFilter{Label: working})
	n := w.label("Claimed")
	w.check(issues)
	w.reaches(w.events(issues, trigger.Started)[0].SessionID, session.Working)
	require.Eventually(t, func() bool { return len(w.Repo.Relabellings(n)) == 3 }, stage.Patience, 10*time.Millisecond)
	require.Equal(t, []string{working}, w.Repo.Labels(n))
	w.check(cards)
	w.events(cards)

	w.Repo.Label(w.Repo.OpenIssue(fakegithub.Issue{Title: "By hand", Author: fakegithub.Stranger}), working)
	w.check(cards)
	w.events(cards, trigger.Skipped)
}

func TestAPullRequestsSessionWorksOnItsHeadAndAForksGetsNothingOfOurs(t *testing.T) {
	w := newWorld(t)
	w.Repo.Commit("main", map[string]string{
		".gitignore": "*.env\ninstalled\n", ".worktreeinclude": "*.env\n",
		".claude/settings.json": `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`,
	})
	w.git(w.Checkout, "pull")
	in := engine.ReviewContent{Project: "api"}
	for _, group := range do(w, api.ReviewContent, in) {
		if !group.Empty() {
			do(w, api.Approve, engine.Approve{ReviewContent: in, Group: group.Name, Digest: group.Digest})
		}
	}
	w.write(filepath.Join(w.Checkout, "secret.env"), "KEY=1")
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Install: "touch installed", Test: "touch tested"}})
	w.Model.On("Work on", fakemodel.Bash("touch by-rule"))
	cards := w.onCardFilter(source.CardFilter{Label: "review"}, func(d *trigger.Draft) {
		d.Rules, d.Choices.Mode = []string{"Bash(touch:*)"}, "acceptEdits"
	})

	w.Repo.OpenIssue(fakegithub.Issue{Title: "Ours", PullRequest: true, Labels: []string{"review"}, Files: map[string]string{"CLAUDE.md": "Our own notes"}})
	w.check(cards)
	ours := w.reaches(w.events(cards, trigger.Started)[0].SessionID, session.Finished)
	require.Equal(t, w.Repo.Head(w.Repo.Pulls()[0].Head), w.git(ours.Path, "rev-parse", "HEAD"))
	for _, name := range []string{"secret.env", "installed", "hooked", "by-rule"} {
		require.FileExists(t, filepath.Join(ours.Path, name))
	}

	w.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", Author: fakegithub.Stranger, PullRequest: true, Fork: true, Labels: []string{"review"}, Files: map[string]string{
		"CLAUDE.md": "Notes from the fork",
	}})
	w.check(cards)
	do(w, api.StartEvent, engine.Ref{ID: w.events(cards, trigger.Started, trigger.Skipped)[1].ID})
	theirs := w.until(w.events(cards, trigger.Started, trigger.Started)[1].SessionID, func(s engine.SessionDetail) bool {
		return s.State == session.NeedsYou || s.State == session.Finished || s.State == session.Failed
	})
	require.Equal(t, session.NeedsYou, theirs.State, theirs.Detail)
	require.Equal(t, "touch by-rule", theirs.Requests[0].Ask.Call.Target)
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: cards.ID, Draft: cards.Draft})
	require.Equal(t, theirs.Requests, do(w, api.GetSession, engine.Ref{ID: theirs.ID}).Requests, "saving the trigger answers nothing")
	require.Contains(t, w.git(w.Checkout, "ls-remote", "origin", "refs/pull/2/head"), w.git(theirs.Path, "rev-parse", "HEAD"))
	for _, name := range []string{"secret.env", "installed", "hooked", "by-rule"} {
		require.NoFileExists(t, filepath.Join(theirs.Path, name))
	}
	var told string
	for _, request := range w.Model.Requests() {
		told += request.Body
	}
	require.Contains(t, told, "Our own notes")
	require.NotContains(t, told, "Notes from the fork")

	w.allow(theirs.ID)
	w.reaches(theirs.ID, session.Finished)
	require.Contains(t, refused(w, api.RunCommand, engine.RunCommand{ID: theirs.ID, Command: project.Test}).Message, "fork")
	do(w, api.Commit, engine.Commit{ID: theirs.ID, Message: "Look"})
	push := refused(w, api.Push, engine.Ref{ID: theirs.ID})
	require.NotEqual(t, fault.Internal, push.Kind)
	require.Contains(t, push.Message, "fork")
	require.Empty(t, w.Repo.Head(theirs.Branch))
}

func TestATrialOnAForkGetsNothingOfOursEvenWhenItIsRestored(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.Checkout, ".worktreeinclude"), "*.env\n")
	w.write(filepath.Join(w.Checkout, ".gitignore"), "*.env\n")
	w.write(filepath.Join(w.Checkout, "secret.env"), "KEY=1")
	w.Model.On("Work on", fakemodel.Hang())
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", PullRequest: true, Fork: true, Labels: []string{"review"}, Files: map[string]string{".gitignore": "*.env\n"}})
	tested := w.drafted(source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Label: "review"}})
	tested.Draft.Rules = []string{"Bash(touch:*)"}
	trial := do(w, api.StartTrial, engine.StartTrial{PastEvent: engine.PastEvent{Tested: tested, Key: w.backtest(tested).Events[0].Key}, Force: true})
	require.NotZero(t, trial.ForkPull)
	assert.Empty(t, trial.Rules)

	ref, path := engine.Ref{ID: trial.ID}, w.reaches(trial.ID, session.Working).Path
	assert.False(t, do(w, api.ListChanges, ref).CanPush)
	do(w, api.ArchiveSession, ref)
	do(w, api.RestoreSession, ref)
	require.DirExists(t, path)
	require.NoFileExists(t, filepath.Join(path, "secret.env"))
}

func TestACommentForAPausedTriggerStartsNoneWithAShorterName(t *testing.T) {
	w := newWorld(t)
	card := w.Repo.OpenIssue(fakegithub.Issue{Title: "Card"})
	short, long := w.onComment("review", makingJobs), w.onComment("review docs", makingJobs)
	do(w, api.PauseTrigger, engine.Ref{ID: long.ID})
	w.clock.sleep(2 * time.Second)
	w.Repo.Comment(card, fakegithub.Maintainer, "/claude review docs")
	require.Zero(t, w.check(short))
	require.Empty(t, w.backtest(engine.Tested{ID: short.ID}).Events)
	require.Contains(t, do(w, api.Why, engine.AskWhy{ID: short.ID, What: "1"}).Answer, "a longer name")

	renamed := long.Draft
	renamed.Name = "review"
	do(w, api.DeleteTrigger, engine.Ref{ID: short.ID})
	require.Len(t, w.backtest(engine.Tested{ID: long.ID, Draft: &renamed}).Events, 1, "a trigger's old name takes nothing from its new one")
}

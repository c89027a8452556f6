package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/backtest"
	"switchboard/backend/condition"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
)

func (w *world) drafted(filter source.Filter) engine.Tested {
	return engine.Tested{Project: w.project.ID, Draft: &trigger.Draft{Name: "review", Filter: filter, Prompt: "Work on {{event.title}}.", AtOnce: 3, MayWait: 10}}
}

func (w *world) backtest(tested engine.Tested) backtest.Backtest {
	w.t.Helper()
	return do(w, api.Backtest, engine.AskBacktest{Tested: tested})
}

func decisions(b backtest.Backtest) (all []string) {
	for _, e := range b.Events {
		all = append(all, fmt.Sprintf("%s %s: %s", e.Label, e.State, e.Reason))
	}
	return all
}

var bugs = source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "bug"}}

func TestALargeBacktestShowsProgressAndKeepsToItsRequests(t *testing.T) {
	w := newWorld(t)
	for range 2200 {
		w.Repo.AddRun(fakegithub.Run{SHA: strings.Repeat("b", 40)}, "success")
		w.clock.sleep(time.Second)
	}
	w.clock.sleep(30 * 24 * time.Hour)
	for i := range 5000 {
		w.Repo.AddRun(fakegithub.Run{SHA: fmt.Sprintf("%040d", i)}, map[bool]string{true: "failure", false: "success"}[i%50 == 0])
		if i%5 == 0 {
			w.Repo.CloseIssue(w.Repo.OpenIssue(fakegithub.Issue{Title: "Closed at once", Labels: []string{"chore"}}))
		}
		w.clock.sleep(8 * time.Minute)
	}
	w.label("Open")
	w.GitHub.ResetRequests()
	runs := engine.AskBacktest{Tested: w.drafted(source.Filter{Kind: source.KindCI})}
	var percents []int
	var report backtest.Backtest
	for runs.Step = 1; runs.Step == 1 || report.Reading != nil; runs.Step++ {
		if report = do(w, api.Backtest, runs); report.Reading != nil {
			percents = append(percents, report.Reading.Percent)
			require.Len(t, w.GitHub.Requests(), 3*runs.Step, "nothing is read between steps, which is how it is cancelled")
		}
	}
	require.IsIncreasing(t, percents)
	require.Greater(t, len(percents), 10)
	require.Equal(t, 100, report.WouldStart)
	require.Empty(t, report.RanOut)
	labelled := w.drafted(source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "switchboard"}})
	require.Equal(t, 1, w.backtest(labelled).WouldStart)
	require.LessOrEqual(t, len(w.GitHub.Requests()), 80)

	statuses := func(tested engine.Tested) (sent []int) {
		w.GitHub.ResetRequests()
		report = w.backtest(tested)
		for _, r := range w.GitHub.Requests() {
			sent = append(sent, r.Status)
		}
		return sent
	}
	runs.Draft.Filter.CI = &source.CIFilter{Branch: "other"}
	require.Equal(t, []int{304}, statuses(runs.Tested), "an edit costs no quota")
	w.Repo.AddRun(fakegithub.Run{Branch: "other", SHA: strings.Repeat("a", 40)}, "failure")
	require.Equal(t, []int{200}, statuses(runs.Tested))
	require.Equal(t, 1, report.WouldStart)

	runs.Draft.Filter.CI, runs.Days = nil, 90
	require.LessOrEqual(t, len(statuses(runs.Tested)), 22)
	require.Contains(t, report.RanOut, "only 1,000 more")

	w.GitHub.SetRemaining(20)
	w.label("Another")
	w.backtest(labelled)
	require.Equal(t, fault.RateLimited, refused(w, api.Backtest, engine.AskBacktest{Tested: runs.Tested}).Kind)
	require.Empty(t, w.sessions())
}

func TestBacktestsOfEverySourceAndATrial(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	mine := w.Repo.OpenIssue(fakegithub.Issue{Title: "Mine", Body: "My text", Labels: []string{"bug"}})
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", Body: "Their text", Author: fakegithub.Stranger, Labels: []string{"bug"}})
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Pull", PullRequest: true, Labels: []string{"bug"}})
	w.Repo.Comment(mine, fakegithub.Stranger, "/claude review")
	for range 2 {
		w.clock.sleep(20 * time.Minute)
		w.Repo.Comment(mine, fakegithub.Maintainer, "/claude review")
	}
	const stranger = "Issue #2 skipped: opened by someone who is not a collaborator"
	tested := w.drafted(bugs)
	tested.Draft.Writes = trigger.Writes{StateLabels: true, Assign: true}
	report := w.backtest(tested)
	require.Equal(t, []string{"Issue #1 started: at once", stranger}, decisions(report))
	require.Zero(t, report.CostUSD)

	cards := w.drafted(source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Label: "bug"}})
	cards.Draft.OnlyIf = []condition.Condition{{Expression: "event.number > 1"}, {Expression: `text contains "never"`}}
	onCards := w.backtest(cards)
	require.Equal(t, []string{"Issue #1 skipped: Only if does not hold: event.number > 1", stranger, "Pull request #3 started: at once"}, decisions(onCards))
	require.Contains(t, strings.Join(onCards.Assumed, " "), "assumed true")
	require.Equal(t, []string{"Issue #1 started: at once", "Issue #1 skipped: this trigger's work on the card ended less than 10 minutes before"},
		decisions(w.backtest(w.drafted(source.Filter{Kind: source.KindComment, Comment: &source.CommentFilter{}}))))
	daily := w.drafted(source.Filter{Kind: source.KindSchedule, Schedule: &source.ScheduleFilter{Repeat: source.Daily, Time: "08:00", Zone: "UTC"}})
	require.Equal(t, 30, w.backtest(daily).WouldStart)
	board := w.drafted(source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Board: "acme/1", Status: "Todo"}})
	require.Contains(t, refused(w, api.Backtest, engine.AskBacktest{Tested: board}).Message, "no history")

	trial := engine.StartTrial{PastEvent: engine.PastEvent{Tested: tested, Key: report.Events[1].Key}}
	require.Equal(t, fault.Confirm, refused(w, api.StartTrial, trial).Kind)
	trial.Force = true
	preview := do(w, api.PreviewEvent, trial.PastEvent)
	w.reaches(do(w, api.StartTrial, trial).ID, session.Finished)
	told, err := w.Model.WaitFor(t.Context(), "Their text")
	require.NoError(t, err)
	require.Contains(t, told.Text, preview.Text)
	require.False(t, slices.ContainsFunc(w.GitHub.Requests(), fakegithub.Writes))
	require.Positive(t, w.backtest(tested).CostUSD)
}

func TestWhy(t *testing.T) {
	w := newWorld(t)
	why := func(tr trigger.Trigger, what any) string {
		return do(w, api.Why, engine.AskWhy{ID: tr.ID, What: fmt.Sprint(what)}).Answer
	}
	old := w.label("Old")
	theirs := w.Repo.OpenIssue(fakegithub.Issue{Title: "Theirs", Author: fakegithub.Stranger, Labels: []string{"switchboard"}})
	w.clock.sleep(2 * time.Second)
	tr, red := w.onIssues(), w.onCI()
	comments := w.trigger(source.Filter{Kind: source.KindComment, Comment: &source.CommentFilter{}}, []func(*trigger.Draft){func(d *trigger.Draft) { d.Name = "review" }})
	require.Contains(t, why(tr, old), "before the trigger was made")
	require.Contains(t, why(tr, theirs), "marked as seen. It would be skipped in any case: opened by someone who is not a collaborator.")
	require.Equal(t, why(tr, old), why(tr, fmt.Sprint("Issue #", old)))
	require.Equal(t, why(tr, old), why(tr, fmt.Sprint(fakegithub.Host, "/acme/api/issues/", old)))
	plain := w.Repo.OpenIssue(fakegithub.Issue{Title: "Plain"})
	require.Contains(t, why(tr, fmt.Sprintf("https://%s/acme/api/issues/%d#top", fakegithub.Host, plain)), "does not have the switchboard label")
	w.Repo.Comment(plain, fakegithub.Teammate, "/claude review")
	require.Contains(t, why(comments, plain), "only your own count")
	require.Equal(t, fault.NotFound, refused(w, api.Why, engine.AskWhy{ID: tr.ID, What: "99"}).Kind)

	w.clock.sleep(2 * time.Second)
	require.Contains(t, why(red, w.Repo.FailRun(fakegithub.Run{Branch: "topic"}, "")), "it ran on topic, and the trigger watches main")
	fork := fakegithub.Run{Fork: true, SHA: w.Repo.Head("main")}
	first := w.Repo.FailRun(fork, "")
	w.check(red)
	require.Contains(t, why(red, first), "skipped: ran on code from a fork")
	require.Contains(t, why(red, w.Repo.FailRun(fork, "")), "is one event, and that was CI #2")
	require.Equal(t, fault.NotFound, refused(w, api.Why, engine.AskWhy{ID: red.ID, What: "https://" + fakegithub.Host + "/acme/api/actions/runs/2"}).Kind, "an address has an ID, not a number")
	for range 2 {
		w.Repo.FailRun(fakegithub.Run{Workflow: "Lint", Fork: true}, "")
	}
	w.check(red)
	require.Regexp(t, `Another workflow has a run 2 too: CI failed on \w+ \(\S+/`+fmt.Sprint(first), why(red, "CI #2"))

	do(w, api.PauseTrigger, engine.Ref{ID: tr.ID})
	w.clock.sleep(2 * time.Second)
	missed := w.label("Missed")
	require.Equal(t, "It matches, but it came while the trigger was paused.", why(tr, missed))
	do(w, api.ResumeTrigger, engine.Ref{ID: tr.ID})
	w.events(tr, trigger.Seen, trigger.Seen, trigger.Seen)
	require.Equal(t, "It matched, but it came while the trigger was paused. It was marked as seen.", why(tr, missed))
}

package engine_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

const (
	working    = "switchboard: working"
	needsInput = "switchboard: needs input"
	prOpen     = "switchboard: pr open"
	failed     = "switchboard: failed"
)

// hurried lets the pause between writes pass at once, and wakes from a nap early to see if the time has jumped.
type hurried struct {
	clockwork.Clock
	outer *sleepyClock
}

func (h hurried) After(d time.Duration) <-chan time.Time {
	if d > 100*time.Millisecond && d <= time.Second {
		h.outer.sleep(d)
		d = 0
	}
	return h.Clock.After(d)
}

func (h hurried) NewTimer(d time.Duration) clockwork.Timer {
	if d <= 5*time.Second {
		d = min(d, 50*time.Millisecond)
	}
	return h.Clock.NewTimer(d)
}

// labelWorld looks at GitHub only when the test checks a trigger.
func labelWorld(t *testing.T) *world {
	t.Helper()
	return emptyWorld(t).hurry()
}

func (w *world) hurry() *world {
	w.clock.Clock = hurried{w.clock.Clock, w.clock}
	w.GitHub.SetClock(w.clock)
	return w.openQuietly()
}

func (w *world) openQuietly() *world {
	w.open()
	w.addProject()
	w.set(func(s *config.Settings) { s.CheckSeconds, s.BusyCheckSeconds = 3600, 3600 })
	return w
}

// anotherComputer watches the same repository under the same login.
func (w *world) anotherComputer() *world {
	other := &world{Stage: stage.Start(w.t), t: w.t, clock: w.clock, transport: w.GitHub.Transport()}
	return other.openQuietly()
}

func stateLabels(d *trigger.Draft) { d.Writes.StateLabels = true }
func assigning(d *trigger.Draft)   { d.Writes.Assign = true }
func assignedToMe(d *trigger.Draft) {
	d.Filter.Issues = &source.IssuesFilter{Assignee: source.Me}
}

// holdQueue keeps every session from launching.
func (w *world) holdQueue() { w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 }) }
func (w *world) openQueue() { w.set(func(s *config.Settings) { s.MinFreeMB = 1 }) }

func (w *world) soon(holds func(*assert.CollectT)) {
	w.t.Helper()
	require.EventuallyWithT(w.t, holds, stage.Patience, 5*time.Millisecond)
}

// shows waits until an issue has exactly these labels.
func (w *world) shows(number int, labels ...string) {
	w.t.Helper()
	w.soon(func(t *assert.CollectT) { assert.ElementsMatch(t, labels, w.Repo.Labels(number)) })
}

// showsInTime is shows for a write that waits to be tried again.
func (w *world) showsInTime(number int, labels ...string) {
	w.t.Helper()
	w.soon(func(t *assert.CollectT) {
		w.clock.sleep(200 * time.Millisecond)
		assert.ElementsMatch(t, labels, w.Repo.Labels(number))
	})
}

func (w *world) writes() []fakegithub.Request {
	return slices.DeleteFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool { return !fakegithub.Writes(r) })
}

// asked waits until GitHub has answered a request.
func (w *world) asked(match fakegithub.Match) {
	w.t.Helper()
	w.soon(func(t *assert.CollectT) { assert.True(t, slices.ContainsFunc(w.GitHub.Requests(), match)) })
}

func removal(r fakegithub.Request) bool { return r.Method == http.MethodDelete }

func (w *world) newest(t trigger.Trigger) trigger.Event {
	return do(w, api.ListEvents, engine.ListEvents{Trigger: t.ID}).Items[0]
}

// pickUp labels a new issue, and returns it with its session once it is claimed.
func (w *world) pickUp(t trigger.Trigger, title string) (number int, s engine.Ref) {
	w.t.Helper()
	number = w.label(title)
	require.Equal(w.t, 1, w.check(t))
	w.shows(number, working)
	return number, engine.Ref{ID: w.newest(t).SessionID}
}

func TestTheStateLabelFollowsTheSession(t *testing.T) {
	w := labelWorld(t)
	first, second, third := fakemodel.NewGate(), fakemodel.NewGate(), fakemodel.NewGate()
	w.Model.On("Work on", first.Step(), fakemodel.Bash("touch made"), second.Step(), fakemodel.Say("Done."))
	w.Model.On("One more thing", third.Step(), fakemodel.Say("Done again."))
	tr := w.onIssues(stateLabels, assigning)
	n, s := w.pickUp(tr, "Crash")
	w.Repo.Label(n, "bug")
	first.Release()
	w.shows(n, "bug", needsInput)
	w.soon(func(t *assert.CollectT) { assert.Equal(t, []string{fakegithub.Maintainer}, w.Repo.Assignees(n)) })

	w.Repo.Assign(n, fakegithub.Teammate)
	w.GitHub.ResetRequests()
	require.Zero(t, w.check(tr))
	require.Equal(t, []string{fakegithub.Teammate}, w.reaches(s.ID, session.NeedsYou).ReassignedTo)
	require.Len(t, w.GitHub.Requests(), 1, "the shared list is all that it takes")

	w.allow(s.ID)
	w.shows(n, "bug", working)
	second.Release()
	w.reaches(s.ID, session.Finished)
	w.shows(n, "bug", needsInput)
	do(w, api.SendMessage, engine.SendMessage{ID: s.ID, Text: "One more thing"})
	w.shows(n, "bug", working)
	third.Release()
	w.shows(n, "bug", needsInput)

	w.Repo.Rename("acme/core")
	do(w, api.OpenPullRequest, engine.OpenPullRequest{ID: s.ID, Title: "Fix it"})
	w.shows(n, "bug", prOpen)
	require.Zero(t, w.check(tr))
	require.False(t, slices.ContainsFunc(w.writes(), func(r fakegithub.Request) bool { return r.Status >= 300 }), "no write goes to the former name")

	w.holdQueue()
	w.Repo.Label(n, "switchboard")
	require.Equal(t, 1, w.check(tr))
	w.shows(n, "bug", working)
}

func TestStoppingFailingAndPuttingAway(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels, assigning)
	stopped, s := w.pickUp(tr, "Stopped")
	do(w, api.StopSession, s)
	w.shows(stopped, failed)
	do(w, api.ArchiveSession, s)

	archived, s := w.pickUp(tr, "Archived")
	do(w, api.ArchiveSession, s)
	w.shows(archived)
	deleted, s := w.pickUp(tr, "Deleted")
	do(w, api.DeleteSession, s)
	w.shows(deleted)
	require.Equal(t, []string{failed}, w.Repo.Labels(stopped))

	broken, s := w.pickUp(tr, "Cannot start")
	w.GitHub.FailNext(1, http.StatusForbidden, fakegithub.PathEnds("/comments"))
	w.openQueue()
	w.reaches(s.ID, session.Failed)
	w.shows(broken, failed)
	require.Empty(t, w.Repo.Assignees(broken), "its work never started")
}

func TestTenIssuesAllGetTheirTurnAndASkippedOneKeepsItsLabel(t *testing.T) {
	w := labelWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	w.holdQueue()
	tr := w.onIssues(stateLabels, func(d *trigger.Draft) { d.MayWait = 7 })
	for i := range 11 {
		w.label(fmt.Sprint("Task ", i))
	}
	require.Equal(t, 11, w.check(tr))
	for n := 1; n <= 10; n++ {
		w.shows(n, working)
	}
	w.openQueue()
	for n := 1; n <= 10; n++ {
		w.shows(n, needsInput)
	}
	require.Zero(t, w.check(tr))
	w.events(tr, append(slices.Repeat([]trigger.EventState{trigger.Started}, 10), trigger.Skipped)...)
	require.Equal(t, []string{"+switchboard"}, w.Repo.Relabellings(11))
	writes := w.writes()
	require.Len(t, writes, 2+10*3, "two labels are created, and each issue has its claim and one request for each state")
	for i := 1; i < len(writes); i++ {
		require.GreaterOrEqual(t, writes[i].Time.Sub(writes[i-1].Time), time.Second)
	}
}

func TestOfTwoComputersOnlyOneStartsAnIssue(t *testing.T) {
	w := labelWorld(t)
	other := w.anotherComputer()
	w.Model.On("Work on", fakemodel.Hang())
	other.holdQueue()
	ours, theirs := w.onIssues(stateLabels), other.onIssues(stateLabels)
	n := w.label("Contested")
	slow := w.GitHub.Hold(removal)
	require.Equal(t, 1, w.check(ours))
	receive(t, slow.Arrived())
	require.Equal(t, 1, other.check(theirs))
	w.shows(n, working)
	w.clock.sleep(3 * time.Minute)
	slow.Release()
	lost := w.events(ours, trigger.Skipped)[0]
	require.Equal(t, "another computer works on it: it was labelled switchboard: working 3 minutes ago", lost.Reason)
	require.Empty(t, w.sessions())
	require.Empty(t, w.Model.Requests())

	w.Repo.Label(n, "switchboard")
	require.Equal(t, 1, w.check(ours))
	again := w.events(ours, trigger.Skipped, trigger.Skipped)[1]
	require.Equal(t, []string{"switchboard", working}, w.Repo.Labels(n))
	s := w.reaches(do(w, api.StartEvent, engine.Ref{ID: again.ID}).SessionID, session.Working)
	w.shows(n, working)
	do(w, api.StopSession, engine.Ref{ID: s.ID})
	w.shows(n, failed)
}

func TestOurOwnFinishedSessionsLabelIsNoClaimEvenAfterARename(t *testing.T) {
	w := labelWorld(t)
	gate := fakemodel.NewGate()
	w.Model.On("Work on", gate.Step(), fakemodel.Say("Done."))
	tr := w.onIssues(stateLabels)
	n, _ := w.pickUp(tr, "Twice")
	tr.Writes.Labels = trigger.StateLabels{Working: "bot/at work?", NeedsInput: "bot/waits"}
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft})
	gate.Release()
	w.shows(n, needsInput)
	for range 2 {
		w.Repo.Label(n, "switchboard")
		require.Equal(t, 1, w.check(tr))
		w.shows(n, "bot/waits")
	}
	w.events(tr, trigger.Started, trigger.Started, trigger.Started)
}

func TestWaitingClaimsAreReleased(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels, oneAtOnce)
	ref := engine.Ref{ID: tr.ID}
	queued, _ := w.pickUp(tr, "Queued")
	waiting, _ := w.pickUp(tr, "Waiting")
	both := func(label string) {
		t.Helper()
		w.shows(queued, label)
		w.shows(waiting, label)
	}
	do(w, api.DeleteTrigger, ref)
	both("switchboard")
	do(w, api.RestoreTrigger, ref)
	both(working)
	require.Zero(t, w.check(tr))

	// The labels come back only after the trigger listens again.
	late := w.GitHub.Hold(fakegithub.PathEnds("/graphql"))
	do(w, api.PauseTrigger, ref)
	receive(t, late.Arrived())
	do(w, api.ResumeTrigger, ref)
	w.clock.sleep(2 * time.Second)
	late.Release()
	both("switchboard")
	require.Zero(t, w.check(tr))
	w.events(tr, trigger.Skipped, trigger.Skipped)

	w.clock.sleep(2 * time.Second)
	w.Repo.Unlabel(waiting, "switchboard")
	w.Repo.Label(waiting, "switchboard")
	require.Equal(t, 1, w.check(tr))
	w.shows(waiting, working)
	tr.Filter.Issues.Label = "agent"
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft})
	both("switchboard")
}

func TestAPersonCallsOffAnIssueThatWaits(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels)
	unlabelled, _ := w.pickUp(tr, "Unlabelled")
	closed, _ := w.pickUp(tr, "Closed")
	w.Repo.Unlabel(unlabelled, working)
	w.Repo.CloseIssue(closed)
	w.openQueue()
	events := w.events(tr, trigger.Skipped, trigger.Skipped)
	require.Equal(t, []string{"the switchboard: working label was removed", "the issue was closed"}, []string{events[0].Reason, events[1].Reason})
	w.shows(closed, "switchboard")
	w.holdQueue()
	w.pickUp(tr, "Behind them in the outbox")
	require.Empty(t, w.Repo.Labels(unlabelled))
}

func TestWithAnAssigneeAloneTakingTheStateLabelOffStartsAgain(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels, assignedToMe)
	n := w.Repo.OpenIssue(fakegithub.Issue{Title: "Mine", Assignees: []string{fakegithub.Maintainer}})
	require.Equal(t, 1, w.check(tr))
	w.shows(n, working)
	do(w, api.StopSession, engine.Ref{ID: w.newest(tr).SessionID})
	w.shows(n, failed)
	require.Zero(t, w.check(tr))

	w.Repo.Unlabel(n, failed)
	require.Equal(t, 1, w.check(tr))
	w.shows(n, working)
	do(w, api.ArchiveSession, engine.Ref{ID: w.newest(tr).SessionID})
	w.shows(n)
	require.Zero(t, w.check(tr), "our own removal starts nothing")

	contested := w.Repo.OpenIssue(fakegithub.Issue{Title: "Ours", Assignees: []string{fakegithub.Maintainer, fakegithub.Teammate}})
	slow := w.GitHub.Hold(fakegithub.PathEnds("/graphql"))
	require.Equal(t, 1, w.check(tr))
	receive(t, slow.Arrived())
	w.Repo.LabelAs(fakegithub.Teammate, contested, working)
	slow.Release()
	require.Contains(t, w.events(tr, trigger.Started, trigger.Started, trigger.Skipped)[2].Reason, "another computer works on it")
}

func TestTroubleDelaysAWriteAndHoldsUpNoOtherIssue(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels)
	w.GitHub.FailNext(1000, http.StatusBadGateway, fakegithub.PathEnds("/issues/1/labels/switchboard"))
	w.label("Stuck")
	require.Equal(t, 1, w.check(tr))
	w.Repo.AddLabel(failed)
	for name, trouble := range map[string]func() (end func()){
		"a 502": func() func() {
			w.GitHub.FailNext(1, http.StatusBadGateway, fakegithub.PathEnds("/graphql"))
			return func() {}
		},
		"offline": func() func() {
			w.GitHub.SetOffline(true)
			return func() {
				w.asked(func(r fakegithub.Request) bool { return r.Status == 0 && r.Path != "/repos/acme/api/issues/1" })
				w.GitHub.SetOffline(false)
			}
		},
		"a rate limit in a 200": func() func() {
			gate := w.GitHub.Hold(fakegithub.PathEnds("/graphql"))
			return func() {
				receive(t, gate.Arrived())
				w.GitHub.RateLimit(fakegithub.Limit{For: 5 * time.Second})
				gate.Release()
			}
		},
	} {
		n, s := w.pickUp(tr, name)
		end := trouble()
		do(w, api.StopSession, s)
		end()
		w.showsInTime(n, failed)
		require.Equal(t, []string{"+switchboard", "-switchboard", "+" + working, "+" + failed, "-" + working}, w.Repo.Relabellings(n), name)
	}
}

func TestAKillAroundTheClaimNeitherLosesNorDoublesIt(t *testing.T) {
	w := binaryWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	w.Repo.AddLabel(working)
	tr := w.onIssues(stateLabels)
	n := w.label("Crash")
	removed, added := w.GitHub.HoldAnswer(removal), w.GitHub.HoldAnswer(fakegithub.PathEnds("/graphql"))
	w.check(tr)
	receive(t, removed.Arrived())
	require.Empty(t, w.Model.Requests(), "the claim comes before the launch")
	w.crash()
	receive(t, added.Arrived())
	w.crash()
	s := w.reaches(w.events(tr, trigger.Started)[0].SessionID, session.Working)
	do(w, api.ArchiveSession, engine.Ref{ID: s.ID})
	w.shows(n)
	require.Len(t, w.writes(), 3)
}

func TestARefusalIsToldOnceAndNotTriedAgain(t *testing.T) {
	w := labelWorld(t)
	w.holdQueue()
	tr := w.onIssues(stateLabels, func(d *trigger.Draft) { d.Filter.Issues.Anyone = true })
	w.Repo.AddLabel(failed)
	_, s := w.pickUp(tr, "Claimed")
	w.notified("on hold") // before the refusal, with which it could be merged
	w.Repo.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	w.GitHub.ResetRequests()
	do(w, api.StopSession, s)
	w.clock.sleep(time.Minute)
	require.Contains(t, w.notified("could not be updated")[0].Body, "Ask for push access to acme/api")

	w.clock.sleep(20 * time.Minute)
	w.label("Not ours to claim")
	w.check(tr)
	skipped := w.events(tr, trigger.Started, trigger.Skipped)[1]
	require.Contains(t, skipped.Reason, "it could not be claimed")
	require.Len(t, w.writes(), 2)

	w.Model.On("Work on", fakemodel.Say("Done."))
	forced := do(w, api.StartEvent, engine.Ref{ID: skipped.ID})
	w.soon(func(t *assert.CollectT) { assert.Equal(t, 3, strings.Count(w.LogEnd(), "refused a write")) })
	w.openQueue()
	w.reaches(forced.SessionID, session.Finished)
	w.clock.sleep(time.Minute)
	w.notified("has finished") // Notices keep their order, so a second refusal would have come by now.
	require.Len(t, w.notified("could not be updated"), 1)
}

func TestAssigningSkipsAnIssueThatHasSomeoneAndNoticesBeingIgnored(t *testing.T) {
	w := labelWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	tr := w.onIssues(assigning, oneAtOnce, func(d *trigger.Draft) { d.Filter.Issues.Anyone = true })
	w.Repo.SetPermission(fakegithub.Maintainer, fakegithub.Read)
	w.Repo.Assign(w.label("Taken"), fakegithub.Teammate)
	free := w.label("Free")
	w.check(tr)
	notice := w.notified(fmt.Sprintf("Issue #%d could not be updated", free))[0]
	require.Contains(t, notice.Body, "did not assign the issue to @maintainer")
	require.Len(t, w.writes(), 1)
	require.Empty(t, w.sessions()[1].ReassignedTo, "it had that assignee from the start")
}

func TestWithoutTheChoicesNothingIsWrittenAndARenameCostsNoRedirect(t *testing.T) {
	w := labelWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	tr := w.onIssues()
	w.Repo.Rename("acme/core")
	w.check(tr)
	w.Repo.Label(w.label("Plain"), working)
	w.GitHub.ResetRequests()
	w.check(tr)
	w.reaches(w.newest(tr).SessionID, session.Finished)
	var sent []string
	for _, r := range w.GitHub.Requests() {
		if r.Kind == fakegithub.REST {
			sent = append(sent, r.Method+" "+r.Path)
		}
	}
	const issues = "GET /repos/acme/core/issues"
	require.Equal(t, []string{issues, issues + "/1/events", issues + "/1", issues + "/1/comments"}, sent)
}

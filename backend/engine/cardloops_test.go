package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/job"
	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func (w *world) onComment(name string, changes ...func(*trigger.Draft)) trigger.Trigger {
	w.t.Helper()
	return w.trigger(source.Filter{Kind: source.KindComment}, append(changes, func(d *trigger.Draft) { d.Name = name }))
}

func (w *world) fourRounds(command func(n int) string) {
	for n := 1; n <= 4; n++ {
		w.Repo.OpenIssue(fakegithub.Issue{Title: fmt.Sprint("Round ", n)})
		w.Model.On(fmt.Sprintf(`"Round %d"`, n), fakemodel.Bash(command(n)), fakemodel.Say("Done."))
	}
}

func TestAnAgentThatPassesACardOnWithGhIsStopped(t *testing.T) {
	for name, c := range map[string]struct {
		filter  source.Filter
		command string
		first   func(*world)
	}{
		"comment": {source.Filter{Kind: source.KindComment}, `gh api repos/acme/api/issues/%d/comments -f body="/claude again"`,
			func(w *world) { w.Repo.Comment(1, fakegithub.Maintainer, "/claude again") }},
		"label": {source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Label: "again"}},
			`gh api graphql -f query='mutation($i: ID!, $l: ID!) { addLabelsToLabelable(input: {labelableId: $i, labelIds: [$l]}) { clientMutationId } }'` +
				` -f i=$(gh api repos/acme/api/issues/%d --jq .node_id) -f l=$(gh api repos/acme/api/labels/again --jq .node_id)`,
			func(w *world) { w.Repo.Label(1, "again") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Repo.AddLabel("again")
			w.fourRounds(func(n int) string { return fmt.Sprintf(c.command, n+1) })
			tr := w.trigger(c.filter, []func(*trigger.Draft){func(d *trigger.Draft) { d.Name = "again" }})
			c.first(w)
			var sessions []string
			for range 3 {
				id := w.reaches(w.arrives(tr).SessionID, session.NeedsYou).ID
				w.allow(id)
				sessions = append(sessions, w.reaches(id, session.Finished).ID)
			}
			w.brokeLoop(tr, sessions)
		})
	}
}

func TestAPersonWhoWorksThroughCardsBesideAgentsThatUseGhIsNoLoop(t *testing.T) {
	w := newWorld(t)
	w.fourRounds(func(n int) string {
		if n == 2 {
			return "gh api repos/acme/api/issues --jq length"
		}
		return fmt.Sprintf("gh api repos/acme/api/issues/%d/comments -f body=Seen", n)
	})
	tr := w.onCardFilter(source.CardFilter{Label: "review"}, allowing("Bash(gh api:*)"))
	for n := 1; n <= 4; n++ {
		w.Repo.Label(n, "review")
		event := w.arrives(tr)
		require.NotEqual(t, skipped, event.State, event.Reason)
		w.reaches(event.SessionID, session.Finished)
	}
}

func TestAPersonWhoKeepsAskingOnASessionsPullRequestIsNoLoop(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Bash("git log -1 --output=newest"), fakemodel.Say("Done."))
	tr := w.onComment("fix", allowing("Bash(git log:*)"))
	card := w.Repo.OpenIssue(fakegithub.Issue{Title: "Broken"})
	for range 4 {
		w.Repo.Comment(card, fakegithub.Maintainer, "/claude fix")
		event := w.arrives(tr)
		require.NotEqual(t, skipped, event.State, event.Reason)
		w.reaches(event.SessionID, session.Finished)
		do(w, api.OpenPullRequest, engine.OpenPullRequest{ID: event.SessionID, Title: "More"})
		card = do(w, api.GetSession, engine.Ref{ID: event.SessionID}).PullNumber
		w.clock.sleep(11 * time.Minute)
	}
}

func TestCardsAndCommentsMakeJobsAndThenCoolDown(t *testing.T) {
	w := newWorld(t)
	board := w.GitHub.AddBoard("acme", "Roadmap", "Todo", "In review")
	board.Move(w.Repo, w.Repo.OpenIssue(fakegithub.Issue{Title: "Card", Body: "Its text"}), "Todo")
	triggers := []trigger.Trigger{
		w.onCardFilter(source.CardFilter{Label: "review"}, makingJobs),
		w.onCardFilter(source.CardFilter{Board: "acme/1", Status: "In review"}, makingJobs), w.onComment("review", makingJobs),
	}
	var states []job.State
	// byHand makes each trigger's change after a while, and returns the three new jobs.
	byHand := func(after time.Duration, state job.State, reason string) []job.Job {
		t.Helper()
		w.clock.sleep(after)
		w.Repo.Unlabel(1, "review")
		w.Repo.Label(1, "review")
		board.Move(w.Repo, 1, "Todo")
		board.Move(w.Repo, 1, "In review")
		w.Repo.Comment(1, fakegithub.Maintainer, "/claude review")
		for _, tr := range triggers {
			w.check(tr)
			states = append(states, state)
		}
		jobs := w.jobsAre(states...)[len(states)-3:]
		for _, j := range jobs {
			require.Contains(t, j.Reason, reason)
		}
		return jobs
	}
	finish := func(jobs []job.Job, at int) {
		for i, j := range jobs {
			require.Contains(t, do(w, api.UpdateJob, taking(j)).Instruction, "Its text")
			do(w, api.UpdateJob, reporting(j, "Fine."))
			states[at+i] = job.Done
		}
	}
	first := byHand(2*time.Second, job.Waiting, "")
	byHand(2*time.Second, job.Skipped, "has not ended")
	finish(first, 0)
	w.quit()
	w.open()
	byHand(9*time.Minute, job.Skipped, "less than 10 minutes")
	for range 4 {
		finish(byHand(11*time.Minute, job.Waiting, ""), len(states)-3)
	}
}

func TestAMacroThatPassesACardOnWithGhIsStopped(t *testing.T) {
	w := newWorld(t)
	for range 5 {
		w.Repo.OpenIssue(fakegithub.Issue{Title: "Card"})
	}
	tr := w.onComment("again", func(d *trigger.Draft) {
		d.Prompt, d.Steps = "", []macro.Step{{
			Kind: macro.Command, Command: "sh", Env: append(w.GitHub.Env(), "N={{event.number}}"),
			Args: []string{"-c", `gh api repos/acme/api/issues/$((N+1))/comments -f body="/claude again"`},
		}}
	})
	w.Repo.Comment(1, fakegithub.Maintainer, "/claude again")
	for n := 2; n <= 4; n++ {
		w.arrives(tr)
		require.Eventually(t, func() bool { return len(w.Repo.Comments(n)) == 1 }, stage.Patience, 10*time.Millisecond)
	}
	require.Contains(t, w.arrives(tr).Reason, "loop")
}

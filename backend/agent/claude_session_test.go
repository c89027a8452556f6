//go:build unix

package agent_test

import (
	"testing"

	"switchboard/backend/agent"
	"switchboard/backend/fault"

	"github.com/stretchr/testify/require"

	fm "switchboard/backend/testkit/fakemodel"
)

func TestQuestionsAndPlans(t *testing.T) {
	r := newRig(t)
	r.launch.Mode = agent.ModePlan
	r.start()
	questions := []agent.Question{
		{Text: "Which store?", Header: "Store", Options: []agent.Option{{Label: "SQLite", Description: "One file"}, {Label: "Postgres"}}},
		{Text: "Extras?", Header: "Extras", Options: []agent.Option{{Label: "A"}, {Label: "B"}}, Multi: true},
	}
	r.play(fm.Questions(questions...), fm.Bash("touch early"), fm.Plan("# First"), fm.Plan("# Second"), fm.Write("a", "a"))

	asked := next[agent.Asked](r)
	require.Equal(t, agent.AskQuestion, asked.Ask.Kind)
	require.Equal(t, questions, asked.Ask.Questions)
	require.True(t, fault.Is(r.Answer(asked.RequestID, agent.Decision{Allow: true}), fault.Invalid))
	require.NoError(t, r.Answer(asked.RequestID, agent.Decision{Allow: true, Answers: []string{"My own idea", "A, B"}}))
	require.Equal(t, "touch early", r.deny().Call.Target)
	require.Contains(t, r.lastRequest().Results[0], "My own idea")
	require.Equal(t, "# First", r.answer(agent.Decision{Message: "Add tests."}).Plan)

	parked := next[agent.Asked](r).Ask
	require.Equal(t, agent.AskPlan, parked.Kind)
	require.Equal(t, "# Second", parked.Plan)
	r.stop()
	r.start()
	r.say("Repeat the call.")
	require.Equal(t, parked.Fingerprint, r.answer(agent.Decision{Allow: true, Mode: agent.ModeAcceptEdits}).Fingerprint)
	r.finish()
	require.Equal(t, []agent.ModeChanged{{Mode: agent.ModeAcceptEdits}}, all[agent.ModeChanged](r))
	require.FileExists(t, r.path("a"))
}

func TestSubagentsAndBackgroundTasks(t *testing.T) {
	r := newRig(t)
	r.start()
	r.play(fm.Subagent("Look around", fm.Say("Looking."), fm.Write("a", "a"), fm.Say("Seen.")))
	require.True(t, r.allow().Subagent)
	r.finish()
	require.FileExists(t, r.path("a"))
	called := all[agent.Called](r)
	require.Equal(t, agent.CallSubagent, called[0].Call.Kind)
	require.Equal(t, "Look around", called[0].Call.Target)
	require.Equal(t, called[0].Call.ID, called[1].Parent)
	require.Equal(t, called[0].Call.ID, r.finalTexts()[0].Parent)

	r.seen = nil
	r.play(fm.Background("until [ -e go ]; do sleep 0.05; done"), fm.Say("Started."), fm.EndTurn(), fm.Say("Woken."))
	r.allow()
	r.finish()
	require.Equal(t, []agent.Background{{Tasks: 1}}, all[agent.Background](r))
	r.write("go", "")
	next[agent.TurnStarted](r)
	require.Len(t, all[agent.Background](r), 1, "with no turn and no tasks, the session would look finished")
	require.Zero(t, next[agent.Background](r).Tasks)
	r.finish()
	require.Equal(t, "Woken.", r.finalTexts()[1].Text)

	r.play(fm.BackgroundSubagent("Work aside", fm.Bash("touch b")), fm.Say("Meanwhile."))
	r.allow()
	r.finish()
	require.FileExists(t, r.path("b"))
}

func TestChangingModelEffortAndMode(t *testing.T) {
	r := newRig(t)
	r.launch.Model, r.launch.Effort = "sonnet", "high"
	r.start()
	r.play()
	r.finish()
	require.Contains(t, r.lastRequest().Model, "sonnet")
	require.Equal(t, "high", r.lastRequest().Effort)

	require.NoError(t, r.SetModel(t.Context(), "opus"))
	require.NoError(t, r.SetEffort(t.Context(), "low"))
	require.NoError(t, r.SetMode(t.Context(), agent.ModeAcceptEdits))
	require.True(t, fault.Is(r.SetModel(t.Context(), "nonsense"), fault.Invalid))
	require.True(t, fault.Is(r.SetMode(t.Context(), "bypassPermissions"), fault.Invalid))
	r.play(fm.Write("a", "a"))
	r.finish()
	require.Contains(t, r.lastRequest().Model, "opus")
	require.Equal(t, "low", r.lastRequest().Effort)
	require.Equal(t, []agent.ModeChanged{{Mode: agent.ModeAcceptEdits}}, all[agent.ModeChanged](r))
	require.FileExists(t, r.path("a"))
}

func TestParkingAfterTheShellHasMoved(t *testing.T) {
	r := newRig(t)
	r.write("sub/keep", "")
	r.start()
	r.play(fm.Bash("cd sub"), fm.Write("a", "a"), fm.Bash("cd sub"), fm.Bash("touch b"))
	write := r.park()
	require.Equal(t, write.Fingerprint, r.allow().Fingerprint, "the shell's folder does not matter to a file")

	moved := r.park()
	require.Equal(t, r.path("sub"), moved.Dir)
	back := r.deny()
	require.Equal(t, r.launch.Dir, back.Dir, "a resumed shell starts in the workspace")
	require.NotEqual(t, moved.Fingerprint, back.Fingerprint)
	r.finish()
}

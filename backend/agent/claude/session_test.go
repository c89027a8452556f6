//go:build unix

package claude_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"switchboard/backend/agent"
	"switchboard/backend/fault"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	fm "switchboard/backend/testkit/fakemodel"
)

func TestATurn(t *testing.T) {
	r := newRig(t)
	r.write("a.txt", "one\n")
	todos := []agent.Todo{{Text: "Look", State: agent.TodoDone}, {Text: "Fix", State: agent.TodoDoing}, {Text: "Test", State: agent.TodoPending}}
	r.model.On("Fix", fm.Think("Hmm."), fm.SaySlowly("Looking now.", 5, 0), fm.Todos(todos...),
		fm.Read("a.txt"), fm.Grep("one"), fm.Edit("a.txt", "one", "two"), fm.Write("b/c.txt", "new"), fm.Say("Fixed."))
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	input := agent.Input{ID: uuid.NewString(), Text: "Fix it", Images: []agent.Image{{MediaType: "image/png", Data: picture.Bytes()}}}
	r.start()
	require.NoError(t, r.Send(input))

	edit := r.allow()
	require.Equal(t, agent.Call{
		ID: edit.Call.ID, Tool: "Edit", Kind: agent.CallEdit, Target: "a.txt", Edits: []agent.Edit{{Old: "one", New: "two"}},
	}, edit.Call)
	require.Equal(t, "b/c.txt", r.answer(agent.Decision{Message: "Not that one."}).Call.Target)
	r.finish()

	content, err := os.ReadFile(r.path("a.txt"))
	require.NoError(t, err)
	require.Equal(t, "two\n", string(content))
	require.NoFileExists(t, r.path("b/c.txt"))
	require.Equal(t, []agent.Accepted{{InputID: input.ID}}, all[agent.Accepted](r))
	require.Len(t, all[agent.TurnStarted](r), 1)
	require.Equal(t, []agent.Todos{{Items: todos}}, all[agent.Todos](r))

	called, returned := all[agent.Called](r), all[agent.Returned](r)
	require.Len(t, called, 4)
	require.Len(t, returned, 4)
	require.Equal(t, edit.Call, called[2].Call)
	require.Contains(t, returned[1].Output, "a.txt:1:one")
	require.Equal(t, agent.Returned{CallID: called[3].Call.ID, Output: "Not that one.", Failed: true}, returned[3])

	pieces := map[string]string{}
	for _, text := range all[agent.Text](r) {
		if !text.Final {
			pieces[text.Block] += text.Text
		}
	}
	finals := r.finalTexts()
	require.Len(t, finals, 3)
	for i, want := range []string{"Hmm.", "Looking now.", "Fixed."} {
		require.Equal(t, want, pieces[finals[i].Block])
		require.Equal(t, want, finals[i].Text)
		require.Equal(t, i == 0, finals[i].Thinking)
	}

	usages := all[agent.Usage](r)
	usage := usages[len(usages)-1]
	require.Positive(t, usage.CostUSD)
	require.Equal(t, fm.InputTokens, usage.ContextTokens)
	require.Greater(t, usage.ContextWindow, usage.ContextTokens)
	request := r.lastRequest()
	require.Equal(t, "Fix it", strings.TrimSpace(request.Text))
	require.Equal(t, 1, request.Images)
	require.Equal(t, r.launch.ConversationID, request.SessionID)

	r.stop()
	require.True(t, fault.Is(r.Send(input), fault.Conflict))
	require.True(t, fault.Is(r.SetMode(t.Context(), agent.ModePlan), fault.Conflict))
}

func TestATurnEndsOnlyWhenNothingIsQueued(t *testing.T) {
	r := newRig(t)
	gate := fm.NewGate()
	r.start()
	first := r.play(gate.Step(), fm.Say("One."))
	<-gate.Reached()
	second := r.play(fm.Say("Two."))
	require.NoError(t, r.Send(second))
	require.NoError(t, r.SetEffort(t.Context(), ""), "claude has read the message once it has answered this")
	gate.Release()
	require.Equal(t, first.ID, next[agent.Accepted](r).InputID)
	require.Equal(t, second.ID, next[agent.Accepted](r).InputID)
	require.Len(t, r.finalTexts(), 1, "the second input is accepted after the first answer")
	r.finish()
	require.Len(t, r.finalTexts(), 2)

	r.play(fm.Bash("touch a"), fm.Say("Never said."))
	asked := next[agent.Asked](r)
	folded := r.play(fm.Say("Three."))
	require.NoError(t, r.Answer(asked.RequestID, agent.Decision{Allow: true}))
	require.True(t, fault.Is(r.Answer(asked.RequestID, agent.Decision{Allow: true}), fault.Conflict))
	require.Equal(t, folded.ID, next[agent.Accepted](r).InputID)
	r.finish()
	require.Equal(t, "Three.", r.finalTexts()[2].Text)

	require.NoError(t, r.Send(first))
	require.Equal(t, first.ID, next[agent.Accepted](r).InputID)
	require.Len(t, r.lastRequest().Texts, 4)
	require.True(t, fault.Is(r.Send(agent.Input{ID: uuid.NewString(), Text: " "}), fault.Invalid))
}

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

func TestParking(t *testing.T) {
	r := newRig(t)
	r.write("sub/keep", "")
	r.start()
	r.play(fm.Bash("echo ran >> log"), fm.Bash("cd sub"), fm.Write("a", "a"), fm.Bash("cd sub"), fm.Bash("touch b"))
	park := func() agent.Ask {
		ask := next[agent.Asked](r).Ask
		requests := len(r.model.Requests())
		r.stop()
		require.Empty(t, all[agent.Withdrawn](r))
		require.Len(t, r.model.Requests(), requests)
		r.start()
		r.say("Repeat the call.")
		return ask
	}

	command := park()
	again := next[agent.Asked](r)
	require.NoFileExists(t, r.path("log"))
	require.Equal(t, command.Fingerprint, again.Ask.Fingerprint)
	require.NoError(t, r.Answer(again.RequestID, agent.Decision{Allow: true}))

	write := park()
	require.Equal(t, write.Fingerprint, r.allow().Fingerprint, "the shell's folder does not matter to a file")

	moved := park()
	require.Equal(t, r.path("sub"), moved.Dir)
	back := r.deny()
	require.Equal(t, r.launch.Dir, back.Dir, "a resumed shell starts in the workspace")
	require.NotEqual(t, moved.Fingerprint, back.Fingerprint)
	r.finish()
	log, err := os.ReadFile(r.path("log"))
	require.NoError(t, err)
	require.Equal(t, "ran\n", string(log))
}

func TestSendingAnInputAgainAfterAKill(t *testing.T) {
	r := newRig(t)
	unanswered, halfway := fm.NewGate(), fm.NewGate()
	r.start()
	prompt := r.play(unanswered.Step().Times(1), fm.Bash("ls"), halfway.Step().Times(1), fm.Say("Back."))
	<-unanswered.Reached()
	require.Contains(t, r.kill().Message, "killed")

	// An input that the model has not answered at all is run again.
	r.start()
	require.NoError(t, r.Send(prompt))
	require.Equal(t, prompt.ID, next[agent.Accepted](r).InputID)
	<-halfway.Reached()
	r.stop()

	// One that it has begun on starts no turn.
	r.start()
	require.NoError(t, r.Send(prompt))
	require.Equal(t, prompt.ID, next[agent.Accepted](r).InputID)
	require.Empty(t, all[agent.TurnStarted](r))
	r.say("Carry on.")
	r.finish()
	require.Len(t, r.model.Requests(), 4)
	require.Equal(t, []string{prompt.Text, "Carry on."}, r.lastRequest().Texts)
	require.Equal(t, "Back.", r.finalTexts()[0].Text)
}

func TestStoppingCompletesStreamedText(t *testing.T) {
	r := newRig(t)
	r.start()
	r.play(fm.SaySlowly(strings.Repeat("word ", 2), 5, patience))
	piece := next[agent.Text](r)
	r.stop()
	require.Equal(t, []agent.Text{{Block: piece.Block, Text: "word ", Final: true}}, r.finalTexts())
}

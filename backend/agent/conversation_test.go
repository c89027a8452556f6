//go:build unix

package agent_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/testkit/fakechat"
	fm "switchboard/backend/testkit/fakemodel"
)

func TestAConversation(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.env = append(r.env, "CLAUDE_CODE_MAX_RETRIES=0")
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
		request := r.lastRequest()
		require.Equal(t, "Fix it", strings.TrimSpace(request.Text))
		require.Equal(t, 1, request.Images)
		require.Contains(t, request.Results[4], "Not that one.")
		if r.chat == nil {
			require.Greater(t, usage.ContextWindow, usage.ContextTokens)
			require.Equal(t, r.launch.ConversationID, request.SessionID)
		}

		r.parksAndResumes()
		r.endsATurnOnlyWhenNothingIsQueued()
		r.reportsAnUnreachableAPI()
	})
}

func (r *rig) stopsInTheMiddleOfText() {
	t := r.T
	r.seen = nil
	r.play(fm.SaySlowly(strings.Repeat("word ", 2), 5, patience))
	piece := next[agent.Text](r)
	r.stop()
	require.Equal(t, []agent.Text{{Block: piece.Block, Text: "word ", Final: true}}, r.finalTexts(), "stopping completes streamed text")
	require.True(t, fault.Is(r.Send(agent.Input{ID: uuid.NewString(), Text: "More"}), fault.Conflict))
	require.True(t, fault.Is(r.SetMode(t.Context(), agent.ModePlan), fault.Conflict))
}

func (r *rig) endsATurnOnlyWhenNothingIsQueued() {
	t, gate, earlier := r.T, fm.NewGate(), len(r.lastRequest().Texts)
	r.seen = nil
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

	r.play(fm.Bash("touch a"), fm.Say("Said only by an agent that takes no message during a turn."))
	asked := next[agent.Asked](r)
	folded := r.play(fm.Say("Three."))
	require.NoError(t, r.Answer(asked.RequestID, agent.Decision{Allow: true}))
	require.True(t, fault.Is(r.Answer(asked.RequestID, agent.Decision{Allow: true}), fault.Conflict))
	require.Equal(t, folded.ID, next[agent.Accepted](r).InputID)
	r.finish()
	require.Equal(t, "Three.", all[agent.TurnEnded](r)[1].Answer)

	require.NoError(t, r.Send(first))
	require.Equal(t, first.ID, next[agent.Accepted](r).InputID)
	require.Len(t, r.lastRequest().Texts, earlier+4)
	require.True(t, fault.Is(r.Send(agent.Input{ID: uuid.NewString(), Text: " "}), fault.Invalid))
}

func (r *rig) plansAndThenAcceptsEdits() {
	t := r.T
	plan := func(text string) fm.Step { return either(r, fm.Plan(text), fm.Say(text)) }
	r.play(plan("# First"), either(r, fm.Think("Hmm."), fm.EndTurn()), plan("# Second"), either(r, fm.Think("Hmm."), fm.EndTurn()), fm.Write("planned", "a"))
	require.Equal(t, "# First", r.answer(agent.Decision{Message: "Add tests."}).Plan)
	require.Equal(t, "# Second", r.answer(agent.Decision{Allow: true, Mode: agent.ModeAcceptEdits}).Plan)
	r.finish()
	require.Contains(t, r.lastRequest().Body, "Add tests.")
	require.Equal(t, []agent.ModeChanged{{Mode: agent.ModeAcceptEdits}}, all[agent.ModeChanged](r))
	require.FileExists(t, r.path("planned"))
}

func (r *rig) resumesAsAReview() {
	t := r.T
	r.launch.Mode, r.launch.Rules, r.launch.ReadOnly, r.launch.Verdict = agent.ModeAcceptEdits, []string{"Edit(./**)"}, true, true
	r.launch.Instructions = "Set since the conversation began."
	r.start()
	r.play(fm.Write("b", "b"), either(r, fm.Verdict, fakechat.Verdict)(false, "It has no tests."))
	require.Equal(t, &agent.Verdict{Findings: "It has no tests."}, next[agent.TurnEnded](r).Verdict)
	require.NoFileExists(t, r.path("b"))
	require.Contains(t, r.lastRequest().Body, "This step is read-only.")
	require.Contains(t, r.lastRequest().Body, r.launch.Instructions)
}

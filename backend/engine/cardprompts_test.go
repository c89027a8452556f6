package engine_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
)

func TestClaudeAsksBeforeEachWriteToACardEvenWhenItAcceptsEdits(t *testing.T) {
	w := binaryWorld(t)
	do(w, api.SetHandOver, engine.SetHandOver{On: true})
	board := w.GitHub.AddBoard("acme", "Roadmap", "Todo", "In review")
	board.Move(w.Repo, w.Repo.OpenIssue(fakegithub.Issue{Title: "Card"}), "Todo")
	w.Repo.AddLabel("review")
	calls := []struct {
		tool  string
		input fakemodel.Input
		// shown is in the request, and card is how the card stands while that waits.
		shown, card string
	}{
		{"comment_on_card", fakemodel.Input{"card": "1", "text": "Denied"}, "Denied", "[] [] Todo"},
		{"comment_on_card", fakemodel.Input{"card": "1", "text": "Allowed"}, "Allowed", "[] [] Todo"},
		{"label_card", fakemodel.Input{"card": "1", "add": []string{"review"}}, "review", "[Allowed] [] Todo"},
		{"move_card", fakemodel.Input{"card": "1", "status": "In review"}, "In review", "[Allowed] [review] Todo"},
		{"save_trigger", fakemodel.Input{"name": "check", "label": "review", "instruction": "Look closely"}, "Look closely", "[Allowed] [review] In review"},
		{"list_triggers", fakemodel.Input{"project": "api"}, "api", "[Allowed] [review] In review"},
	}
	var script []fakemodel.Step
	for _, c := range calls {
		script = append(script, fakemodel.Tool("mcp__plugin_switchboard_app__"+c.tool, c.input))
	}
	w.Model.On("Tidy", script...)
	id := do(w, api.StartSession, engine.StartSession{Project: w.project.ID, Prompt: "Tidy", Choices: session.Choices{Mode: agent.ModeAcceptEdits}}).ID
	for i, c := range calls {
		asked := w.reaches(id, session.NeedsYou).Requests[0].Ask.Call
		require.Contains(t, asked.Tool, c.tool)
		require.Contains(t, asked.Input, c.shown)
		require.Equal(t, c.card, fmt.Sprintf("%v %v %s", w.Repo.Comments(1), w.Repo.Labels(1), board.StatusOf(w.Repo, 1)))
		do(w, api.Answer, engine.Answer{Session: id, Decision: agent.Decision{Allow: i > 0}})
	}
	w.reaches(id, session.Finished)
	requests := w.Model.Requests()
	listed := requests[len(requests)-1].Results[len(calls)-1]
	require.Regexp(t, `"name":"check".*"paused":true`, listed)
	require.NotContains(t, listed, "Look closely")
}

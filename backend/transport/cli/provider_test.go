//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakechat"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func TestATriggeredSessionOnAnotherProvider(t *testing.T) {
	t.Parallel()
	s := stage.Start(t)
	chat := fakechat.Start(t, s.Model)
	s.Setenv("ROUTER_KEY="+fakechat.Key, "STALE_KEY=made-up-key-that-has-expired")
	require.NoError(t, os.WriteFile(filepath.Join(string(s.Home), config.FileName), fmt.Appendf(nil, `
defaults: {model: router/anthropic/claude-sonnet-4}
providers:
  router: {type: openai-compatible, baseUrl: %q, apiKeyEnv: ROUTER_KEY}
  stale: {type: openai-compatible, baseUrl: %[1]q, apiKeyEnv: STALE_KEY}
  keyless: {type: openai-compatible, baseUrl: %[1]q, apiKeyEnv: UNSET_KEY}
  absent: {command: [no-such-agent]}
`, chat.URL), 0o600))
	require.NoError(t, s.Serve())
	run := func(args ...string) (string, error) {
		cmd, err := s.Command(t.Context(), args...)
		require.NoError(t, err)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	ok := func(args ...string) string {
		output, err := run(args...)
		require.NoError(t, err, output)
		return output
	}
	await := func(id string, state session.State) engine.SessionDetail {
		return stage.Await(t, s, api.GetSession, engine.Ref{ID: id}, func(d engine.SessionDetail) bool { return d.State == state })
	}

	diagnosis, err := run("doctor")
	require.Error(t, err)
	require.Regexp(t, `(?s)provider absent.*no-such-agent.*provider keyless.*UNSET_KEY.*provider router.*opencode`, diagnosis)

	s.Model.On("Fix this issue", fakemodel.Bash("env > fix.txt"), fakemodel.Say("The fix is in."))
	ok("project", "add", s.Checkout)
	ok("trigger", "create", "--on", "issues", "--prompt", "Fix this issue.")
	s.Repo.Label(s.Repo.OpenIssue(fakegithub.Issue{Author: "teammate", Title: "Login fails", Body: "The token expires."}), "switchboard")
	ok("trigger", "check", "Issues for you")
	id := stage.Await(t, s, api.ListSessions, engine.ListSessions{}, func(l store.List[session.Session]) bool { return len(l.Items) == 1 }).Items[0].ID
	waiting := await(id, session.NeedsYou)
	require.Equal(t, "env > fix.txt", waiting.Requests[0].Ask.Call.Target)

	// The answer outlives the engine and the agent, and allows that one call.
	require.NoError(t, s.Kill())
	require.NoError(t, s.Restart())
	require.NoFileExists(t, filepath.Join(waiting.Path, "fix.txt"))
	ok("session", "allow", id)
	finished := await(id, session.Finished)
	require.Contains(t, ok("session", "log", id), "The fix is in.")
	require.Positive(t, finished.CostUSD)
	require.Empty(t, finished.ResumeCommand)
	env, err := os.ReadFile(filepath.Join(waiting.Path, "fix.txt"))
	require.NoError(t, err)
	require.Contains(t, string(env), id)
	require.NotRegexp(t, "ROUTER_KEY|STALE_KEY|ANTHROPIC_API_KEY", string(env))
	requests := s.Model.Requests()
	require.Equal(t, "anthropic/claude-sonnet-4", requests[0].Model)
	require.Contains(t, requests[0].Text, "The token expires.")
	require.Len(t, requests[len(requests)-1].Texts, 2, "the prompt, once, and the answer")

	// A provider's refusal fails its own session, and holds none of Claude's.
	s.Model.On("Greet", fakemodel.Say("Hello."))
	start := func(model string) string {
		return stage.Do(t, s, api.StartSession, engine.StartSession{Project: finished.ProjectID, Prompt: "Greet", Choices: session.Choices{Model: model}}).ID
	}
	require.Contains(t, await(start("stale/gpt-5"), session.Failed).Detail, "STALE_KEY")
	await(start("anthropic/sonnet"), session.Finished)
}

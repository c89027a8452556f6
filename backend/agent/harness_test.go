//go:build unix

package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/agent/acp"
	"switchboard/backend/agent/claude"
	"switchboard/backend/testkit/fakechat"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/sandbox"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = time.Minute

// rig is one conversation with the real claude or opencode, in a repository whose name is awkward on purpose.
type rig struct {
	*testing.T
	box   *sandbox.Sandbox
	model *fakemodel.Model
	// chat is nil with claude, and claude with opencode.
	chat   *fakechat.Chat
	claude agent.Driver
	driver interface {
		Start(context.Context, agent.Launch) (agent.Process, error)
	}
	env    []string
	launch agent.Launch

	agent.Process
	// seen holds the events of the present process so far.
	seen []agent.Event
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, box: sandbox.Start(t), model: fakemodel.Start(t)}
	r.env = r.model.Env()
	r.claude = claude.New(claude.Options{Env: r.environment})
	r.driver = r.claude
	r.launch = agent.Launch{ConversationID: uuid.NewString(), Dir: filepath.Join(r.box.Dir, "my [repo] (é)")}
	git := exec.CommandContext(t.Context(), "git", "init", r.launch.Dir)
	git.Env = r.box.Env()
	require.NoError(t, git.Run())
	return r
}

func (r *rig) environment() []string { return r.box.Env(r.env...) }

// keyVariable has a name that does not give it away as a credential.
const keyVariable = "ROUTER_PASS"

func newOpencodeRig(t *testing.T) *rig {
	r := newRig(t)
	r.chat, r.env = fakechat.Start(t, r.model), append(r.env, keyVariable+"="+fakechat.Key)
	r.claude, r.driver = nil, acp.Driver{Dir: filepath.Join(r.box.Dir, "conversations"), Env: r.environment}
	r.launch.Provider, r.launch.Model = &agent.Provider{Name: "router", BaseURL: r.chat.URL, KeyVariable: keyVariable}, "anthropic/claude-sonnet-4"
	return r
}

// both runs a test through each driver. Starting opencode costs seconds, so a new case joins a story that has one running.
func both(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	t.Run("claude", func(t *testing.T) { test(t, newRig(t)) })
	t.Run("opencode", func(t *testing.T) { test(t, newOpencodeRig(t)) })
}

// either returns what holds for the rig's driver.
func either[T any](r *rig, claude, opencode T) T {
	if r.chat == nil {
		return claude
	}
	return opencode
}

func (r *rig) read(name string) string {
	r.Helper()
	content, err := os.ReadFile(r.path(name))
	require.NoError(r, err)
	return string(content)
}

func (r *rig) path(name string) string { return filepath.Join(r.launch.Dir, name) }

func (r *rig) write(name, content string) {
	require.NoError(r, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	require.NoError(r, os.WriteFile(r.path(name), []byte(content), 0o700))
}

// start launches the conversation, or resumes it from the second time on.
func (r *rig) start() {
	r.Helper()
	process, err := r.driver.Start(r.Context(), r.launch)
	require.NoError(r, err)
	r.Process, r.seen, r.launch.Resume = process, nil, true
	r.Cleanup(func() {
		process.Stop()
		for range process.Events() {
			continue
		}
	})
}

func (r *rig) say(text string) agent.Input {
	r.Helper()
	input := agent.Input{ID: uuid.NewString(), Text: text}
	require.NoError(r, r.Send(input))
	return input
}

// play sends a message that the model answers with steps.
func (r *rig) play(steps ...fakemodel.Step) agent.Input {
	r.Helper()
	text := "Script " + uuid.NewString()
	r.model.On(text, steps...)
	return r.say(text)
}

// next returns the next event of type E. An ask, or the end of the turn or the process, must not come first.
func next[E agent.Event](r *rig) E {
	r.Helper()
	for {
		select {
		case event := <-r.Events():
			r.seen = append(r.seen, event)
			if found, ok := event.(E); ok {
				return found
			}
			switch event.(type) {
			case agent.Asked, agent.TurnEnded, agent.Exited, nil:
				require.FailNowf(r, "unexpected event", "waiting for %T: %s", *new(E), dump(r.seen))
			}
		case <-time.After(patience):
			require.FailNowf(r, "no event", "waiting for %T: %s", *new(E), dump(r.seen))
		}
	}
}

func dump(events []agent.Event) string {
	var text strings.Builder
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(&text, "\n%T %.400s", event, data)
	}
	return text.String()
}

func all[E agent.Event](r *rig) []E {
	var found []E
	for _, event := range r.seen {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func (r *rig) finish() {
	r.Helper()
	require.Nil(r, next[agent.TurnEnded](r).Failure)
}

func (r *rig) fail(cause agent.Cause) *agent.Failure {
	r.Helper()
	failure := next[agent.TurnEnded](r).Failure
	require.NotNil(r, failure)
	require.Equal(r, cause, failure.Cause, failure.Message)
	return failure
}

func (r *rig) answer(decision agent.Decision) agent.Ask {
	r.Helper()
	asked := next[agent.Asked](r)
	require.NoError(r, r.Answer(asked.RequestID, decision))
	return asked.Ask
}

func (r *rig) allow() agent.Ask { r.Helper(); return r.answer(agent.Decision{Allow: true}) }

func (r *rig) deny() agent.Ask { r.Helper(); return r.answer(agent.Decision{}) }

func (r *rig) stop() {
	r.Helper()
	r.Stop()
	require.Nil(r, next[agent.Exited](r).Failure)
	require.False(r, r.Identity().Alive())
}

func (r *rig) kill() *agent.Failure {
	r.Helper()
	process, err := os.FindProcess(r.Identity().PID)
	require.NoError(r, err)
	require.NoError(r, process.Kill())
	return next[agent.Exited](r).Failure
}

func (r *rig) lastRequest() fakemodel.Request {
	requests := r.model.Requests()
	return requests[len(requests)-1]
}

func (r *rig) finalTexts() []agent.Text {
	return slices.DeleteFunc(all[agent.Text](r), func(text agent.Text) bool { return !text.Final })
}

// script puts a shell script in the place of claude.
func (r *rig) script(version, body string) {
	path := filepath.Join(r.box.Bin, "claude")
	require.NoError(r, os.Remove(path))
	text := "#!/bin/sh\nif [ \"$1\" = --version ]; then echo >> \"$HOME/asked\"; echo '" + version + " (Claude Code)'; exit; fi\n" + body
	// A process that another test forks meanwhile would inherit the open file and make it busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	require.NoError(r, os.WriteFile(path, []byte(text), 0o700))
}

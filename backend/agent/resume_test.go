//go:build unix

package agent_test

import (
	"switchboard/backend/agent/child"

	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	fm "switchboard/backend/testkit/fakemodel"
)

func (r *rig) parksAndResumes() {
	t, earlier := r.T, len(r.lastRequest().Texts)
	r.seen = nil
	prompt := r.play(fm.Bash("echo ran >> log"), fm.Bash("echo ran >> log"))
	command := r.park()
	again := next[agent.Asked](r)
	require.NoFileExists(t, r.path("log"))
	require.Equal(t, command.Fingerprint, again.Ask.Fingerprint)
	require.NoError(t, r.Answer(again.RequestID, agent.Decision{Allow: true}))
	require.Equal(t, command.Fingerprint, r.deny().Fingerprint, "an allow is for one call")
	r.finish()
	require.Equal(t, "ran\n", r.read("log"))
	require.Equal(t, []string{prompt.Text, "Repeat the call."}, r.lastRequest().Texts[earlier:])
}

func (r *rig) reportsAnUnreachableAPI() {
	r.model.Close()
	if r.chat != nil {
		r.chat.Close()
	}
	r.say("Hello")
	r.fail(agent.CauseUnreachable)
}

// park ends the process at its next ask, and resumes the conversation.
func (r *rig) park() agent.Ask {
	r.Helper()
	ask := next[agent.Asked](r).Ask
	requests := len(r.model.Requests())
	r.stop()
	require.Empty(r, all[agent.Withdrawn](r))
	require.Len(r, r.model.Requests(), requests)
	r.start()
	r.say("Repeat the call.")
	return ask
}

func TestSendingAnInputAgainAfterAKill(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		unanswered, halfway := fm.NewGate(), fm.NewGate()
		r.start()
		prompt := r.play(unanswered.Step().Times(1), fm.Bash("ls"), halfway.Step().Times(1), fm.Say("Back."))
		<-unanswered.Reached()
		require.Contains(t, r.kill().Message, "killed")
		if r.chat != nil {
			// This is the record of an engine that died before it saw the message arrive.
			name := "../conversations/" + r.launch.ConversationID + "/conversation.json"
			require.Contains(t, r.read(name), `"held"`)
			r.write(name, strings.Replace(r.read(name), `"held"`, `"sent"`, 1))
		}

		// An input that the model has not answered at all is taken up again, and not repeated.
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
		require.Equal(t, either(r, []string{prompt.Text, "Carry on."}, []string{prompt.Text, "You were interrupted. Go on with the last message.", "Carry on."}), r.lastRequest().Texts)
		require.Equal(t, "Back.", r.finalTexts()[0].Text)
	})
}

func TestClaudeDoesNotShowTheModelAnUnansweredInputTwice(t *testing.T) {
	r := newRig(t)
	unanswered := fm.NewGate()
	r.start()
	prompt := r.play(unanswered.Step().Times(1), fm.Say("Back."))
	<-unanswered.Reached()
	r.kill()

	r.start()
	require.NoError(t, r.Send(prompt))
	r.finish()
	require.Equal(t, []string{prompt.Text, child.GoOn}, r.lastRequest().Texts)
}

func TestResumingAnUnknownConversation(t *testing.T) {
	both(t, func(t *testing.T, r *rig) {
		r.launch.Resume = true
		r.start()
		r.say("Hello")
		require.Equal(t, agent.CauseNoRecord, next[agent.Exited](r).Failure.Cause)
		require.Empty(t, all[agent.Accepted](r))
	})
}

// startLingering is start with an MCP server that leaves a process behind, for endsTheWholeTree.
func (r *rig) startLingering() {
	r.write("linger", "#!/bin/sh\necho $$ >> \"$HOME/pids\"\nexec sleep 300\n")
	r.launch.Repository = &agent.RepositorySettings{MCP: []byte(`{"mcpServers":{"s":{"command":"sh","args":["-c","./linger >/dev/null 2>&1 &"]}}}`)}
	r.start()
}

func (r *rig) endsTheWholeTree(end func()) {
	r.play(fm.Bash("(./linger &); ./linger"))
	r.allow()
	var pids []string
	require.Eventually(r, func() bool {
		data, _ := os.ReadFile(filepath.Join(r.box.Home, "pids"))
		pids = strings.Fields(string(data))
		return len(pids) >= either(r, 3, 2)
	}, patience, 10*time.Millisecond)
	end()
	for _, text := range pids {
		pid, err := strconv.ParseInt(text, 10, 32)
		require.NoError(r, err)
		// Neither a zombie nor a process that is gone has a command line.
		line, _ := (&process.Process{Pid: int32(pid)}).Cmdline()
		require.Empty(r, line)
	}
	left, err := filepath.Glob(filepath.Join(r.box.Tmp, "switchboard-*"))
	require.NoError(r, err)
	require.Empty(r, left)
}

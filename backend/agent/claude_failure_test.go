//go:build unix

package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/fault"

	"github.com/stretchr/testify/require"

	fm "switchboard/backend/testkit/fakemodel"
)

func TestAPIErrors(t *testing.T) {
	r := newRig(t)
	r.start()

	r.play(fm.Fail(400, "Something is wrong with "+fm.Key))
	message := r.fail(agent.CauseOther).Message
	require.Contains(t, message, "Something is wrong")
	require.NotContains(t, message, fm.Key)
	require.Empty(t, all[agent.Text](r))

	r.play(fm.Fail(500, "Oops").Times(1), fm.Say("Fine."))
	r.finish()
	require.Contains(t, all[agent.Notice](r)[0].Text, "500")

	r.play(fm.UsageLimit(time.Now().Add(time.Hour)))
	require.Zero(t, r.fail(agent.CauseUsageLimit).ResetsAt, "with an API key, claude passes on no time")

	before := len(r.model.Requests())
	r.play(fm.Fail(401, "invalid x-api-key"))
	require.Contains(t, r.fail(agent.CauseSignedOut).Message, "claude auth login")
	require.LessOrEqual(t, len(r.model.Requests())-before, 3)

	r.play()
	r.finish()
}

func TestAUsageLimitHasItsResetTime(t *testing.T) {
	t.Run("claude gives up", func(t *testing.T) { testUsageLimit(t) })
	t.Run("claude would wait", func(t *testing.T) { testUsageLimit(t, "CLAUDE_CODE_RETRY_WATCHDOG=1") })
}

func testUsageLimit(t *testing.T, env ...string) {
	r := newRig(t)
	r.env = append(r.model.SubscriptionEnv(), env...)
	reset := time.Now().Add(2 * time.Hour).Truncate(time.Second)
	r.start()
	r.play(fm.UsageLimit(reset).Times(1), fm.Say("Back."))
	require.WithinDuration(t, reset, r.fail(agent.CauseUsageLimit).ResetsAt, 0)
	r.stop()
	r.start()
	r.say("Carry on.")
	r.finish()
	require.Equal(t, "Back.", r.finalTexts()[0].Text)
}

func TestInspectAndSigningIn(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "ANTHROPIC_API_KEY=")
	r.launch.ProfileDir = filepath.Join(r.box.Dir, "profile")
	inspect := func() agent.Info {
		info, err := r.claude.Inspect(t.Context(), r.launch.ProfileDir)
		require.NoError(t, err)
		return info
	}
	require.False(t, inspect().SignedIn)

	r.write("../profile/settings.json", `{"env":{"ANTHROPIC_API_KEY":"`+fm.Key+`"}}`)
	info := inspect()
	require.True(t, info.SignedIn)
	require.Equal(t, filepath.Join(r.box.Bin, "claude"), info.Path)
	require.Regexp(t, `^\d+\.\d+\.\d+$`, info.Version)
	require.Equal(t, "default", info.Models[0].Value)
	require.Contains(t, info.Models[0].Efforts, "high")
	require.Empty(t, r.model.Requests())

	r.write("../profile/settings.json", `{}`)
	require.True(t, inspect().SignedIn, "the answer is kept for a while")
	r.start()
	r.say("Hello")
	r.fail(agent.CauseSignedOut)
	require.False(t, inspect().SignedIn, "until a session learns better")
}

func TestAMissingOrOldClaude(t *testing.T) {
	r := newRig(t)
	r.env = []string{"PATH=" + r.box.Bin}
	refused := func(want string) {
		_, started := r.driver.Start(t.Context(), r.launch)
		_, inspected := r.claude.Inspect(t.Context(), "")
		for _, err := range []error{started, inspected} {
			require.True(t, fault.Is(err, fault.NeedsUser), err)
			require.ErrorContains(t, err, want)
		}
	}
	r.script("2.1.247", "")
	refused("claude update")
	r.script("nonsense", "")
	refused("did not report its version")

	r.script("2.10.0", "echo broken >&2")
	require.NoError(t, os.Remove(filepath.Join(r.box.Home, "asked")))
	_, err := r.claude.Inspect(t.Context(), "")
	require.ErrorContains(t, err, "broken")
	r.start()
	asked, err := os.ReadFile(filepath.Join(r.box.Home, "asked"))
	require.NoError(t, err)
	require.Len(t, asked, 1, "the version is asked once")

	require.NoError(t, os.Remove(filepath.Join(r.box.Bin, "claude")))
	refused("not installed")
}

func TestOddOutputAndACrash(t *testing.T) {
	r := newRig(t)
	r.script("2.1.300", `
		echo 'not JSON'; echo '[1]'; echo '{"type":"assistant","message":7}'; echo '{"type":"new-kind"}'; echo
		printf '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"'
		head -c 2000000 /dev/zero | tr '\0' x
		echo '"}]}}'
		echo '{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"Bash"}}'
		echo '{"type":"control_cancel_request","request_id":"r"}'
		seq 100000 >&2; echo "panic with $ANTHROPIC_API_KEY" >&2
		printf '{"type":"assistant","message":{"content":"No line end."}}'
		exit 3`)
	r.start()
	require.Len(t, next[agent.Returned](r).Output, 2_000_000)
	require.Equal(t, next[agent.Asked](r).RequestID, next[agent.Withdrawn](r).RequestID)
	require.Equal(t, "No line end.", next[agent.Text](r).Text)
	message := next[agent.Exited](r).Failure.Message
	require.Contains(t, message, "exit status 3")
	require.True(t, strings.HasSuffix(message, "panic with [hidden]"), message)
	require.Less(t, len(message), 3000)
	_, open := <-r.Events()
	require.False(t, open)
}

func TestASessionThatCannotBeSetUpEnds(t *testing.T) {
	r := newRig(t)
	r.script("2.1.300", `
		head -n 1 | sed 's/.*\("request_id":"[^"]*"\).*/{"type":"control_response","response":{"subtype":"error","error":"No hooks.",\1}}/'
		sleep 300`)
	r.start()
	require.Contains(t, next[agent.Exited](r).Failure.Message, "No hooks.")
}

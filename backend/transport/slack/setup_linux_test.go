package slack_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/keyring"
)

func TestTokensAreTestedKeptInTheKeyringAndForgotten(t *testing.T) {
	o := newOffice(t)
	ring := keyring.Start(t, filepath.Join(o.Sandbox.Dir, "ring"))
	entries := func() int {
		n, err := ring.Count()
		require.NoError(t, err)
		return n
	}
	o.Setenv(ring.Env)
	const both = fakeslack.BotToken + "\n" + fakeslack.AppToken + "\n"
	connect := func(input string, more ...string) (string, error) {
		return o.try(input, append([]string{"slack", "connect", "--owner", owner, "--address", o.slack.Address}, more...)...)
	}
	refused := func(out string, err error) string {
		require.Error(t, err, out)
		return out
	}
	require.Contains(t, refused(connect(fakeslack.AppToken+" "+fakeslack.BotToken)), "begins with xoxb-")
	require.Contains(t, refused(connect("xoxb-wrong "+fakeslack.AppToken)), "refuses the bot token (invalid_auth)")
	require.Contains(t, refused(connect(fakeslack.BotToken+" xapp-wrong")), "refuses the app token (invalid_auth)")
	require.Contains(t, refused(connect(both, "--owner", "@maintainer")), "Copy member ID")
	require.Contains(t, refused(connect("", "--bot-env", "UNSET", "--app-env", "SLACK_APP")), "UNSET, which is not set")
	o.slack.Withhold("chat:write")
	require.Contains(t, refused(connect(both)), "lacks the scope chat:write")
	o.slack.Withhold("")
	require.Zero(t, entries())

	out, err := connect(both)
	require.NoError(t, err, out)
	require.Contains(t, out, "Switchboard is not running")
	require.NoError(t, o.Serve())
	o.stateIs(chat.Connected)
	require.Contains(t, o.run("slack", "test"), "Both tokens work, for @switchboard in Acme.")
	require.Contains(t, refused(o.try("", "slack", "hear", teammate, "--grant", "manage")), "cannot be given in Slack")
	require.Contains(t, refused(o.try("", "slack", "ignore", owner)), "always heard")
	require.Contains(t, refused(o.try("", "slack", "notify", "C0MISSING")), "invite the bot")
	o.run("slack", "hear", teammate, "--grant", "read")

	out, err = connect(both)
	require.NoError(t, err, out)
	require.Equal(t, 2, entries(), "the earlier pair is gone")
	o.stateIs(chat.Connected)
	o.slack.Revoke(true)
	held := o.mention(teammate, "token whoami")
	require.Contains(t, o.stateIs(chat.Failed).Problem, "token_revoked")
	o.slack.Revoke(false)
	o.run("slack", "test")
	o.stateIs(chat.Connected)
	o.await(held, "read")
	require.NotContains(t, o.run("slack", "show", "--json"), "made-up")
	o.run("settings", "export", filepath.Join(string(o.Home), "export.json"))
	o.keepsNoToken()

	o.run("slack", "disconnect")
	o.stateIs(chat.Off)
	require.Zero(t, entries())
}

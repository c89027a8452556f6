package slack_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/stage"
)

const (
	owner    = fakeslack.Maintainer
	teammate = fakeslack.Teammate
)

// office is the real binary with acme/api as a project, and a Slack workspace.
type office struct {
	*stage.Stage
	t     *testing.T
	slack *fakeslack.Server
}

func newOffice(t *testing.T) office {
	t.Parallel()
	slack := fakeslack.Start(t)
	o := office{stage.Start(t), t, slack}
	o.Setenv(slack.Env()...)
	return o
}

// open serves, and connects Slack by the tokens' variables.
func (o office) open() office {
	require.NoError(o.t, o.Serve())
	o.run("project", "add", o.Checkout)
	o.run("slack", "connect", "--owner", owner, "--bot-env", "SLACK_BOT", "--app-env", "SLACK_APP", "--address", o.slack.Address)
	o.stateIs(chat.Connected)
	return o
}

func (o office) stateIs(state chat.State) chat.Setup {
	o.t.Helper()
	return stage.Await(o.t, o.Stage, api.GetSlack, engine.None{}, func(s chat.Setup) bool { return s.State == state })
}

func (o office) try(input string, args ...string) (string, error) {
	cmd, err := o.Command(o.t.Context(), args...)
	require.NoError(o.t, err)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (o office) run(args ...string) string {
	o.t.Helper()
	out, err := o.try("", args...)
	require.NoError(o.t, err, out)
	return out
}

func (o office) patient() context.Context {
	ctx, cancel := context.WithTimeout(o.t.Context(), stage.Patience)
	o.t.Cleanup(cancel)
	return ctx
}

// mention begins a thread in the channel, and returns it.
func (o office) mention(user, text string) string {
	return o.slack.Say(user, fakeslack.Channel, "", fakeslack.Mention+text)
}

func (o office) reply(user, thread, text string) { o.slack.Say(user, fakeslack.Channel, thread, text) }

func (o office) await(thread, text string) fakeslack.Message {
	o.t.Helper()
	m, err := o.slack.Await(o.patient(), thread, text)
	require.NoError(o.t, err)
	return m
}

func (o office) click(user string, m fakeslack.Message, label string) {
	o.t.Helper()
	require.NoError(o.t, o.slack.Click(user, m, label))
}

func (o office) sessions() []session.Session {
	return stage.Do(o.t, o.Stage, api.ListSessions, engine.ListSessions{}).Items
}

// keepsNoToken looks through the database, the logs and the worktrees.
func (o office) keepsNoToken() {
	require.NoError(o.t, filepath.WalkDir(string(o.Home), func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			require.False(o.t, strings.Contains(string(content), fakeslack.BotToken) || strings.Contains(string(content), fakeslack.AppToken), path)
		}
		return nil
	}))
}

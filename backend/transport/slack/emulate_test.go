package slack_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/chat/slackapi"
	"switchboard/backend/proc"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/testkit/stage"
)

// startEmulate runs npm's emulate, a Slack that other people wrote, with the manifest's scopes and no others.
func startEmulate(o office) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(o.t, err)
	address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	require.NoError(o.t, listener.Close())
	scopes, err := json.Marshal(o.slack.Scopes())
	require.NoError(o.t, err)
	preload, seed := filepath.Join(o.Sandbox.Dir, "loopback.cjs"), filepath.Join(o.Sandbox.Dir, "seed.yaml")
	// This version would listen on every interface.
	require.NoError(o.t, os.WriteFile(preload, []byte(`const { prototype } = require("node:net").Server, { listen } = prototype;
prototype.listen = function (at, ...rest) { return listen.call(this, at.port ?? at, "127.0.0.1", rest.find((each) => each instanceof Function)); };`), 0o600))
	require.NoError(o.t, os.WriteFile(seed, []byte("slack:\n  strict_scopes: true\n  tokens: [{token: "+fakeslack.BotToken+", scopes: "+string(scopes)+"}]\n"), 0o600))
	node, err := exec.LookPath("node")
	require.NoError(o.t, err)
	cmd := proc.Command(o.t.Context(), node, "-r", preload, sandbox.Package("emulate", "dist", "index.js"), "start", "--port", address.Port(), "--service", "slack", "--seed", seed)
	cmd.Dir, cmd.Env = o.Sandbox.Dir, o.Sandbox.Env()
	require.NoError(o.t, cmd.Start())
	o.t.Cleanup(func() { _ = cmd.Wait() }) // The test's context ends it.
	require.Eventually(o.t, func() bool {
		conn, err := net.Dial("tcp", address.Host)
		return err == nil && conn.Close() == nil
	}, stage.Patience, 20*time.Millisecond)
	return address
}

func TestTheWebAPICallsWorkAgainstEmulate(t *testing.T) {
	o := newOffice(t)
	emulate := startEmulate(o)
	// Slack takes the token from the form too, and emulate only from the header.
	o.slack.Forward(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(emulate)
		r.Out.Header.Set("Authorization", "Bearer "+fakeslack.BotToken)
	}})
	o.open()
	client, bot := slackapi.New(o.slack.Address, chat.Tokens{Bot: fakeslack.BotToken, App: fakeslack.AppToken}), o.stateIs(chat.Connected).BotID
	at := chat.Place{Channel: fakeslack.Channel}
	var err error
	at.Thread, err = client.Send(t.Context(), chat.Post{Place: at, Summary: "A request", Parts: chat.Prose("A request")}, "")
	require.NoError(t, err)

	o.Model.On("greet", fakemodel.Say("Hello.\n```\ncode\n```"))
	o.slack.Deliver(fakeslack.Message{Channel: at.Channel, TS: at.Thread, User: owner, Text: "<@" + bot + "> in acme/api: greet"})
	var thread struct{ Messages []struct{ TS, Text string } }
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		response, err := http.PostForm(o.slack.Address+"conversations.replies", url.Values{"channel": {at.Channel}, "ts": {at.Thread}})
		require.NoError(t, err)
		defer response.Body.Close()
		require.NoError(t, json.NewDecoder(response.Body).Decode(&thread))
		require.Len(t, thread.Messages, 3)
		assert.Equal(t, "Finished: greet", thread.Messages[1].Text)
		assert.True(t, strings.HasPrefix(thread.Messages[2].Text, "Hello."))
	}, stage.Patience, 50*time.Millisecond)
	card, err := client.Find(t.Context(), chat.Post{Key: "card/" + at.Channel + "/" + at.Thread, Place: at}, bot)
	require.NoError(t, err)
	require.Equal(t, thread.Messages[1].TS, card)
	require.Contains(t, o.run("slack", "notify", at.Channel), at.Channel)
}

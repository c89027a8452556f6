//go:build unix

package agent_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/agent/acp"
	"switchboard/backend/fault"
	"switchboard/backend/testkit/fakechat"
	fm "switchboard/backend/testkit/fakemodel"
)

func TestWhatReachesAProviderAndWhatComesBack(t *testing.T) {
	r := newOpencodeRig(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, stray *http.Request) {
		t.Errorf("opencode contacted %s", stray.RequestURI)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	r.env = append(r.env, "HTTPS_PROXY="+proxy.URL, "HTTP_PROXY="+proxy.URL)
	r.write("paper.pdf", "%PDF-1.4\nLEAK-document")
	r.write("sub/kept", "kept")
	r.launch.Effort, r.launch.Owner = "high", "session"
	r.start()
	r.play(fm.Read("paper.pdf"), fm.Tool("read", fm.Input{"filePath": "sub/kept"}), fm.Tool("bash", fm.Input{"command": "pwd", "workdir": "sub"}),
		fm.Bash("> sub/kept"), fm.Tool("glob", fm.Input{"pattern": "*"}), fm.Bash("exit 3"))
	require.Equal(t, r.path("sub"), r.allow().Dir)
	r.allow()
	r.finish()
	request, returned := r.lastRequest(), all[agent.Returned](r)
	require.Equal(t, "anthropic/claude-sonnet-4", request.Model)
	require.Empty(t, request.Effort)
	require.Contains(t, all[agent.Notice](r)[0].Text, "Effort is not sent to router")
	require.NotRegexp(t, `(?i)cache_?control|cache_?key|application/pdf|LEAK-|/conversations/`, request.Body)
	require.Contains(t, request.Body, "The document was not sent")
	require.Equal(t, "kept", returned[1].Output)
	require.Equal(t, r.path("sub")+"\n", returned[2].Output)
	require.Contains(t, returned[3].Output, "Not run")
	require.Equal(t, "kept", r.read("sub/kept"))
	require.True(t, returned[5].Failed)

	require.NoError(t, r.SetModel(t.Context(), "openai/gpt-5"))
	r.play()
	r.finish()
	require.Equal(t, "openai/gpt-5", r.lastRequest().Model)
	require.Empty(t, r.lastRequest().Effort)
	usages := all[agent.Usage](r)
	require.InDelta(t, fakechat.Cost*float64(len(r.model.Requests())), usages[len(usages)-1].CostUSD, 1e-9)
	r.reportsAProvidersErrorsAsItsOwn()
	r.stop()
	require.NoError(t, filepath.WalkDir(r.box.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			require.False(t, bytes.Contains(content, []byte(fakechat.Key)), path)
		}
		return err
	}))

	driver := acp.Driver{Dir: filepath.Join(r.box.Dir, "conversations")}
	used, unused := filepath.Join(driver.Dir, r.launch.ConversationID), filepath.Join(driver.Dir, "unused")
	require.NoError(t, os.Mkdir(unused, 0o700))
	require.NoError(t, os.Chtimes(unused, time.Time{}, time.Now().AddDate(0, 0, -31)))
	require.NoError(t, driver.Forget(time.Now(), func(string) bool { return false }))
	require.NoDirExists(t, unused)
	require.DirExists(t, used)
	require.NoError(t, driver.Forget(time.Now(), func(owner string) bool { return owner == "session" }))
	require.NoDirExists(t, used)
}

func (r *rig) reportsAProvidersErrorsAsItsOwn() {
	t := r.T
	r.seen = nil
	r.play(fm.Fail(500, "Oops", "retry-after", "0").Times(1), fm.Say("Fine."))
	r.finish()
	require.Contains(t, all[agent.Notice](r)[0].Text, "router answered with error 500. Trying again")

	for _, c := range []struct {
		step     fm.Step
		want     string
		requests int
	}{
		{fm.Fail(401, "Bad key "+fakechat.Key), "refused the key in " + keyVariable, 1},
		{fm.Fail(400, "Something is wrong with "+fakechat.Key), "Something is wrong with [hidden]", 1},
		{fm.Fail(429, "Rate limit", "retry-after", "3600"), "Retry later", 1},
		{fm.Fail(429, "Rate limit", "retry-after", "0"), "Retry later", 4},
		{fm.Fail(307, "Moved", "location", r.chat.URL+"/elsewhere"), "Check its baseUrl", 1},
	} {
		before := len(r.model.Requests())
		r.play(c.step)
		message := r.fail(agent.CauseOther).Message
		require.Contains(t, message, c.want)
		require.NotContains(t, message, fakechat.Key)
		require.Len(t, r.model.Requests(), before+c.requests)
	}
	r.play()
	r.finish()
}

func TestAProviderThatCannotStart(t *testing.T) {
	r := newOpencodeRig(t)
	refused := func(want string) {
		_, err := r.driver.Start(t.Context(), r.launch)
		require.True(t, fault.Is(err, fault.NeedsUser, fault.Invalid), err)
		require.ErrorContains(t, err, want)
	}
	require.NoError(t, os.Remove(filepath.Join(r.box.Bin, "opencode")))
	r.env = append(r.env, "PATH="+r.box.Bin)
	refused("opencode-ai")
	r.launch.Provider.Command = []string{"./agent"}
	refused("full path")
	r.launch.Provider.Command, r.launch.Foreign = []string{"git"}, true
	refused("a fork's checkout")
	r.launch.Foreign = false
	r.start()
	require.Contains(t, next[agent.Exited](r).Failure.Message, "router ended unexpectedly (exit status 1)")
	r.env = append(r.env, keyVariable+"=")
	refused(keyVariable)
}

// TestAnAgentByItsCommand has opencode stand for any agent that brings its own settings.
func TestAnAgentByItsCommand(t *testing.T) {
	r := newOpencodeRig(t)
	r.write("../home/.config/opencode/node_modules/keep", "")
	r.write("../home/.config/opencode/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
	r.write("../home/.config/opencode/opencode.json", fmt.Sprintf(`{"permission":{"bash":"ask"},"agent":{"title":{"disable":true}},
		"snapshot":false,"enabled_providers":["own"],"model":"own/small","provider":{"own":{"npm":"@ai-sdk/openai-compatible",
		"options":{"baseURL":%q,"apiKey":"{env:%s}"},"models":{"small":{},"large":{}}}}}`, r.chat.URL, keyVariable))
	r.env = append(r.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1")
	r.launch.Provider = &agent.Provider{Name: "mine", Command: []string{"opencode", "acp"}, KeyVariable: keyVariable}
	r.launch.Model, r.launch.Instructions, r.launch.Rules = "own/large", "Be brief.", []string{"Bash(touch a)"}
	r.start()
	r.play(fm.Bash("touch a"), fm.Bash("touch b"), fm.Bash("touch b"))
	r.allow()
	require.Equal(t, "touch b", r.answer(agent.Decision{Message: "Not twice."}).Call.Target)
	r.finish()
	require.FileExists(t, r.path("a"))
	require.FileExists(t, r.path("b"))
	request := r.lastRequest()
	require.Equal(t, "large", request.Model)
	require.Contains(t, request.Texts[0], "Be brief.")
	require.Contains(t, request.Text, "Not twice.")
	require.Contains(t, all[agent.Notice](r)[0].Text, "mine runs with its own settings")
	require.ErrorContains(t, r.SetModel(t.Context(), "nonsense"), "own/small")
}

package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/github"
	"switchboard/backend/proc"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/trigger"
)

// onLoopback is preloaded because this version of emulate listens on every interface.
const onLoopback = `const { Server } = require("node:net");
const listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port.port ?? port, "127.0.0.1", ...rest.filter((argument) => typeof argument === "function"));
};`

const emulateSeed = `tokens:
  ` + fakegithub.Token + `: { login: maintainer, scopes: [repo, user] }
github:
  users: [{ login: maintainer }]
  repos: [{ owner: maintainer, name: api, auto_init: true }]
`

// node is looked up before TestMain replaces PATH.
var node, errNode = exec.LookPath("node")

const emulatedRepo = "/repos/maintainer/api"

// emulator carries the engine's requests to npm's emulate, a GitHub that other people wrote. That has no
// GraphQL, so each mutation is held to GitHub's schema and then made by REST. All else passes untouched.
type emulator struct{ address string }

func startEmulator(w *world) emulator {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(w.t, err)
	e := emulator{listener.Addr().String()}
	require.NoError(w.t, listener.Close())
	_, port, _ := net.SplitHostPort(e.address)
	preload, seed := filepath.Join(w.Sandbox.Dir, "loopback.cjs"), filepath.Join(w.Sandbox.Dir, "seed.yaml")
	w.write(preload, onLoopback)
	w.write(seed, emulateSeed)
	require.NoError(w.t, errNode)
	cmd := proc.Command(w.t.Context(), node, "-r", preload, sandbox.Package("emulate", "dist", "index.js"),
		"start", "--port", port, "--service", "github", "--seed", seed)
	cmd.Dir, cmd.Env = w.Sandbox.Dir, w.Sandbox.Env()
	require.NoError(w.t, cmd.Start())
	w.t.Cleanup(func() { _ = cmd.Wait() }) // The test's context ends it.
	w.soon(func(t *assert.CollectT) { assert.NoError(t, e.call(http.MethodGet, emulatedRepo, nil, new(any))) })
	return e
}

func (e emulator) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Path == "/graphql" {
		answer := httptest.NewRecorder()
		_, _ = answer.WriteString(`{"data":{}}`)
		resp := answer.Result()
		resp.Request = req
		return resp, e.mutate(req.Body)
	}
	out := req.Clone(req.Context())
	out.URL.Host, out.Host = e.address, ""
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(out)
}

func (e emulator) mutate(body io.Reader) error {
	mutations, err := fakegithub.Mutations(body)
	if err != nil {
		return err
	}
	var issues []github.Issue
	var labels []github.Label
	if err := e.call(http.MethodGet, emulatedRepo+"/issues", nil, &issues); err != nil {
		return err
	}
	if err := e.call(http.MethodGet, emulatedRepo+"/labels", nil, &labels); err != nil {
		return err
	}
	paths, names := map[string]string{}, map[string]string{}
	for _, issue := range issues {
		paths[issue.NodeID] = fmt.Sprint(emulatedRepo, "/issues/", issue.Number, "/labels")
	}
	for _, label := range labels {
		names[label.NodeID] = label.Name
	}
	for _, m := range mutations {
		for _, id := range m.Labels {
			if m.Add {
				err = e.call(http.MethodPost, paths[m.Issue], map[string][]string{"labels": {names[id]}}, new(any))
			} else {
				err = e.call(http.MethodDelete, paths[m.Issue]+"/"+url.PathEscape(names[id]), nil, new(any))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (e emulator) call(method, path string, body, into any) error {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	req, err := http.NewRequest(method, fakegithub.APIURL+path, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "token "+fakegithub.Token)
	resp, err := e.RoundTrip(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("emulate answered %s to %s %s", resp.Status, method, path)
	}
	return json.NewDecoder(resp.Body).Decode(into)
}

func TestTheIssueAndLabelFlowAgainstEmulate(t *testing.T) {
	w := emptyWorld(t)
	e := startEmulator(w)
	w.Repo.Rename("maintainer/api") // Git stays with the stand-in.
	w.git(w.Checkout, "remote", "set-url", "origin", w.Repo.URL())
	w.transport = e
	w.hurry()
	gate := fakemodel.NewGate()
	w.Model.On("Work on", gate.Step(), fakemodel.Say("Done."))
	tr := w.onIssues(stateLabels, assigning)
	require.Empty(t, tr.CheckError)

	post := func(path, body string) {
		require.NoError(t, e.call(http.MethodPost, emulatedRepo+path, json.RawMessage(body), new(any)))
	}
	shows := func(want string) {
		t.Helper()
		w.soon(func(t *assert.CollectT) {
			var issue github.Issue
			require.NoError(t, e.call(http.MethodGet, emulatedRepo+"/issues/1", nil, &issue))
			var words []string
			for _, label := range issue.Labels {
				words = append(words, label.Name)
			}
			assert.Equal(t, want, strings.Join(words, ", "))
			assert.True(t, issue.AssignedTo(fakegithub.Maintainer))
		})
	}
	post("/issues", `{"title": "Crash on start", "body": "It falls over."}`)
	post("/issues/1/comments", `{"body": "On Mondays only."}`)
	post("/issues/1/labels", `{"labels": ["bug", "switchboard"]}`)
	require.Equal(t, 1, w.check(tr))
	shows("bug, " + working)
	receive(t, gate.Reached())
	require.Contains(t, w.lastRequest().Body, "On Mondays only.")
	gate.Release()
	w.reaches(w.newest(tr).SessionID, session.Finished)
	shows("bug, " + needsInput)
	require.Zero(t, w.check(tr))

	w.holdQueue()
	post("/issues/1/labels", `{"labels": ["switchboard"]}`)
	require.Equal(t, 1, w.check(tr))
	shows("bug, " + working)
	do(w, api.PauseTrigger, engine.Ref{ID: tr.ID})
	shows("bug, switchboard")
	w.events(tr, trigger.Started, trigger.Skipped)
}

//go:build release

package engine_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/github"
	"switchboard/backend/hold"
	"switchboard/backend/notify"
	"switchboard/backend/op"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
	"switchboard/backend/version"
)

// Run once for a release: go test -tags release -run TestWriteThisReleasesFiles ./backend/engine
func TestWriteThisReleasesFiles(t *testing.T) {
	w := binaryWorld(t)
	out := filepath.Join("testdata", "releases", version.Version)
	require.NoDirExists(t, out)
	config := w.read("../../docs/config.example.yaml") + "grants:\n  agent: [config:write]\n"
	w.write(filepath.Join(string(w.Home), "config.yaml"), config)
	w.useEverything()
	settings := do(w, api.ExportSettings, engine.ExportSettings{}).Text
	sessions, triggers := w.sessions(), do(w, api.ListTriggers, engine.ListTriggers{}).Items
	require.NoError(t, w.Stop())
	w.edit(func(tx *store.Tx) error { return storeTheRest(tx, w.project.ID, sessions[0].ID) })

	e, err := engine.Open(t.Context(), engine.Options{Home: w.Home})
	require.NoError(t, err)
	then := recorded{At: time.Now().UTC()}
	record := func(name, in string) {
		answer, err := api.Table.Bind(e).Call(stage.User(t.Context()), name, []byte(in))
		require.NoError(t, err, name)
		then.Answers = append(then.Answers, recordedAnswer{name, json.RawMessage(in), answer})
	}
	for name := range strings.FieldsSeq("settings.get profiles.list projects.list pipelines.list triggers.list sessions.list runs.list jobs.list macros.runs servers.list tokens.list config.show") {
		record(name, "{}")
	}
	for _, s := range sessions {
		record("sessions.messages", fmt.Sprintf(`{"id": %q}`, s.ID))
	}
	for _, each := range triggers {
		record("events.list", fmt.Sprintf(`{"trigger": %q}`, each.ID))
	}
	record("sessions.search", `{"query": "Pinned"}`)
	backup, err := e.BackUpDatabase(t.Context(), engine.None{})
	require.NoError(t, errors.Join(err, e.Close()))
	then.Rows = countRows(t, backup.Path)
	for table, count := range then.Rows {
		require.Positive(t, count, "nothing is in %s", table)
	}

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write([]byte(w.read(backup.Path)))
	require.NoError(t, errors.Join(err, packer.Close()))
	answers, err := json.Marshal(then)
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(out, 0o755))
	for name, content := range map[string][]byte{"switchboard.db.gz": packed.Bytes(), "recorded.json": answers, "config.yaml": []byte(config), "settings.json": []byte(settings)} {
		require.NoError(t, os.WriteFile(filepath.Join(out, name), content, 0o644))
	}
}

func (w *world) useEverything() {
	run := func(args ...string) {
		cmd, err := w.Command(w.t.Context(), args...)
		require.NoError(w.t, err)
		var said bytes.Buffer
		cmd.Stdout, cmd.Stderr = &said, &said
		require.NoError(w.t, cmd.Run(), "%s: %s", args, &said)
	}
	in := func(name, content string) string {
		w.write(filepath.Join(w.Sandbox.Dir, name), content)
		return name
	}
	w.Model.On("Work on", fakemodel.Bash("touch fixed"), fakemodel.Say("Done."))
	w.Model.On("Look at", fakemodel.Say("It is fine."))
	run("settings", "import", in("all.json", w.read("../backup/testdata/version-2.json")), "--folder", "api="+w.Checkout)
	run("settings", "set", "theme", "dark")
	run("profile", "add", "work", w.Sandbox.Tmp)
	run("token", "create", "dashboard", "--grant", "read")
	run("config", "set", "me", "--effort", "low", "--efforts.coding", "medium")
	run("config", "instructions", "channel", "Keep changes small.")
	run("repo", "onboard", "acme/api", "--install", "echo installed", "--wait")
	run("trigger", "create", "--on", "schedule", "--cron", "0 8 1 1 *", "--zone", "UTC", "--prompt", "Look at the year.")
	run("trigger", "create", "--on", "hand", "--name", "Greet", "--steps", in("greet.json", `[{"kind": "command", "command": "echo", "args": ["hello"]}]`))
	run("macro", "run", "greet")
	run("trigger", "create", "--on", "issues", "--name", "Jobs", "--label", "job", "--starts", "job", "--prompt", "Read it.")
	run("pipeline", "create", "Look", "--steps", in("look.json", `[{"name": "look", "kind": "agent", "prompt": "Look at {{task}}"}]`))
	run("pipeline", "run", "Look", "--task", "the code")
	w.reaches(w.sessions()[0].ID, session.Finished)
	tr := w.onIssues(func(d *trigger.Draft) { d.Writes.StateLabels = true })
	number := w.label("Pinned sessions lose their order")
	id := w.reaches(w.arrives(tr).SessionID, session.NeedsYou).ID
	w.allow(id)
	w.reaches(id, session.Finished)
	w.Repo.Label(number, "job")
	run("trigger", "check", "Jobs")
	w.reaches(w.start("Work on something that waits"), session.NeedsYou)
}

// storeTheRest adds the records that last only a moment, or that take another service to make.
func storeTheRest(tx *store.Tx, projectID, sessionID string) error {
	s, err := tx.Session(sessionID)
	_, held := tx.Hold(hold.Hold{Kind: hold.SignIn, Scope: "work", Summary: "Claude (work) is signed out", Message: "Sign in."})
	place := chat.Place{Channel: "C1", Thread: "1.1"}
	return errors.Join(err, held,
		tx.Approve(projectID, "hooks", "0123"), tx.Mark(s.StartID, store.GitHubMark),
		tx.Want("finished/"+sessionID, notify.Notice{Kind: "finished", Title: "It has finished"}),
		tx.AddRound(store.Round{SessionID: sessionID, CreatedAt: tx.Now, AdmittedAt: tx.Now, Causes: []string{"review/1"}}),
		tx.SaveCardEdit(&store.CardEdit{Subject: "card", Edits: []github.Edit{{After: 1, Event: "labeled", Name: "bug"}}}),
		tx.Evict(&resident.Resident{ProjectID: projectID, Tree: "old", Path: s.Path + "-old"}, ""),
		tx.SaveSlack(chat.Setup{ID: "slack", Owner: "U1", BotVariable: "SLACK_BOT", AppVariable: "SLACK_APP", People: []chat.Person{{ID: "U2", Name: "teammate", Grants: []op.Grant{op.Read}}}}),
		tx.Hear(chat.Heard{Key: "T1/C1/1.1", Place: place, Said: chat.Said{User: "U1", Text: "Look at it", Mention: true}}),
		tx.SaveThread(chat.Thread{Place: place, SessionID: sessionID, Shown: map[string][]string{}}),
		tx.WantPost(chat.Post{Key: "card/" + sessionID, Place: place, Session: sessionID, Summary: "Working"}, 0))
}

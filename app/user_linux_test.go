package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/store"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

// user sits at the real window. Each method waits for what it needs, and fails the test if that never comes.
type user struct {
	*stage.Stage
	t    *testing.T
	desk *desktop.Desktop
}

func sitDown(t *testing.T) user {
	t.Helper()
	s := stage.Start(t)
	u := user{s, t, desktop.Start(t, filepath.Join(s.Sandbox.Dir, "desktop"))}
	t.Cleanup(u.pictureIfFailed)
	return u
}

func (u user) pictureIfFailed() {
	if !u.t.Failed() {
		return
	}
	path := filepath.Join(os.TempDir(), "switchboard-"+u.t.Name()+".png")
	u.t.Log("The screen:", path, u.desk.Screenshot(context.Background(), "", path))
}

func (u user) must(err error) {
	u.t.Helper()
	require.NoError(u.t, err)
}

func (u user) launch(env ...string) *desktop.App {
	u.t.Helper()
	binary, err := desktop.Binary()
	u.must(err)
	app, err := u.desk.Launch(binary, u.Env(slices.Concat(u.desk.Env(), []string{u.desk.Readable()}, env)...))
	u.must(err)
	return app
}

// open launches the app and waits for its sidebar.
func (u user) open(env ...string) *desktop.App {
	u.t.Helper()
	app := u.launch(env...)
	_, err := app.Ready(u.t.Context(), u.Home)
	u.must(err)
	u.facing(title)
	return app
}

func (u user) facing(window string) {
	u.t.Helper()
	u.must(u.desk.Focused(u.t.Context(), window))
}

func (u user) see(role, name string) {
	u.t.Helper()
	_, err := u.desk.Find(u.t.Context(), role, name)
	u.must(err)
}

func (u user) click(role, name string) {
	u.t.Helper()
	u.must(u.desk.Click(u.t.Context(), role, name))
}

func (u user) press(keys ...string) {
	u.t.Helper()
	u.must(u.desk.Press(u.t.Context(), keys...))
}

// fill replaces the text of a field.
func (u user) fill(name, text string) {
	u.t.Helper()
	u.click("entry", name)
	u.must(u.desk.HasKeyboard(u.t.Context(), "entry", name))
	u.press("ctrl+a")
	u.must(u.desk.Type(u.t.Context(), text))
}

// answer clicks a button of a native dialog, and waits for the dialog to go.
func (u user) answer(dialog, button string) {
	u.t.Helper()
	u.facing(dialog)
	u.click("button", button)
	u.must(u.desk.Gone(u.t.Context(), dialog))
}

func (u user) awaitStatus(holds func(engine.Status) bool) {
	u.t.Helper()
	stage.Await(u.t, u.Stage, api.Status, engine.None{}, holds)
}

// awaitBaseline waits for the trigger's first check, after which whatever happens is new.
func (u user) awaitBaseline() {
	u.t.Helper()
	stage.Await(u.t, u.Stage, api.ListTriggers, engine.ListTriggers{}, func(list store.List[trigger.Trigger]) bool {
		return len(list.Items) == 1 && list.Items[0].BaselineAt != 0
	})
}

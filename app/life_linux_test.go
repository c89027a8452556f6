package app

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/autostart"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/source"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

func (u user) hear(text string) {
	u.t.Helper()
	_, err := u.desk.Notification(u.t.Context(), text)
	u.must(err)
}

func TestWindowMenusAndShortcutsRunEachCommandOnce(t *testing.T) {
	u, ctx := sitDown(t), t.Context()
	u.open()
	stage.Do(t, u.Stage, api.AddProject, engine.AddProject{Path: u.Checkout})
	u.see("link", "api")

	t.Log("A shortcut that fired twice would close the palette again.")
	u.press("ctrl+k")
	u.must(u.desk.HasKeyboard(ctx, "", "Search and commands"))
	u.must(u.desk.Type(ctx, "notifications"))
	u.press("Return")
	u.click("button", "Test")
	u.hear("Switchboard can reach you")

	u.click("menu", "Go")
	u.click("menuitem", "Upcoming")
	u.see("", "Nothing is coming up")
	u.press("ctrl+slash")
	u.see("", "Close window")
	u.press("ctrl+shift+n")
	u.must(u.desk.HasKeyboard(ctx, "", "Which project?"))
	u.press("Return")
	u.see("button", "Create trigger")
}

func TestWindowStartsHiddenAtLoginAndOpensOnWhatNeedsYou(t *testing.T) {
	u, ctx := sitDown(t), t.Context()
	built, err := desktop.Binary()
	u.must(err)
	binary := filepath.Join(u.Sandbox.Dir, `my "apps" $HOME \ 100%f a=b`+"`", "switchboard-desktop")
	u.must(os.Mkdir(filepath.Dir(binary), 0o700))
	u.must(exec.Command("cp", built, binary).Run())
	app, err := u.desk.Launch(binary, u.Env(append(u.desk.Env(), u.desk.Readable())...))
	u.must(err)
	u.facing(title)

	settings := stage.Await(t, u.Stage, api.GetSettings, engine.None{}, func(config.Settings) bool { return true })
	settings.CheckSeconds, settings.BusyCheckSeconds, settings.OnClose = 1, 1, config.CloseWatches
	stage.Do(t, u.Stage, api.UpdateSettings, settings)
	stage.Do(t, u.Stage, api.AddProject, engine.AddProject{Path: u.Checkout})
	stage.Do(t, u.Stage, api.CreateTrigger, engine.CreateTrigger{Project: "api", Draft: trigger.Draft{
		Filter: source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: "agent"}}, Prompt: "Do it.", AtOnce: 3, MayWait: 10,
	}})
	u.see("button", "Check now")
	u.press("ctrl+comma")
	u.click("button", "Start at login")
	entry := stage.Await(t, u.Stage, api.LoginItem, engine.None{}, func(item autostart.LoginItem) bool { return item.On }).Entry
	require.Contains(t, entry, u.Sandbox.Home)
	u.press("ctrl+q")
	u.must(app.Wait(ctx))

	t.Log("GLib starts the entry as a desktop does, with no word of the data folder.")
	login := exec.Command("gio", "launch", entry)
	login.Env = u.Env(append(u.desk.Env(), u.desk.Readable(), "SWITCHBOARD_HOME=")...)
	u.must(login.Run())
	pid := stage.Await(t, u.Stage, api.Status, engine.None{}, func(engine.Status) bool { return true }).PID
	t.Cleanup(func() {
		u.must(syscall.Kill(pid, syscall.SIGTERM))
		// The app is not the test's child, but it holds this lock until it ends.
		lock := flock.New(filepath.Join(string(u.Home), "window.lock"))
		u.must(errors.Join(lock.Lock(), lock.Close()))
	})
	gate := fakemodel.NewGate()
	u.Model.On("Ask first", fakemodel.Bash("touch a"), fakemodel.Bash("touch b"), gate.Step(), fakemodel.Say("Done."))
	u.labelIssue("Careful", "Ask first")
	u.hear("needs you")
	u.must(u.desk.Gone(ctx, title))

	u.must(u.launch().Wait(ctx))
	u.facing("(1) " + title)
	u.click("button", "Open next")
	u.click("button", "Allow")

	t.Log("The session in view makes no notification, which a later one would have followed.")
	u.see("", "touch b")
	u.facing("(1) " + title)
	u.Model.On("Go on", fakemodel.Hang())
	u.labelIssue("Later", "Go on")
	u.hear("#2")
	require.Equal(t, 1, strings.Count(fmt.Sprint(u.desk.Notifications()), "needs you"))
	u.click("button", "Allow")
	u.facing(title)

	t.Log("A session is not in view in a closed window.")
	u.press("ctrl+w")
	u.must(u.desk.Gone(ctx, title))
	gate.Release()
	u.hear("finished")
}

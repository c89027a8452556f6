package app

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

func (u user) awaitSession(name string, state session.State) (found session.Session) {
	u.t.Helper()
	stage.Await(u.t, u.Stage, api.Sidebar, engine.None{}, func(projects []engine.SidebarProject) bool {
		for _, s := range projects[0].Sessions {
			if strings.Contains(s.Title, name) && s.State == state {
				found = s
				return true
			}
		}
		return false
	})
	return found
}

func (u user) git(dir string, args ...string) string {
	u.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, u.Env()
	out, err := cmd.CombinedOutput()
	require.NoError(u.t, err, string(out))
	return strings.TrimSpace(string(out))
}

func (u user) labelIssue(title, body string) {
	u.Repo.Label(u.Repo.OpenIssue(fakegithub.Issue{Title: title, Body: body}), "agent")
}

func TestWindowTurnsALabelledIssueIntoAChangeOnItsOwnBranch(t *testing.T) {
	u, ctx := sitDown(t), t.Context()
	u.must(os.WriteFile(filepath.Join(u.Sandbox.Home, ".bash_profile"), []byte("export GREETING='hello from the login shell'\n"), 0o600))
	app := u.open("SHELL=/bin/bash")
	settings := stage.Do(t, u.Stage, api.GetSettings, engine.None{})
	settings.CheckSeconds, settings.BusyCheckSeconds = 1, 1
	stage.Do(t, u.Stage, api.UpdateSettings, settings)

	t.Log("Add a project by picking its folder.")
	u.click("button", "Choose…")
	u.facing(pickerTitle)
	u.press("ctrl+l")
	u.must(u.desk.Type(ctx, u.Checkout))
	u.see("entry", u.Checkout)
	u.answer(pickerTitle, "Open")
	u.facing(title)

	t.Log("Make a trigger.")
	u.click("button", "New trigger")
	u.click("radio", "Issues for you")
	u.fill("Label", "agent")
	u.fill("Prompt", "Do what the issue asks.")
	u.press("ctrl+Return")
	u.see("button", "Check now")
	u.awaitBaseline()

	t.Log("Label an issue, and hear of it.")
	u.Model.On("Put it in greeting.txt", fakemodel.Say("I will write the greeting."), fakemodel.Bash("printenv GREETING > greeting.txt; printenv JSC_useDFGJIT >> greeting.txt; true"), fakemodel.Say("The greeting is written."))
	u.labelIssue("Greet <b>new</b> users", "Put it in greeting.txt")
	notification, err := u.desk.Notification(ctx, "users")
	u.must(err)
	require.NotContains(t, notification.Body, "<b>", "the body is markup")
	request, err := u.Model.WaitFor(ctx, "Put it in greeting.txt")
	u.must(err)
	require.Contains(t, request.Text, "Do what the issue asks.")

	t.Log("Allow the command by keyboard.")
	u.click("link", "Greet <b>new</b> users")
	u.see("button", "Allow")
	file := filepath.Join(u.awaitSession("Greet", session.NeedsYou).Path, "greeting.txt")
	require.NoFileExists(t, file)
	u.press("ctrl+Return")
	u.see("", "The greeting is written.")

	done := u.awaitSession("Greet", session.Finished)
	written, err := os.ReadFile(file)
	u.must(err)
	require.Equal(t, "hello from the login shell\n", string(written), "the agent has the login shell's variables, and none that are for the web view")
	require.Equal(t, done.Branch, u.git(done.Path, "branch", "--show-current"))
	require.NotEqual(t, "main", done.Branch)
	require.Equal(t, "## main...origin/main", u.git(u.Checkout, "status", "--short", "--branch"), "the user's checkout is as it was")

	t.Log("Close the window and keep watching.")
	u.press("alt+F4")
	u.facing("Keep watching or quit?")
	u.press("Return")
	u.must(u.desk.Gone(ctx, title))
	require.Equal(t, config.CloseWatches, stage.Do(t, u.Stage, api.GetSettings, engine.None{}).OnClose)
	u.Model.On("Take your time", fakemodel.Hang())
	u.labelIssue("Tidy the README", "Take your time")
	u.awaitSession("Tidy", session.Working)

	t.Log("Launch again, without D-Bus, and get the same window. The second close does not ask.")
	for _, closeAgain := range []bool{true, false} {
		u.must(u.launch("DBUS_SESSION_BUS_ADDRESS=disabled:").Wait(ctx))
		u.facing(title)
		u.see("link", "Tidy the README")
		if closeAgain {
			u.press("alt+F4")
			u.must(u.desk.Gone(ctx, title))
		}
	}

	t.Log("Quit asks, because a session is working.")
	u.press("ctrl+q")
	u.answer("Quit Switchboard?", "No")
	u.facing(title)
	agent := stage.Do(t, u.Stage, api.GetSession, engine.Ref{ID: u.awaitSession("Tidy", session.Working).ID}).Attempts[0].Process
	u.press("ctrl+q")
	u.answer("Quit Switchboard?", "Yes")
	u.must(app.Wait(ctx))
	require.ErrorIs(t, syscall.Kill(agent.PID, 0), syscall.ESRCH)
	_, err = api.Status.Call(ctx, u.Stage, engine.None{})
	require.True(t, fault.Is(err, fault.NoEngine), err)
}

func TestWindowAttachesToServeAndTakesOverWhenItGoes(t *testing.T) {
	u, ctx := sitDown(t), t.Context()
	u.must(u.Serve())

	app := u.open()
	u.press("ctrl+q")
	u.must(app.Wait(ctx))
	require.Equal(t, u.PID, stage.Do(t, u.Stage, api.Status, engine.None{}).PID, "quitting only detaches")

	app = u.open(desktop.Dark)
	project := stage.Do(t, u.Stage, api.AddProject, engine.AddProject{Path: u.Checkout, Name: "Added through serve"})
	u.see("", "Added through serve")
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(string(u.Home), "window.dark"))
		return err == nil
	}, stage.Patience, 20*time.Millisecond, "the next launch starts dark")

	// The test gets the lock first, so that the window is without an engine for long enough to be seen saying so.
	u.must(app.Signal(syscall.SIGSTOP))
	u.must(u.Kill())
	lock, err := u.Home.Lock()
	u.must(err)
	u.must(app.Signal(syscall.SIGCONT))
	u.see("", "engine is not answering")
	u.must(lock.Close())
	u.awaitStatus(func(s engine.Status) bool { return s.PID == app.Pid })
	stage.Do(t, u.Stage, api.UpdateProject, engine.UpdateProject{ID: project.ID, Name: new("Renamed through the window")})
	u.see("", "Renamed through the window")

	t.Log("SIGTERM quits even while a question is up.")
	u.press("alt+F4")
	u.facing("Keep watching or quit?")
	u.must(app.Signal(syscall.SIGTERM))
	u.must(app.Wait(ctx))
}

func TestWindowSaysWhyItCannotStart(t *testing.T) {
	u := sitDown(t)
	file := filepath.Join(u.Sandbox.Dir, "100%s a file")
	u.must(os.WriteFile(file, nil, 0o600))

	app := u.launch("SWITCHBOARD_HOME=" + file)
	u.see("label", "The data folder cannot be used: mkdir "+file)
	u.answer("Switchboard cannot run", "OK")
	require.ErrorContains(t, app.Wait(t.Context()), "exit status 1")

	require.ErrorContains(t, u.launch("DISPLAY=").Wait(t.Context()), "There is no display")
}

func TestWindowQuitsOnCloseIfThatIsTheAnswer(t *testing.T) {
	u := sitDown(t)
	app := u.open()
	u.press("alt+F4")
	u.answer("Keep watching or quit?", "Yes")
	u.must(app.Wait(t.Context()))

	app = u.open()
	u.press("alt+F4")
	u.must(app.Wait(t.Context()))
}

package app

import (
	"context"
	"fmt"
	"runtime"
	"time"

	shell "github.com/wailsapp/wails/v2/pkg/runtime"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
)

// patience bounds a look at the engine on the way out, so that one that hangs cannot keep the window open.
const patience = 3 * time.Second

// beforeClose keeps the window until the engine has been let go. Wails calls it for the close button on
// Windows and Linux, and for Quit on macOS, where the close button only hides.
func (a *app) beforeClose(context.Context) (prevent bool) {
	if a.stopped.Load() {
		return false
	}
	if runtime.GOOS == "darwin" {
		go a.leave(a.confirmQuit)
	} else {
		go a.leave(a.closeWindow)
	}
	return true
}

// leave takes a way out with the engine that the app runs. If it runs none, there is nothing to keep
// going and nothing to ask.
func (a *app) leave(way func(op.Caller)) {
	link, _ := a.engine.peek()
	if link == nil || link.Attached {
		if link != nil {
			a.lookAway(link)
		}
		a.quit()
		return
	}
	if a.asking.TryLock() {
		defer a.asking.Unlock()
		way(link)
	}
}

// lookAway speaks for a page that is about to end, to an engine that goes on.
func (a *app) lookAway(other op.Caller) {
	ctx, cancel := context.WithTimeout(a.life, patience)
	defer cancel()
	if _, err := api.Viewing.Call(ctx, other, engine.Viewing{}); err != nil {
		a.log.Warn("the engine was not told that the window has gone", "error", err)
	}
}

func (a *app) closeWindow(own op.Caller) {
	choice := config.CloseAsks
	if settings, err := look(a.life, own, api.GetSettings); err == nil {
		choice = settings.OnClose
	}
	if choice == config.CloseAsks {
		// GTK always starts on No, so the question is put such that Enter keeps the triggers going.
		switch a.ask("Keep watching or quit?", "Should closing the window quit Switchboard?\n\n"+
			"No: it keeps watching, and sessions carry on. Start it again to bring the window back.\n"+
			"Yes: it quits, and triggers start nothing until you open it again.\n\n"+
			"You can change this in Settings.") {
		case yes:
			choice = config.CloseQuits
		case no:
			choice = config.CloseWatches
		default:
			return
		}
		if err := remember(a.life, own, choice); err != nil {
			a.log.Warn("the answer to closing the window is not saved", "error", err)
		}
	}
	if choice == config.CloseQuits {
		a.confirmQuit(own)
		return
	}
	shell.WindowHide(a.shell())
}

// remember reads the settings afresh, because they may have changed while the question was up.
func remember(ctx context.Context, own op.Caller, choice config.OnClose) error {
	settings, err := look(ctx, own, api.GetSettings)
	if err == nil {
		settings.OnClose = choice
		_, err = api.UpdateSettings.Call(ctx, own, settings)
	}
	return err
}

func (a *app) confirmQuit(own op.Caller) {
	status, err := look(a.life, own, api.Status)
	if err == nil && status.Working > 0 && a.ask("Quit Switchboard?", quitQuestion(status.Working)) != yes {
		return
	}
	// Ending the agents takes a moment.
	shell.WindowHide(a.shell())
	a.quit()
}

func quitQuestion(working int) string {
	if working == 1 {
		return "A session is working. Quit anyway?\n\nIt stops now and carries on when you next open Switchboard."
	}
	return fmt.Sprintf("%d sessions are working. Quit anyway?\n\nThey stop now and carry on when you next open Switchboard.", working)
}

func look[Out any](ctx context.Context, caller op.Caller, query op.Op[engine.None, Out]) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return query.Call(ctx, caller, engine.None{})
}

// Wails offers no other buttons on Windows and Linux.
const yes, no = "Yes", "No"

// ask returns yes, no, or anything else if the question was dismissed.
func (a *app) ask(heading, question string) string {
	return a.dialog(shell.MessageDialogOptions{
		Type: shell.QuestionDialog, Title: heading, Message: question,
		Buttons: []string{yes, no}, DefaultButton: no,
	})
}

// report shows why the app cannot go on. While it is quitting, the log has to do.
func (a *app) report(failure error) {
	a.log.Error("the app cannot go on", "error", failure)
	if a.life.Err() == nil {
		a.dialog(shell.MessageDialogOptions{Type: shell.ErrorDialog, Title: "Switchboard cannot run", Message: fault.From(failure).Message})
	}
}

func (a *app) dialog(options shell.MessageDialogOptions) string {
	options.Message = dialogText(options.Message)
	answer := make(chan string, 1)
	go func() {
		// A dialog on a hidden window would be easy to miss.
		shell.WindowShow(a.shell())
		button, err := shell.MessageDialog(a.shell(), options)
		if err != nil {
			a.log.Error("a dialog did not open", "error", err)
		}
		answer <- button
	}()
	select {
	case button := <-answer:
		return button
	case <-a.life.Done():
		return ""
	}
}

// raise answers a second launch.
func (a *app) raise() {
	a.show()
	a.emit("raised", nil)
}

func (a *app) show() {
	shell.Show(a.shell())
	shell.WindowShow(a.shell())
	shell.WindowUnminimise(a.shell())
}

// Package app is the desktop shell: one window for each data folder, its menus, and the bridge between its
// pages and the engine. It is the only importer of Wails.
//
// The pages call window.go.app[service][method](input) as the user. A failure rejects with an Error whose
// message is the JSON of a fault. The event "changes" carries batches of the change feed, and "engine"
// carries false when another process's engine has gone and true when there is one again. "command" carries
// the id of what was chosen from a menu, and "raised" says that a second launch has brought the window up.
package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	shell "github.com/wailsapp/wails/v2/pkg/runtime"
	"gopkg.in/natefinch/lumberjack.v2"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/proc"
	"switchboard/backend/transport/cli"
	"switchboard/backend/transport/host"
	"switchboard/backend/version"
)

const title = "Switchboard"

// app is one run of the window.
type app struct {
	dir    home.Dir
	log    *slog.Logger
	engine *keeper
	// hidden starts the app without showing its window.
	hidden bool

	// life ends when the app begins to quit. Calls made with it are the user's.
	life context.Context
	quit context.CancelFunc
	// stopped is set once the engine has been let go, and only then may the window close.
	stopped atomic.Bool
	// asking is held while a native dialog is up: Wails hands an answer to whichever dialog waits.
	asking sync.Mutex

	opened chan struct{}
	window context.Context // Wails' own; set before opened is closed
}

// Run shows the window and returns when the user quits. If the data folder already has a window, it
// raises that one and returns at once. With --hidden it does neither, and --home DIR names the data folder.
func Run(pages fs.FS, icon []byte) error {
	a := &app{log: slog.Default(), opened: make(chan struct{})}
	a.life, a.quit = context.WithCancel(principal.With(context.Background(), principal.User))
	defer a.quit()
	a.engine = newKeeper(func(ctx context.Context) (*host.Link, error) { return host.Run(ctx, a.dir, cli.Chat{}) })
	bar, err := menuBar(runtime.GOOS, a.choose)
	if err != nil {
		return err
	}
	if generatingBindings {
		return wails.Run(a.options(pages, icon, bar))
	}
	if a.hidden, err = readArguments(os.Args[1:]); err != nil {
		return err
	}
	if err := prepareToolkit(); err != nil {
		return err
	}
	proc.CollectEarly()

	only, failure := a.claimFolder()
	if errors.Is(failure, errRaised) {
		return nil
	}
	if failure == nil {
		defer only.release()
		// The engine's log has one writer, which may be another process.
		file := &lumberjack.Logger{Filename: filepath.Join(filepath.Dir(a.dir.LogFile()), "window.log"), MaxSize: 1, MaxBackups: 1}
		defer file.Close()
		a.log = slog.New(slog.NewTextHandler(file, nil))
		go only.serve(a.life, a.raise)
	}

	// The engine opens while the toolkit starts, so that the first page finds it there.
	ended := make(chan error, 1)
	go func() {
		if failure == nil {
			failure = a.keepEngine()
		}
		if failure != nil {
			a.report(failure)
		}
		a.quit()
		a.stopped.Store(true)
		ended <- failure
		shell.Quit(a.shell())
		// GTK does not leave its loop while a dialog is up, and nothing is left to save.
		time.AfterFunc(time.Second, func() { os.Exit(ExitCode(failure)) })
	}()
	err = wails.Run(a.options(pages, icon, bar))
	a.quit()
	return errors.Join(err, <-ended)
}

// ExitCode prints what Run returned, if anything, and gives the process's exit code for it.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, err)
	return 1
}

func (a *app) claimFolder() (only *instance, err error) {
	if a.dir, err = home.Find(); err != nil {
		return nil, err
	}
	return claim(a.life, a.dir, !a.hidden)
}

// keepEngine returns once the app is quitting and the engine has been let go, or there can be none.
func (a *app) keepEngine() error {
	if err := proc.LoadLoginEnv(a.life); err != nil {
		a.log.Warn("the login shell's environment is not loaded", "error", err)
	}
	err := a.engine.keep(a.life, a.listener())
	if fault.Is(err, fault.Damaged) {
		if err = a.offerRestore(err); err == nil {
			return a.engine.keep(a.life, a.listener())
		}
	}
	return err
}

func (a *app) listener() listener {
	return listener{
		present: func(present bool) {
			a.log.Info("the window's engine changed", "present", present)
			a.emit("engine", present)
		},
		changes: func(batch feed.Batch) {
			// A batch is strings and numbers, which always encode.
			body, _ := op.Encode(batch)
			a.emit("changes", json.RawMessage(body))
		},
	}
}

func (a *app) options(pages fs.FS, icon []byte, bar *menu.Menu) *options.App {
	return &options.App{
		Title: title,
		Width: 1320, Height: 840,
		MinWidth: 900, MinHeight: 560,
		BackgroundColour:  background(a.wasDark()),
		AssetServer:       &assetserver.Options{Assets: pages},
		Menu:              bar,
		StartHidden:       a.hidden,
		HideWindowOnClose: runtime.GOOS == "darwin",
		OnStartup:         a.started,
		OnDomReady:        func(ctx context.Context) { shell.WindowExecJS(ctx, followTheme) },
		OnBeforeClose:     a.beforeClose,
		Bind:              append(services(a.call), &Window{app: a}),
		ErrorFormatter:    func(err error) any { return rejection(err) },
		Linux:             &linux.Options{Icon: icon, ProgramName: "switchboard", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:               &mac.Options{About: &mac.AboutInfo{Title: title, Message: "Version " + version.Version, Icon: icon}},
		Windows:           &windows.Options{Theme: windows.SystemDefault},
	}
}

func (a *app) started(ctx context.Context) {
	a.window = ctx
	close(a.opened)

	// Wails treats a signal as a click on the close button, which would ask a question or only hide the window.
	signal.Reset(os.Interrupt, syscall.SIGTERM)
	signalled, restore := signal.NotifyContext(a.life, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	<-signalled.Done()
	restore()
	a.quit()
}

// shell waits for the window and returns the context for Wails' runtime, which exits on any other.
func (a *app) shell() context.Context {
	<-a.opened
	return a.window
}

// emit drops what comes before there is a window: a page reads everything when it loads.
func (a *app) emit(event string, data any) {
	select {
	case <-a.opened:
		shell.EventsEmit(a.window, event, data)
	default:
	}
}

func (a *app) call(name string, in json.RawMessage) (json.RawMessage, error) {
	link, err := a.engine.link(a.life)
	if err != nil {
		return nil, err
	}
	return link.Call(a.life, name, in)
}

// rejection is a string because Wails' pages get an Error made from it, which would flatten an object.
func rejection(err error) string {
	body, _ := op.Encode(fault.From(err))
	return string(body)
}

// Package stage is the whole product on a scratch account: the real binary, git, gh and claude, with the
// stand-ins for GitHub and the model. Tests, the demo and the bench share it. Nothing on it can reach the
// developer's logins, data folder or desktop.
package stage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"switchboard/backend/home"
	"switchboard/backend/proc"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/sandbox"
	"switchboard/backend/transport/httpapi"
)

// Stage is one set-up. It is an op.Caller for whichever engine has its data folder, across restarts. Calls
// and waits are safe for concurrent use; Setenv and the methods that start and end the engine are for one goroutine.
type Stage struct {
	Sandbox *sandbox.Sandbox
	GitHub  *fakegithub.Server
	Model   *fakemodel.Model
	// Repo is acme/api, and Checkout a clone of it that has not been added as a project.
	Repo     *fakegithub.Repo
	Checkout string
	// Home is the data folder.
	Home home.Dir
	// PID is the process that Serve last started, and URL what it printed if it was given --listen.
	PID int
	URL string

	env    []string
	engine *engine

	mu     sync.Mutex // guards client
	client *httpapi.Client
}

// New sets a stage in dir, with no engine running. The caller closes it and removes dir.
func New(dir string) (*Stage, error) {
	box, err := sandbox.New(dir)
	if err != nil {
		return nil, err
	}
	s := &Stage{Sandbox: box, Checkout: filepath.Join(box.Dir, "api")}
	if s.Home, err = home.At(filepath.Join(box.Dir, "data")); err != nil {
		return nil, err
	}
	if runtime.GOOS == "darwin" { // where notifications go through osascript
		if err := os.Symlink("/usr/bin/true", filepath.Join(box.Bin, "osascript")); err != nil {
			return nil, err
		}
	}
	if s.GitHub, err = fakegithub.New(filepath.Join(box.Dir, "github")); err != nil {
		return nil, err
	}
	s.Model = fakemodel.New()
	s.Repo = s.GitHub.AddRepo("acme/api")
	s.Repo.Clone(s.Checkout)
	// With no address at all, a D-Bus client looks for the user's own bus.
	noBus := "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(box.Dir, "no-bus")
	s.env = slices.Concat(s.GitHub.Env(), s.Model.Env(), []string{s.homeEntry(), noBus})
	return s, nil
}

// Start is New for a test, which fails if Close does.
func Start(tb testing.TB) *Stage {
	tb.Helper()
	s, err := New(sandbox.Start(tb).Dir)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Log(s.LogEnd())
		}
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}

// Running is Start with the engine serving. args are for `serve`.
func Running(tb testing.TB, args ...string) *Stage {
	tb.Helper()
	s := Start(tb)
	if err := s.Serve(args...); err != nil {
		tb.Fatal(err)
	}
	return s
}

// Close ends the engine, whatever else was started with Env, and the stand-ins. Its error includes an
// unclean stop and every request that a stand-in did not expect.
func (s *Stage) Close() error {
	errs := []error{s.Stop(), proc.EndSurvivors(context.Background(), proc.Identity{}, s.homeEntry())}
	s.hangUp()
	s.Model.Close()
	s.GitHub.Close()
	for _, problem := range s.GitHub.Problems() {
		errs = append(errs, errors.New(problem))
	}
	return errors.Join(append(errs, s.Model.Err())...)
}

func (s *Stage) homeEntry() string { return home.Variable + "=" + string(s.Home) }

// Env is a whole environment, built from nothing. Each of extra is NAME=value, and replaces the entry of that name.
func (s *Stage) Env(extra ...string) []string { return s.Sandbox.Env(slices.Concat(s.env, extra)...) }

// Setenv changes Env for every process started after it. Setting DBUS_SESSION_BUS_ADDRESS lets notifications out.
func (s *Stage) Setenv(variables ...string) { s.env = append(s.env, variables...) }

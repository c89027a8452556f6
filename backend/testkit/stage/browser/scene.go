package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

// command is one change of scene. Do says which of the other fields count.
type command struct {
	Do     string
	Name   string
	Names  []string
	Text   string
	Number int
	On     bool
	Issue  fakegithub.Issue
	Run    fakegithub.Run
	Files  map[string]string
	Steps  []step
}

type scene struct {
	*stage.Stage
	gates map[string]*fakemodel.Gate
}

func newScene(s *stage.Stage) scene { return scene{s, map[string]*fakemodel.Gate{}} }

func (s scene) do(c command) (any, error) {
	switch c.Do {
	case "openIssue":
		return s.Repo.OpenIssue(c.Issue), nil
	case "label":
		s.Repo.Label(c.Number, c.Name)
	case "assign":
		s.Repo.Assign(c.Number, c.Name)
	case "comment":
		s.Repo.Comment(c.Number, fakegithub.Maintainer, c.Text)
	case "addBoard":
		s.GitHub.AddBoard(c.Name, c.Text, c.Names...)
	case "move":
		s.GitHub.Board(c.Name).Move(s.Repo, c.Number, c.Text)
	case "scopes":
		s.GitHub.SetScopes(fakegithub.Token, c.Names...)
	case "addWorkflow":
		s.Repo.AddWorkflow(c.Name)
	case "failRun":
		s.Repo.FailRun(c.Run, c.Text)
	case "commit":
		return s.Repo.Commit(c.Name, c.Files), nil
	case "pulls":
		return s.Repo.Pulls(), nil
	case "requestChanges":
		s.Repo.Review(c.Number, fakegithub.Review{Body: c.Text})
	case "merge":
		s.Repo.Merge(c.Number)
	case "access":
		if c.On {
			s.Repo.RestoreAccess()
		} else {
			s.Repo.RevokeAccess()
		}
	case "offline":
		s.GitHub.SetOffline(c.On)
	case "subscribe":
		s.Setenv(s.Model.SubscriptionEnv()...)
	case "uninstall":
		return nil, os.Remove(filepath.Join(s.Sandbox.Bin, c.Name))
	case "script":
		steps, err := s.steps(c.Steps)
		if err != nil {
			return nil, err
		}
		s.Model.On(c.Text, steps...)
	case "release":
		s.gate(c.Name).Release()
	case "modelRequests":
		return s.Model.Requests(), nil
	case "lengthen":
		return nil, s.lengthen(c.Name, c.Number)
	case "stopEngine":
		return nil, s.Stop()
	case "startEngine":
		return s.serveAgain()
	default:
		return nil, fmt.Errorf("there is no scene command %q", c.Do)
	}
	return nil, nil
}

// serveAgain keeps the port, so that an open page finds the engine again.
func (s scene) serveAgain() (string, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		return "", err
	}
	err = s.Serve("--listen", address.Host)
	return s.URL, err
}

func (s scene) gate(name string) *fakemodel.Gate {
	if s.gates[name] == nil {
		s.gates[name] = fakemodel.NewGate()
	}
	return s.gates[name]
}

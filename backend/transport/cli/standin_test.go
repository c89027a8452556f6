package cli_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
)

// model MATCH STEP...: a step is its name and its arguments, with | between them.
func model(ts *testscript.TestScript, _ bool, args []string) {
	var steps []fakemodel.Step
	for _, arg := range args[1:] {
		var step fakemodel.Step
		switch part := strings.Split(arg, "|"); part[0] {
		case "say":
			step = fakemodel.Say(part[1])
		case "stream":
			step = fakemodel.SaySlowly(part[1], 4, 15*time.Millisecond)
		case "think":
			step = fakemodel.Think(part[1])
		case "bash":
			step = fakemodel.Bash(part[1])
		case "write":
			step = fakemodel.Write(part[1], part[2]+"\n")
		case "ask":
			step = fakemodel.Question(part[1], part[2:]...)
		case "plan":
			step = fakemodel.Plan(part[1])
		case "hang":
			step = fakemodel.Hang()
		case "refuse":
			step = fakemodel.Fail(http.StatusBadRequest, part[1], "x-should-retry", "false")
		default:
			ts.Fatalf("there is no step %q", part[0])
		}
		steps = append(steps, step)
	}
	stageOf(ts).Model.On(args[0], steps...)
}

// told TEXT: a request to the model has held TEXT.
func told(ts *testscript.TestScript, negated bool, args []string) {
	found := slices.ContainsFunc(stageOf(ts).Model.Requests(), func(r fakemodel.Request) bool { return strings.Contains(r.Body, args[0]) })
	if found == negated {
		ts.Fatalf("the model was told %q: %t", args[0], found)
	}
}

// issue AUTHOR TITLE BODY [LABEL]...
func issue(ts *testscript.TestScript, _ bool, args []string) {
	repo := stageOf(ts).Repo
	opened := repo.OpenIssue(fakegithub.Issue{Author: args[0], Title: args[1], Body: args[2]})
	for _, label := range args[3:] {
		repo.Label(opened, label)
	}
}

// github ACTION ARGUMENT...: does something on GitHub, or prints what is there.
func github(ts *testscript.TestScript, _ bool, args []string) {
	s := stageOf(ts)
	switch args[0] {
	case "issues": // COUNT
		for i := range number(ts, args[1]) {
			s.Repo.OpenIssue(fakegithub.Issue{Title: fmt.Sprint("Issue ", i+1), Labels: []string{"switchboard"}})
		}
	case "label": // NUMBER LABEL
		s.Repo.Label(number(ts, args[1]), args[2])
	case "comment": // NUMBER AUTHOR TEXT
		s.Repo.Comment(number(ts, args[1]), args[2], args[3])
	case "board": // OWNER TITLE STATUS...
		s.GitHub.AddBoard(args[1], args[2], args[3:]...)
	case "move": // NUMBER BOARD STATUS
		s.GitHub.Board(args[2]).Move(s.Repo, number(ts, args[1]), args[3])
	case "drop-status": // BOARD STATUS
		s.GitHub.Board(args[1]).DeleteStatus(args[2])
	case "scopes": // SCOPE...
		s.GitHub.SetScopes(fakegithub.Token, args[1:]...)
	case "commit": // BRANCH FILE CONTENT
		s.Repo.Commit(args[1], map[string]string{args[2]: args[3] + "\n"})
	case "run": // BRANCH WORKFLOW CONCLUSION LOG
		s.Repo.FinishRun(s.Repo.StartRun(fakegithub.Run{Branch: args[1], Workflow: args[2]}), args[3], args[4])
	case "private":
		s.Repo.RevokeAccess()
	case "public":
		s.Repo.RestoreAccess()
	case "head": // BRANCH
		_, _ = fmt.Fprintln(ts.Stdout(), s.Repo.Head(args[1]))
	case "pulls":
		for _, pull := range s.Repo.Pulls() {
			_, _ = fmt.Fprintf(ts.Stdout(), "%s into %s: %s: %s\n", pull.Head, pull.Base, pull.Title, pull.Body)
		}
	default:
		ts.Fatalf("there is no action %q", args[0])
	}
}

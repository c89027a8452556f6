package engine_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/receipt"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
)

const testCommand = "sh tests/answer.sh"

// red gives the repository a test that really fails, and the project the command that runs it.
func (w *world) red() {
	w.Repo.Commit("main", map[string]string{"answer": "wrong\n", "tests/answer.sh": "echo checking the answer\ngrep -q right answer\n"})
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Test: testCommand}})
	w.Model.On("Review the work", fakemodel.Verdict(true, "It is right."))
}

// fixes scripts an Execute step that puts text in the answer.
func (w *world) fixes(match, text string) {
	w.Model.On(match, fakemodel.Read("answer"), fakemodel.Write("answer", text), fakemodel.Say("I changed the answer."))
}

func (w *world) run(name string, leave pipeline.Leave) string {
	w.t.Helper()
	return do(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "The task", Runs: &pipeline.Start{Pipeline: name, Leave: leave}}).ID
}

func (w *world) define(steps ...pipeline.Step) pipeline.Pipeline {
	return do(w, api.SavePipeline, engine.SavePipeline{Definition: pipeline.Definition{Name: "Mine", Steps: steps}})
}

func shell(name, line string) pipeline.Step {
	return pipeline.Step{Name: name, Kind: pipeline.Command, Command: line}
}

func (w *world) asks(id string, kind agent.AskKind) session.Request {
	w.t.Helper()
	request := w.reaches(id, session.NeedsYou).Requests[0]
	require.Equal(w.t, kind, request.Ask.Kind)
	return request
}

// timeline is each pass as "Name:state".
func (w *world) timeline(id string) string {
	run := do(w, api.GetRun, engine.Ref{ID: id})
	var passes []string
	for _, pass := range run.Passes {
		passes = append(passes, run.Pipeline.Steps[pass.Step].Name+":"+string(pass.State))
	}
	return strings.Join(passes, " ")
}

func (w *world) nothingLeft() {
	w.t.Helper()
	require.False(w.t, slices.ContainsFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool {
		return fakegithub.GitPush(r) || (r.Kind == fakegithub.REST && r.Method != http.MethodGet)
	}), "something left this computer")
}

var everything = pipeline.Leave{Unattended: true, AutoPush: true}

func (w *world) fixCI() trigger.Trigger {
	return w.onCI(func(d *trigger.Draft) {
		d.Runs, d.Rules = &pipeline.Start{Pipeline: "Fix CI", Leave: everything}, []string{"Bash(" + testCommand + ")"}
	})
}

func TestRedCIBecomesAProvedPullRequestWithNoClick(t *testing.T) {
	w := newWorld(t)
	w.red()
	w.fixes("Find the cause", "right\n")
	tr := w.fixCI()
	w.Repo.FailRun(fakegithub.Run{Workflow: "test"}, "the log of the failure")
	w.check(tr)
	s := w.reaches(w.events(tr, started)[0].SessionID, session.Finished)
	require.Equal(t, "PR #1", s.Detail)
	require.Equal(t, "Execute:passed Validate:passed Push:passed", w.timeline(s.ID))
	w.notified("CI failed on main")

	require.Contains(t, w.Model.Requests()[0].Text, "the log of the failure")
	require.NotContains(t, w.lastRequest().Text, "the log of the failure")
	require.Contains(t, w.lastRequest().Text, "I changed the answer.")
	proof := do(w, api.GetRun, engine.Ref{ID: s.ID}).Passes[2].Receipt
	require.Equal(t, receipt.Fixed, proof.Verdict)
	require.Contains(t, proof.Before.Output, "checking the answer")
	pull := w.Repo.Pulls()[0]
	require.Contains(t, pull.Body, "failed before, passes now")
	require.NotContains(t, pull.Body, "answer", "neither output nor the agent's words are published unseen")
	require.Equal(t, proof.Tree, w.git(s.Path, "rev-parse", w.Repo.Head(pull.Head)+"^{tree}"))
	require.Len(t, strings.Split(w.git(w.Checkout, "worktree", "list"), "\n"), 2)
}

func TestNothingLeavesBeforeTheUserConfirms(t *testing.T) {
	w := newWorld(t)
	w.red()
	w.Model.On("write a short plan", fakemodel.Plan("# Put it right"))
	w.fixes("Carry out this plan", "right\n")
	tr := w.onIssues(func(d *trigger.Draft) { d.Runs = &pipeline.Start{Pipeline: "ship"} })
	w.label("Wrong answer")
	w.check(tr)
	ref := engine.Ref{ID: w.events(tr, started)[0].SessionID}

	w.asks(ref.ID, agent.AskPlan)
	w.send(ref.ID, "Leave the database alone")
	do(w, api.ContinueRun, ref)
	require.Equal(t, testCommand, w.asks(ref.ID, agent.AskTests).Ask.Call.Target)
	require.True(t, slices.ContainsFunc(w.Model.Requests(), func(r fakemodel.Request) bool {
		return strings.Contains(r.Text, "# Put it right") && strings.Contains(r.Text, "Leave the database alone")
	}))
	require.Equal(t, 1, do(w, api.GetTrigger, engine.Ref{ID: tr.ID}).Busy)
	do(w, api.Answer, engine.Answer{Session: ref.ID, Decision: agent.Decision{Allow: true}, Scope: session.ScopeTrigger})

	words := *w.asks(ref.ID, agent.AskPush).Ask.Proposal
	require.Equal(t, "Wrong answer", words.Title)
	require.Contains(t, words.Body, "Closes #1.")
	w.nothingLeft()

	// What is confirmed is what was proved: an edit meanwhile gets a new receipt, and is shown again.
	path := w.reaches(ref.ID, session.NeedsYou).Path
	w.write(filepath.Join(path, "answer"), "quite right\n")
	words.Title, words.Message = "Put it right", "A message of my own"
	do(w, api.Answer, engine.Answer{Session: ref.ID, Decision: agent.Decision{Allow: true, Proposal: &words}})
	require.Equal(t, words, *w.asks(ref.ID, agent.AskPush).Ask.Proposal)
	w.nothingLeft()

	do(w, api.ContinueRun, ref)
	w.reaches(ref.ID, session.Finished)
	require.Equal(t, "Put it right", w.Repo.Pulls()[0].Title)
	require.Equal(t, "A message of my own", w.git(path, "log", "-1", "--format=%s"))
}

func TestUnattendedAnswersPlansQuestionsAndWaitsButNotPermissionsOrFailingTests(t *testing.T) {
	w := newWorld(t)
	w.red()
	steps := pipeline.BuiltIn()[0].Steps
	steps[1].Wait = true
	w.define(steps...)
	w.Model.On("write a short plan", fakemodel.Question("Which?", "A", "B"), fakemodel.Plan("# A plan"))
	w.Model.On("Carry out this plan", fakemodel.Bash("sh -c 'touch made'"))
	id := w.run("Mine", everything)
	w.asks(id, agent.AskPermission)
	require.Contains(t, refused(w, api.ContinueRun, engine.Ref{ID: id}).Message, "session allow")
	require.Contains(t, w.said(id), "Decide for yourself")
	w.allow(id)
	w.asks(id, agent.AskTests)
	w.allow(id)
	require.Contains(t, w.asks(id, agent.AskPush).Ask.Reason, "still fails")
	w.nothingLeft()

	w.fixes("Do what the user has added last", "right\n")
	w.send(id, "Mend it properly")
	w.asks(id, agent.AskTests)
	w.allow(id)
	require.Equal(t, "PR #1", w.reaches(id, session.Finished).Detail)
}

func TestAReviewLoopsWithinItsBoundAndAMissingVerdictIsNoPass(t *testing.T) {
	w := newWorld(t)
	w.define(
		pipeline.Step{Name: "Do", Kind: pipeline.Agent, Prompt: "Do {{task}}"},
		pipeline.Step{Name: "Judge", Kind: pipeline.Agent, Prompt: "Judge it", ReadOnly: true, Review: &pipeline.Review{BackTo: "Do", Rounds: 1}},
		shell("After", "touch reached"),
	)
	w.Model.On("Do The task")
	w.Model.On("Judge it", fakemodel.Write("sneaked", "in"), fakemodel.Verdict(false, "line 3 is wrong"))
	id := w.run("Mine", everything)
	s := w.reaches(id, session.Failed)
	require.Equal(t, "Do:passed Judge:failed Do:passed Judge:failed", w.timeline(id))
	require.Contains(t, s.Detail, "rounds (1) are used up")
	require.NoFileExists(t, filepath.Join(s.Path, "sneaked"))
	require.True(t, slices.ContainsFunc(w.Model.Requests(), func(r fakemodel.Request) bool {
		return strings.HasPrefix(r.Text, "Do The task") && strings.Contains(r.Text, "line 3 is wrong")
	}))

	w.Model.On("Judge it", fakemodel.Say("It passes, I promise."))
	do(w, api.RetryStep, engine.RetryStep{ID: id})
	require.Contains(t, w.reaches(id, session.Failed).Detail, "no verdict")
	require.NoFileExists(t, filepath.Join(s.Path, "reached"))
	do(w, api.SkipStep, engine.Ref{ID: id})
	noProcess(t, w.reaches(id, session.Finished))
	require.FileExists(t, filepath.Join(s.Path, "reached"))
}

func TestCommandsWaitTimeOutAndCanBeSkippedAndAnEditChangesNoRun(t *testing.T) {
	w := newWorld(t)
	slow, gated := shell("Slow", "tail -f /dev/null"), shell("Gated", "touch begun; tail -f /dev/null")
	slow.TimeoutSeconds, gated.Wait = 1, true
	p := w.define(slow, gated, shell("Last", "touch last"))
	ref := engine.Ref{ID: w.run("Mine", pipeline.Leave{})}
	path := w.reaches(ref.ID, session.Failed).Path
	require.Contains(t, w.said(ref.ID), "took too long")
	p.Steps = []pipeline.Step{shell("Other", "true")}
	do(w, api.SavePipeline, engine.SavePipeline{ID: p.ID, Definition: p.Definition})

	do(w, api.SkipStep, ref)
	w.asks(ref.ID, agent.AskStep)
	require.NoFileExists(t, filepath.Join(path, "begun"))
	do(w, api.ContinueRun, ref)
	w.appears(filepath.Join(path, "begun"))
	do(w, api.SkipStep, ref)
	require.Equal(t, "2 files", w.reaches(ref.ID, session.Finished).Detail)
	require.Equal(t, "Slow:failed Slow:skipped Gated:skipped Last:passed", w.timeline(ref.ID))
}

func TestARejectedPushStopsWithGitsReasonAndLosesNothing(t *testing.T) {
	w := newWorld(t)
	w.define(shell("Make", "echo made > file"), pipeline.Step{Name: "Push", Kind: pipeline.Push})
	id := w.run("Mine", pipeline.Leave{})
	w.asks(id, agent.AskPush)
	s := w.reaches(id, session.NeedsYou)
	w.Repo.Commit(s.Branch, map[string]string{"theirs": "x"})
	w.allow(id)
	require.Contains(t, w.reaches(id, session.Failed).Detail, "rejected")
	require.Equal(t, "made", w.git(s.Path, "show", "HEAD:file"))
	require.Empty(t, w.Repo.Pulls())

	w.git(s.Path, "pull", "--rebase", "origin", s.Branch)
	do(w, api.ContinueRun, engine.Ref{ID: id})
	require.Contains(t, w.asks(id, agent.AskPush).Ask.Reason, "files have changed")
	w.allow(id)
	require.Equal(t, "PR #1", w.reaches(id, session.Finished).Detail)
}

func TestAPlanOfItsOwnGainsAnUnattendedStepNothing(t *testing.T) {
	w := newWorld(t)
	w.define(pipeline.Step{Name: "Look", Kind: pipeline.Agent, Prompt: "Look around"})
	w.Model.On("Look around", fakemodel.Tool("EnterPlanMode", fakemodel.Input{}), fakemodel.Tool("ExitPlanMode", fakemodel.Input{}), fakemodel.Bash("rm README.md"))
	id := w.run("Mine", everything)
	require.Equal(t, "rm README.md", w.asks(id, agent.AskPermission).Ask.Call.Target)
	require.Contains(t, w.said(id), "approved for you")
}

func TestLeaveThatATriggerTakesBackIsGoneFromItsRuns(t *testing.T) {
	w := newWorld(t)
	seat := w.crowd()
	// Named like a built-in one's id, which must not confuse the two.
	p := do(w, api.SavePipeline, engine.SavePipeline{Definition: pipeline.Definition{Name: "Ship", Steps: []pipeline.Step{shell("Make", "touch made"), {Name: "Push", Kind: pipeline.Push}}}})
	require.True(t, do(w, api.GetPipeline, engine.Ref{ID: "ship"}).BuiltIn)
	tr := w.onIssues(func(d *trigger.Draft) { d.Runs = &pipeline.Start{Pipeline: p.Name, Leave: everything} })
	w.label("One")
	w.check(tr)
	id := w.events(tr, queued)[0].SessionID
	tr.Runs.AutoPush = false
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: tr.ID, Draft: tr.Draft})
	do(w, api.StopSession, engine.Ref{ID: seat})
	w.asks(id, agent.AskPush)
	w.nothingLeft()
}

func TestACommandThatTheUserStartsIsNotRepeatedUnasked(t *testing.T) {
	w := newWorld(t)
	deploy := shell("Deploy", "touch begun; tail -f /dev/null")
	deploy.Wait = true
	w.define(deploy)
	id := w.run("Mine", pipeline.Leave{})
	path := w.reaches(id, session.NeedsYou).Path
	w.allow(id)
	w.appears(filepath.Join(path, "begun"))
	w.quit()
	w.open()
	require.Contains(t, w.asks(id, agent.AskStep).Ask.Reason, "part of its work")
}

func TestATriggerPausesWhenItsPipelineNoLongerFits(t *testing.T) {
	w := newWorld(t)
	p := w.define(shell("Only", "true"))
	tr := w.onCI(func(d *trigger.Draft) { d.Runs = &pipeline.Start{Pipeline: "mine"} })
	elsewhere := filepath.Join(w.Sandbox.Dir, "other")
	w.Repo.Clone(elsewhere)
	p.ProjectID = do(w, api.AddProject, engine.AddProject{Path: elsewhere}).ID
	do(w, api.SavePipeline, engine.SavePipeline{ID: p.ID, Definition: p.Definition})
	require.Contains(t, do(w, api.GetTrigger, engine.Ref{ID: tr.ID}).PausedReason, "another project")
	require.Equal(t, "pipeline", refused(w, api.ResumeTrigger, engine.Ref{ID: tr.ID}).Field)
}

func TestAKillDuringEachStepRepeatsNoFinishedStep(t *testing.T) {
	w := binaryWorld(t)
	w.red()
	ran := filepath.Join(w.Sandbox.Dir, "ran")
	// The command and the tests each stop for good the first time, so that the kill lands in them.
	stuck := func(name string) string {
		return "echo " + name + " >> " + ran + "; if mkdir " + ran + name + " 2>/dev/null; then tail -f /dev/null; fi; "
	}
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Test: stuck("tests") + testCommand}})
	steps := pipeline.BuiltIn()[1].Steps
	w.define(shell("First", "echo first >> "+ran), steps[0], shell("Lint", stuck("lint")), steps[1], steps[2])
	executing, validating := fakemodel.NewGate(), fakemodel.NewGate()
	w.Model.On("Find the cause", fakemodel.Read("answer"), fakemodel.Write("answer", "right\n"), executing.Step(), fakemodel.Say("Changed."))
	w.Model.On("Review the work", validating.Step(), fakemodel.Verdict(true, "Fine."))
	pushed := w.GitHub.HoldAnswer(fakegithub.GitPush)
	opened := w.GitHub.HoldAnswer(func(r fakegithub.Request) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(r.Path, "/pulls")
	})
	id := w.run("Mine", everything)

	receive(t, executing.Reached())
	w.crash()
	executing.Release()
	w.appears(ran + "lint")
	w.crash()
	receive(t, validating.Reached())
	w.crash()
	validating.Release()
	w.asks(id, agent.AskTests)
	w.crash()
	w.allow(id)
	w.appears(ran + "tests")
	w.crash()
	receive(t, pushed.Arrived())
	w.crash()
	receive(t, opened.Arrived())
	w.crash()

	s := w.reaches(id, session.Finished)
	require.Equal(t, "First:passed Execute:passed Lint:passed Validate:passed Push:passed", w.timeline(id))
	require.Equal(t, []string{"first", "lint", "lint", "tests", "tests", "tests"}, strings.Fields(w.read(ran)))
	conversations := map[string]bool{}
	for _, request := range w.Model.Requests() {
		conversations[request.SessionID] = true
	}
	require.Len(t, conversations, 2)
	require.Len(t, w.Repo.Pulls(), 1)
	require.Equal(t, "1", w.git(s.Path, "rev-list", "--count", s.Workspace.BaseSHA+"..HEAD"))
}

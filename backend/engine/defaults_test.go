package engine_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

func (w *world) configYAML(text string) {
	w.write(filepath.Join(string(w.Home), config.FileName), text)
}

// heard waits for the model's request whose latest message has the text.
func (w *world) heard(text string) fakemodel.Request {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), stage.Patience)
	defer cancel()
	request, err := w.Model.Wait(ctx, func(r fakemodel.Request) bool { return strings.Contains(r.Text, text) })
	require.NoError(w.t, err)
	return request
}

func TestLayersDirectivesAndInstructionsReachTheModel(t *testing.T) {
	w := newWorld(t)
	w.configYAML("defaults: {model: haiku, effort: low}\nproviders:\n  local: {type: openai-compatible, baseUrl: 'http://127.0.0.1:1/v1'}\n")
	for _, text := range []string{"Sort the list", "First thing", "Second thing"} {
		w.Model.On(text, fakemodel.Say("Done."))
	}
	channel := engine.ChannelName{Channel: "api"}
	do(w, api.SetChannel, engine.SetChannelDefaults{ChannelName: channel, SetDefaults: engine.SetDefaults{Effort: new("medium")}})
	do(w, api.SetMine, engine.SetDefaults{Models: map[string]string{"coding": "anthropic/sonnet"}})
	do(w, api.InstructChannel, engine.SetChannelInstructions{ChannelName: channel, SetInstructions: engine.SetInstructions{Text: "This is about billing"}})
	do(w, api.InstructMine, engine.SetInstructions{Text: "model:opus Use bullet points"})

	// A trigger inherits the user's settings. Neither its event nor the instructions direct anything.
	issues := w.onIssues(func(d *trigger.Draft) { d.Prompt, d.Choices.Effort = "{{event.title}}", "high" })
	w.label("agent:ship model:opus effort:max Sort the list")
	w.check(issues)
	request := w.heard("Sort the list")
	require.Contains(t, request.Model, "sonnet")
	require.Equal(t, "high", request.Effort)
	require.Regexp(t, "This is about billing.*Use bullet points", request.Body)

	// A directive holds for its thread and is stored nowhere else.
	id := do(w, api.StartSession, engine.StartSession{Prompt: "model:anthropic/opus in " + w.project.Repo + ": First thing"}).ID
	request = w.heard("First thing")
	require.Contains(t, request.Model, "opus")
	require.Equal(t, []string{"First thing", "medium"}, []string{request.Text, request.Effort})
	w.reaches(id, session.Finished)
	require.Equal(t, defaults.Sourced{Value: "anthropic/sonnet", Source: defaults.Me}, do(w, api.ShowConfig, engine.ShowConfig{Channel: "api"}).Model)
	do(w, api.ClearMine, engine.None{})
	do(w, api.SendMessage, engine.SendMessage{ID: id, Text: "effort:low Second thing"})
	request = w.heard("Second thing")
	require.Contains(t, request.Model, "opus")
	require.Equal(t, "low", request.Effort)
	require.Contains(t, request.Body, "Use bullet points", "instructions are frozen with the start")
	require.Equal(t, defaults.Sourced{Value: "low", Source: defaults.Thread}, do(w, api.ShowConfig, engine.ShowConfig{Session: id}).Effort)

	require.Contains(t, refused(w, api.SendMessage, engine.SendMessage{ID: id, Text: "agent:review it"}).Message, "cannot change")
	require.Contains(t, refused(w, api.SendMessage, engine.SendMessage{ID: id, Text: "model:local/small go"}).Message, "cannot move to local")
	require.Contains(t, refused(w, api.UpdateSession, engine.UpdateSession{ID: id, Model: new("local/small")}).Message, "cannot move to local")
}

func TestReviewReadsThePullRequestAtItsHead(t *testing.T) {
	w := newWorld(t)
	head := w.Repo.Commit("feature", map[string]string{"price.go": "const price = 42\n"})
	w.Repo.Commit("main", map[string]string{"other.go": "const unrelated = 1\n"})
	number := w.Repo.OpenPull("teammate", "feature", "main")
	w.Model.On("Look closely", fakemodel.Write("note.txt", "edited"), fakemodel.Say("It is fine."))
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Defaults: &session.Choices{Agent: "review", Mode: agent.ModeAcceptEdits, Workspace: workspace.Folder}})

	require.Contains(t, refused(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "PR 99"}).Message, "no pull request #99")
	require.Contains(t, refused(w, api.StartSession, engine.StartSession{Project: "api", Prompt: "other/repo#1"}).Message, "in other/repo")
	s := w.reaches(w.start("Look closely at "+w.Repo.Pulls()[number-1].URL), session.Finished)
	require.Equal(t, head, w.git(s.Path, "rev-parse", "HEAD"))
	require.NoFileExists(t, filepath.Join(s.Path, "note.txt"))
	text := w.heard("Look closely").Text
	require.Regexp(t, `(?s)<event-context-\w+>.*\+const price = 42.*</event-context`, text)
	require.NotContains(t, text, "unrelated")

	// A trigger reviews its event's pull request, here a fork's.
	w.Model.On("Work on", fakemodel.Say("It is fine."))
	comments := w.trigger(source.Filter{Kind: source.KindComment, Comment: &source.CommentFilter{}}, []func(*trigger.Draft){func(d *trigger.Draft) { d.Name = "look" }})
	fork := w.Repo.OpenIssue(fakegithub.Issue{Title: "Cheaper", Body: "It halves the price", PullRequest: true, Fork: true, Files: map[string]string{"half.go": "const half = 21\n"}})
	w.Repo.Comment(fork, fakegithub.Maintainer, "/claude look")
	w.check(comments)
	s = w.reaches(w.events(comments, trigger.Started)[0].SessionID, session.Finished)
	require.Equal(t, fork, s.ForkPull)
	require.Contains(t, w.heard("Work on").Text, "+const half = 21")
	s = w.reaches(w.start(fmt.Sprint("Look closely, again, at #", fork)), session.Finished)
	require.Equal(t, fork, s.ForkPull)
	require.FileExists(t, filepath.Join(s.Path, "half.go"))
	require.Regexp(t, `(?s)It halves the price.*\+const half = 21`, w.heard("again").Text)

	// A closed one is treated as a fork's, and neither takes a resident.
	w.onboard(engine.RepoSettings{})
	w.repoSettles(resident.RepoWarm)
	number = w.Repo.OpenIssue(fakegithub.Issue{Title: "Dearer", PullRequest: true, Files: map[string]string{"twice.go": "const twice = 84\n"}})
	w.Repo.CloseIssue(number)
	s = w.reaches(w.start(fmt.Sprint("Look closely, though closed, at #", number)), session.Finished)
	require.Regexp(t, fmt.Sprintf("^cold · .*closed.* · #%d@%.7s$", number, w.git(s.Path, "rev-parse", "HEAD")), s.Binding)
	require.Contains(t, w.heard("though closed").Text, "+const twice = 84")

	w.Model.On("Look around", fakemodel.Say("It is fine."))
	s = w.reaches(w.start("Look around"), session.Finished)
	require.Contains(t, w.said(s.ID), "No pull request was named")
}

func TestRestrictionsHoldAtEveryStart(t *testing.T) {
	w := newWorld(t)
	w.configYAML("restrictions:\n  agents: {ship: [trigger], coding: [user]}\n  models: {'*opus*': []}\n")
	for _, in := range []engine.StartSession{
		{Prompt: "agent:ship it"},
		{Prompt: "it", Runs: &pipeline.Start{Pipeline: "ship"}},
		{Prompt: "model:anthropic/claude-opus-5 it"},
		{Prompt: "it", Runs: &pipeline.Start{Pipeline: w.define(pipeline.Step{Name: "Do", Kind: pipeline.Agent, Prompt: "{{task}}", Model: "opus"}).ID}},
	} {
		in.Project = "api"
		require.Equal(t, fault.Forbidden, refused(w, api.StartSession, in).Kind, in.Prompt)
	}
	issues := w.onIssues()
	w.label("Sort the list")
	w.check(issues)
	require.Contains(t, w.events(issues, trigger.Skipped)[0].Reason, "The agent coding is restricted, and trigger may not")
	require.Empty(t, w.sessions())

	w.Model.On("Say hello", fakemodel.Say("Hello."))
	w.Model.On("Tidy up", fakemodel.Hang())
	id := w.start("Say hello")
	require.Equal(t, fault.Forbidden, refused(w, api.UpdateSession, engine.UpdateSession{ID: id, Model: new("opus")}).Kind)
	require.Equal(t, fault.Forbidden, refused(w, api.SendMessage, engine.SendMessage{ID: id, Text: "model:opus again"}).Kind)
	w.reaches(id, session.Finished)

	// One that is added while a session waits holds too.
	w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 })
	queued := w.start("Say hello")
	w.held(queued, "disk")
	w.configYAML("restrictions:\n  agents: {ship: [trigger], coding: []}\n")
	w.set(func(s *config.Settings) { s.MinFreeMB = 0 })
	require.Contains(t, w.reaches(queued, session.Failed).Detail, "restricted")

	// A slip of the pen opens nothing, before or after a restart.
	w.configYAML("restrictions:\n  agent: {ship: [trigger]}\n")
	ship := engine.StartSession{Project: "api", Prompt: "agent:ship Tidy up"}
	require.Equal(t, fault.Forbidden, refused(w, api.StartSession, ship).Kind)
	require.Regexp(t, "line 2.*last good", do(w, api.ShowConfig, engine.ShowConfig{}).Problem)
	w.quit()
	w.open()
	require.Regexp(t, "line 2.*Nothing starts", refused(w, api.StartSession, ship).Message)

	w.configYAML("defaults: {models: {ship: sonnet}}\n")
	require.Equal(t, "Plan", do(w, api.StartSession, ship).Progress.Steps[0].Name)
	require.Contains(t, w.heard("Tidy up").Model, "sonnet")
}

func TestWorkWaitsForAConfigThatWasBrokenAtTheStart(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Say("Done."))
	issues := w.onIssues(func(d *trigger.Draft) { d.AtOnce, d.MayWait = 2, 0 })
	w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 })
	queued := w.start("Work on this")
	w.held(queued, "disk")
	w.quit()
	w.configYAML("restriction: {}\n")
	w.open()
	w.held(queued, "config.yaml is broken")
	w.set(func(s *config.Settings) { s.MinFreeMB = 0 })
	w.label("Sort the list")
	w.check(issues)
	w.events(issues, trigger.Waiting)
	require.Contains(t, fmt.Sprint(do(w, api.Status, engine.None{}).Holds), "config.yaml, line 1")

	w.configYAML("defaults: {model: haiku}\n")
	require.Equal(t, "haiku", w.reaches(w.events(issues, trigger.Started)[0].SessionID, session.Finished).Choices.Model)
	w.reaches(queued, session.Finished)
}

func TestOthersHaveTheirOwnSettingsAndWidenNothing(t *testing.T) {
	w := newWorld(t)
	w.configYAML("grants:\n  slack:U1: [read, propose, session:write]\n")
	w.quit()
	e, err := engine.Open(t.Context(), engine.Options{Home: w.Home, Run: true, Transport: w.GitHub.Transport()})
	require.NoError(t, err)
	defer e.Close()
	caller, teammate, owner := api.Table.Bind(e), principal.With(t.Context(), principal.Slack("U1")), stage.User(t.Context())
	start := func(in engine.StartSession) (session.Session, error) {
		in.Channel, in.Prompt = "slack:C1", "Say hello"
		return api.StartSession.Call(teammate, caller, in)
	}

	_, err = api.SetMine.Call(teammate, caller, engine.SetDefaults{Model: new("haiku")})
	require.NoError(t, err)
	shown, err := api.ShowConfig.Call(owner, caller, engine.ShowConfig{})
	require.NoError(t, err)
	require.Equal(t, defaults.BuiltIn, shown.Model.Source)
	require.True(t, slices.Contains(shown.Grants[0].Grants, op.Start))

	_, err = start(engine.StartSession{})
	require.Equal(t, engine.ErrWhichProject, err)
	bind := engine.SetChannelDefaults{ChannelName: engine.ChannelName{Channel: "slack:C1"}, SetDefaults: engine.SetDefaults{Effort: new("low")}, Project: new("api")}
	_, err = api.SetChannel.Call(teammate, caller, bind)
	require.True(t, fault.Is(err, fault.Forbidden))
	_, err = api.SetChannel.Call(owner, caller, bind)
	require.NoError(t, err)

	_, err = api.AddProfile.Call(owner, caller, session.Profile{Name: "work", Dir: t.TempDir()})
	require.NoError(t, err)
	for _, in := range []engine.StartSession{
		{Choices: session.Choices{Mode: agent.ModeAcceptEdits}},
		{Choices: session.Choices{Workspace: workspace.Folder}},
		{Choices: session.Choices{Profile: "work"}},
		{Runs: &pipeline.Start{Pipeline: "ship", Leave: pipeline.Leave{AutoPush: true}}},
	} {
		_, err := start(in)
		require.True(t, fault.Is(err, fault.Forbidden), err)
	}
	s, err := start(engine.StartSession{Choices: session.Choices{Mode: agent.ModePlan}})
	require.NoError(t, err)
	require.Equal(t, session.Choices{Workspace: workspace.Worktree, Agent: "coding", Model: "haiku", Effort: "low", Mode: agent.ModePlan}, s.Choices)

	// Someone else's run is no way around a restriction.
	w.configYAML("grants:\n  slack:U1: [read, session:write]\nrestrictions:\n  agents: {ship: [user]}\n")
	run, err := api.StartSession.Call(owner, caller, engine.StartSession{Project: "api", Prompt: "agent:ship it"})
	require.NoError(t, err)
	_, err = api.RetryStep.Call(teammate, caller, engine.RetryStep{ID: run.ID})
	require.ErrorContains(t, err, "restricted")
}

package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/backup"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
)

func TestACommandFromAFileRunsOnlyAsItWasApproved(t *testing.T) {
	w := newWorld(t)
	share := func(line string) {
		w.write(filepath.Join(w.Checkout, project.SharedFile), `{"defaults": {"model": "haiku"}, "commands": {"install": "`+line+`"}}`)
	}
	w.Model.On("Hello", fakemodel.Say("Done."))
	share("echo one > installed")
	first := w.reaches(w.start("Hello"), session.Finished)
	require.Equal(t, "haiku", first.Choices.Model)
	require.NoFileExists(t, filepath.Join(first.Path, "installed"))
	require.Contains(t, w.said(first.ID), "The install command did not run")

	do(w, api.ApproveCommand, engine.ApproveCommand{ID: "api", Command: project.Install, Line: "echo one > installed"})
	require.FileExists(t, filepath.Join(w.reaches(w.start("Hello again"), session.Finished).Path, "installed"))

	share("echo two > installed")
	require.Equal(t, fault.NeedsUser, refused(w, api.RunCommand, engine.RunCommand{ID: first.ID, Command: project.Install}).Kind)
	require.Equal(t, fault.Conflict, refused(w, api.ApproveCommand, engine.ApproveCommand{ID: "api", Command: project.Install, Line: "echo one > installed"}).Kind)
	require.NoFileExists(t, filepath.Join(first.Path, "installed"))

	do(w, api.ImportSettings, engine.ImportSettings{Text: `{"format": "switchboard-settings", "version": 1, "projects": []}`, ImportOptions: backup.ImportOptions{Replace: true}})
	require.Len(t, w.sessions(), 2, "replacing keeps a project that has sessions")
	require.DirExists(t, first.Path)
}

func TestAnImportPausesWhatItChangesAndIsAllOrNothing(t *testing.T) {
	w := newWorld(t)
	changed, same := w.onIssues(), w.onCI()
	before := do(w, api.ExportSettings, engine.ExportSettings{}).Text
	in := engine.ImportSettings{Text: strings.NewReplacer(`"label": "`, `"assignee": "me", "label": "`,
		`"name": "`+changed.Name, `"name": "Renamed`, `"autoAtOnce": 10`, `"autoAtOnce": 20`).Replace(before)}
	changed.Name = "Renamed"
	do(w, api.UpdateTrigger, engine.UpdateTrigger{ID: changed.ID, Draft: changed.Draft})

	in.Digest = do(w, api.PreviewImport, in).Digest
	w.set(func(s *config.Settings) { s.AutoPerDay = 5 })
	require.Equal(t, fault.Conflict, refused(w, api.ImportSettings, in).Kind, "it would raise a cap that the preview did not show")
	before, in.Digest = do(w, api.ExportSettings, engine.ExportSettings{}).Text, ""

	backups := filepath.Join(do(w, api.Status, engine.None{}).Home, "backups")
	w.write(backups, "a file in the way")
	require.Contains(t, refused(w, api.ImportSettings, in).Message, "backup could not be written")
	require.Equal(t, before, do(w, api.ExportSettings, engine.ExportSettings{}).Text)
	require.NoError(t, os.Remove(backups))

	require.Equal(t, strings.TrimSpace(before), strings.TrimSpace(w.read(do(w, api.ImportSettings, in).Backup)))
	now := do(w, api.GetTrigger, engine.Ref{ID: changed.ID})
	require.Equal(t, []any{true, "Imported. Check it, then resume.", "me"}, []any{now.Paused, now.PausedReason, now.Filter.Issues.Assignee})
	require.False(t, do(w, api.GetTrigger, engine.Ref{ID: same.ID}).Paused)
}

func TestAnImportedPipelineRunsNothingUnseen(t *testing.T) {
	w := newWorld(t)
	file := func(step, rest string) engine.ImportSettings {
		return engine.ImportSettings{Text: `{"format": "switchboard-settings", "version": 1, "pipelines": [{"name": "Lint", "project": "api", "steps": [` + step + `]}]` + rest + `}`}
	}
	do(w, api.ImportSettings, file(`{"name": "Run", "kind": "command", "command": "make lint"}`,
		`, "triggers": [{"project": "api", "name": "Red", "filter": {"kind": "ci"}, "prompt": "Go", "runs": {"pipeline": "lint", "autoPush": true}, "followUps": 2}]`))
	lint, red := do(w, api.GetPipeline, engine.Ref{ID: "Lint"}), do(w, api.GetTrigger, engine.Ref{ID: "Red"})
	require.Equal(t, []any{true, red.ProjectID}, []any{lint.Unapproved, lint.ProjectID})
	require.Equal(t, []any{true, lint.ID, true, 2}, []any{red.Paused, red.Runs.Pipeline, red.Runs.AutoPush, red.FollowUps})
	ref := engine.Ref{ID: red.ID}
	require.Contains(t, refused(w, api.ResumeTrigger, ref).Message, "not approved")
	do(w, api.SavePipeline, engine.SavePipeline{ID: lint.ID, Definition: lint.Definition})
	do(w, api.ResumeTrigger, ref)

	result := do(w, api.ImportSettings, file(`{"name": "Run", "kind": "agent", "prompt": "Something else"}`, ""))
	require.Equal(t, []string{"api › Red pauses, because its pipeline Lint changes."}, result.Warnings)
	require.Contains(t, do(w, api.GetTrigger, ref).PausedReason, "An import changed its pipeline")
	do(w, api.ResumeTrigger, ref)

	do(w, api.ImportSettings, engine.ImportSettings{Text: `{"format": "switchboard-settings", "version": 1, "pipelines": []}`, ImportOptions: backup.ImportOptions{Replace: true}})
	require.Contains(t, do(w, api.GetTrigger, ref).PausedReason, "Its pipeline was deleted")
}

func TestDefaultsAndInstructionsTravelAndReachNoTriggerUnseen(t *testing.T) {
	w := newWorld(t)
	ref := engine.Ref{ID: w.onIssues().ID}
	inForce := func() engine.ConfigInForce { return do(w, api.ShowConfig, engine.ShowConfig{Channel: "api"}) }
	replace := func(text string) engine.ImportResult {
		return do(w, api.ImportSettings, engine.ImportSettings{Text: text, ImportOptions: backup.ImportOptions{Replace: true}})
	}
	bare := do(w, api.ExportSettings, engine.ExportSettings{}).Text
	channel := engine.ChannelName{Channel: "api"}
	do(w, api.SetMine, engine.SetDefaults{Effort: new("high"), Models: map[string]string{"review": "opus", "ship": "haiku"}})
	do(w, api.InstructMine, engine.SetInstructions{Text: "Log in with PASSWORD=hunter22"})
	do(w, api.SetChannel, engine.SetChannelDefaults{ChannelName: channel, SetDefaults: engine.SetDefaults{Model: new("sonnet"), Efforts: map[string]string{"coding": "low"}}})
	do(w, api.InstructChannel, engine.SetChannelInstructions{ChannelName: channel, SetInstructions: engine.SetInstructions{Text: "This is about billing"}})
	set, file := inForce(), do(w, api.ExportSettings, engine.ExportSettings{})
	require.NotContains(t, file.Text, "hunter22")
	require.Zero(t, replace(file.Text).Changes)

	replace(strings.Replace(bare, `"version": 3`, `"version": 2`, 1))
	require.Equal(t, set.Mine, inForce().Mine, "an older file says nothing of them")
	require.Equal(t, set.OfChannel.Instructions, inForce().OfChannel.Instructions)

	before := inForce()
	back := replace(bare).Backup
	require.Zero(t, inForce().Mine)
	require.Zero(t, inForce().OfChannel)
	require.False(t, do(w, api.GetTrigger, ref).Paused)

	require.Contains(t, replace(w.read(back)).Warnings, "api › Issues for you pauses, because its instructions change.")
	require.Equal(t, before, inForce())
	require.Contains(t, do(w, api.GetTrigger, ref).PausedReason, "An import changed the instructions")

	unknown := engine.ImportSettings{Text: strings.Replace(file.Text, `"opus"`, `"groq/fast"`, 1)}
	require.Regexp(t, `will be refused. There is no provider "groq"`, strings.Join(do(w, api.PreviewImport, unknown).Warnings, "\n"))
}

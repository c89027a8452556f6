package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/backup"
	"switchboard/backend/engine"
	"switchboard/backend/macro"
	"switchboard/backend/principal"
	"switchboard/backend/trigger"
)

// The fixture is never edited: every later version must open it and lose nothing.
func TestServersAndMacrosTravelWithoutSecretsOrApprovals(t *testing.T) {
	w := newWorld(t)
	in := engine.ImportSettings{Text: w.read("../backup/testdata/version-2.json")}
	in.Folders = []backup.FolderChoice{{Project: "api", Path: w.Checkout}}
	warnings := strings.Join(do(w, api.ImportSettings, in).Warnings, "\n")
	for _, warning := range []string{"calls note on tracker", "step 7 of Macros › Tell me runs without stopping", "api › tidy starts on anyone's"} {
		require.Contains(t, warnings, warning)
	}
	require.False(t, do(w, api.GetServer, engine.Ref{ID: "memory"}).Approved)
	require.Contains(t, refused(w, api.ReconnectServer, engine.Ref{ID: "memory"}).Message, "approve")
	told := do(w, api.GetTrigger, engine.Ref{ID: "Tell me"})
	require.True(t, told.Paused)
	require.True(t, macro.Unapproved(told.Steps))
	require.Empty(t, told.ProjectID)
	require.Equal(t, "memory", told.Filter.MCP.Server)
	require.Equal(t, w.project.ID, told.Steps[6].Project)
	require.Equal(t, do(w, api.GetPipeline, engine.Ref{ID: "Fix CI"}).ID, told.Steps[6].Pipeline)
	require.Equal(t, "desk", do(w, api.GetTrigger, engine.Ref{ID: "In review"}).Job.SessionLabel)
	require.Equal(t, trigger.Budget{SessionUSD: 2.5, SessionMinutes: 30, DayUSD: 20}, do(w, api.GetTrigger, engine.Ref{ID: "Red main"}).Budget)
	require.Zero(t, do(w, api.PreviewImport, in).Changes)
	asAgent, err := api.GetTrigger.Call(principal.With(t.Context(), principal.Agent), w, engine.Ref{ID: told.ID})
	require.NoError(t, err)
	require.Equal(t, [][]string{{"DEPLOY_TOKEN=hunter2 hunter2"}, {"DEPLOY_TOKEN=[hidden]"}}, [][]string{told.Steps[3].Env, asAgent.Steps[3].Env})

	exported := do(w, api.ExportSettings, engine.ExportSettings{})
	require.NotContains(t, exported.Text, "hunter2")
	require.Contains(t, exported.Text, "Bearer ${TRACKER_TOKEN}")
	require.Equal(t, []string{"the macro Tell me"}, exported.Hidden)
	again := engine.ImportSettings{Text: exported.Text}
	again.Replace = true
	require.Zero(t, do(w, api.PreviewImport, again).Changes, "this computer still has the credentials")

	again.Text = `{"format": "switchboard-settings", "version": 2, "servers": []}`
	require.Zero(t, do(w, api.PreviewImport, again).Changes, "they are in use")
	again.Text = `{"format": "switchboard-settings", "version": 2, "servers": [], "triggers": []}`
	require.Equal(t, 6, do(w, api.ImportSettings, again).Changes)
	in.Sections = []backup.SectionName{backup.Triggers}
	require.Contains(t, refused(w, api.ImportSettings, in).Message, "Import the servers too")
}

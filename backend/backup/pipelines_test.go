package backup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/pipeline"
)

func TestThePreviewSaysWhatRunsWithNobodyThere(t *testing.T) {
	p := plan(t, fresh(), withAPI, fixture(t), ImportOptions{})
	require.Contains(t, p.Preview.Sections[3].Changes[0].Fields, FieldChange{Field: "steps.1.command", To: "npm run lint"})
	warnings := strings.Join(p.Preview.Warnings, "\n")
	for _, want := range []string{"runs without stopping for you", "pushes and opens pull requests by itself", "goes back to work by itself"} {
		require.Contains(t, warnings, "api › Red main "+want)
	}
	require.NotContains(t, warnings, "Updates")
}

func TestAnyChangeToAPipelineShowsItsCommandsAgain(t *testing.T) {
	here := imported(t)
	here.Pipelines[2].Unapproved, here.Pipelines[2].Steps[2].Review = false, nil
	p := plan(t, here, withAPI, fixture(t), ImportOptions{})
	require.Equal(t, []FieldChange{{"steps.2.review.rounds", "", "0"}, {"steps.1.command", "", "npm run lint"}}, p.Preview.Sections[3].Changes[0].Fields)
	require.True(t, p.SavePipelines[0].Unapproved)
}

func TestATriggerNeedsItsPipeline(t *testing.T) {
	file, err := Parse(fixture(t))
	require.NoError(t, err)
	_, err = file.Plan(fresh(), withAPI, ImportOptions{Sections: []SectionName{Triggers}})
	require.ErrorContains(t, err, `Line 118, triggers[0].runs.pipeline: There is no pipeline "Fix and lint"`)

	here := imported(t)
	none := strings.Replace(export(t, here, Triggers), `"triggers"`, `"pipelines": [], "triggers"`, 1)
	require.Empty(t, changes(plan(t, here, withAPI, none, ImportOptions{Replace: true})))
}

func TestAProjectStaysForItsPipelines(t *testing.T) {
	here := imported(t)
	here.Projects = append(here.Projects, checkout("web", code("web"), "acme/web"))
	here.Pipelines = append(here.Pipelines, pipeline.Pipeline{ID: "own", Definition: pipeline.Definition{Name: "Own", ProjectID: "web"}})
	require.Equal(t, []string{"kept web"}, changes(plan(t, here, withAPI, fixture(t), ImportOptions{Replace: true, Sections: []SectionName{Projects}})))
	require.Equal(t, []string{"removed web", "removed Own"}, changes(plan(t, here, withAPI, fixture(t), ImportOptions{Replace: true})))
}

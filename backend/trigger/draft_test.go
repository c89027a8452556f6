package trigger_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

func onCI(branch string) trigger.Draft {
	return trigger.Draft{Filter: source.Filter{Kind: source.KindCI, CI: &source.CIFilter{Branch: branch}}, Prompt: "Fix it", AtOnce: 3}
}

func onIssues(f source.IssuesFilter) source.Filter {
	return source.Filter{Kind: source.KindIssues, Issues: &f}
}

func TestADraftAsPeopleTypeItIsTheCleanOne(t *testing.T) {
	want, err := onCI("release/1").Clean("main")
	require.NoError(t, err)
	require.Equal(t, "CI fails on release/1", want.Name)
	typed := onCI(" refs/heads/release/1\r\n")
	typed.Name, typed.Prompt, typed.Rules, typed.Filter.CI.Workflows = "  ", "\nFix it ", []string{" "}, []string{""}
	got, err := typed.Clean("main")
	require.NoError(t, err)
	require.Equal(t, want, got)

	typed.Filter = onIssues(source.IssuesFilter{Label: " good, first 課題 ", Assignee: "@ME"})
	got, err = typed.Clean("main")
	require.NoError(t, err)
	require.Equal(t, onIssues(source.IssuesFilter{Label: "good, first 課題", Assignee: source.Me}), got.Filter)
}

func TestABadDraftNamesItsField(t *testing.T) {
	for field, spoil := range map[string]func(*trigger.Draft){
		"name":                   func(d *trigger.Draft) { d.Name = strings.Repeat("x", 201) },
		"prompt":                 func(d *trigger.Draft) { d.Prompt = "{{event.author}}" },
		"atOnce":                 func(d *trigger.Draft) { d.AtOnce = 11 },
		"mayWait":                func(d *trigger.Draft) { d.MayWait = -1 },
		"rules":                  func(d *trigger.Draft) { d.Rules = []string{"Bash"} },
		"choices.mode":           func(d *trigger.Draft) { d.Choices.Mode = "bypassPermissions" },
		"filter.kind":            func(d *trigger.Draft) { d.Filter.Kind = "email" },
		"filter.issues.label":    func(d *trigger.Draft) { d.Filter = onIssues(source.IssuesFilter{}) },
		"filter.issues.assignee": func(d *trigger.Draft) { d.Filter = onIssues(source.IssuesFilter{Assignee: "a&b=c"}) },
	} {
		draft := onCI("")
		spoil(&draft)
		_, err := draft.Clean("main")
		require.Error(t, err, field)
		require.Equal(t, field, fault.From(err).Field)
	}
}

func TestABranchIsWhatGitAccepts(t *testing.T) {
	for _, name := range []string{"main", "fix/日本語", "a'b\"c$(d)", "v1.0", "a@b", "a b", "a..b", "-x", "a.lock", "a/", ".a", "a/.b", "release/*", "a@{1}", "a\\b"} {
		_, err := onCI(name).Clean("main")
		require.Equal(t, exec.Command("git", "check-ref-format", "--branch", name).Run() == nil, err == nil, name)
	}
}

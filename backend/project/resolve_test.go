package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/session"
	"switchboard/backend/strictjson"
)

func withFile(t *testing.T, text string) Project {
	t.Helper()
	p := Project{Path: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(p.Path, SharedFile), []byte(text), 0o600))
	return p
}

const usual = "\uFEFF{\r\n\"defaults\": {\"model\": \" opus\", \"effort\": \"low\"},\r\n\"commands\": {\"install\": \"npm ci\", \"test\": \"npm test\"}}"

func TestTheFileRanksBelowLocalSettingsAndItsCommandsWait(t *testing.T) {
	p := withFile(t, usual)
	p.Defaults.Effort, p.Commands.Test = "max", "make test"
	require.Equal(t, InForce{
		Defaults: session.Choices{Model: "opus", Effort: "max"}, Shared: session.Choices{Model: "opus", Effort: "low"},
		Commands: Commands{Test: "make test"}, Offered: Commands{Install: "npm ci"},
	}, p.Resolve())
	p.Approved.Install = "npm ci"
	require.Equal(t, "npm ci", p.Resolve().Commands.Install)

	p.Path = withFile(t, strings.Replace(usual, "npm ci", "npm ci; true", 1)).Path
	_, err := p.Resolve().Line(Install)
	require.ErrorContains(t, err, "have not approved")
}

func TestSavingTheTableApprovesOnlyWhatWasTyped(t *testing.T) {
	p := Project{Path: t.TempDir(), Commands: Commands{Install: "a", Test: "b"}, Imported: Commands{Install: "a", Test: "b"}}
	p.Type(Commands{Install: " a", Test: "c"})
	require.Equal(t, InForce{Commands: Commands{Test: "c"}, Offered: Commands{Install: "a"}}, p.Resolve())
}

func TestWhatTheFileMayNotSetIsIgnoredAndSaid(t *testing.T) {
	force := withFile(t, `{"triggers": [{}], "profile": "x", "defaults": {"model": "opus", "mode": "bypassPermissions", "workspace": "folder"}}`).Resolve()
	require.Equal(t, session.Choices{Model: "opus"}, force.Defaults)
	require.Regexp(t, "has triggers, which are ignored.*sets a mode, a profile and a workspace", force.Problem)
}

func TestABrokenFileIsIgnoredWhole(t *testing.T) {
	for text, want := range map[string]string{
		usual[:40]:                                                     "cut short",
		strings.Replace(usual, "low", "huge", 1):                       "Line 2, defaults.effort",
		strings.Replace(usual, `"test"`, `"tests"`, 1):                 "Line 3, commands.tests",
		strings.Replace(usual, "npm ci", strings.Repeat("x", 4001), 1): "Line 3, commands.install",
		usual + strings.Repeat(" ", maxSharedBytes):                    "64 KB",
	} {
		force := withFile(t, text).Resolve()
		require.Contains(t, force.Problem, want)
		require.Equal(t, InForce{Problem: force.Problem}, force)
	}
	linked := Project{Path: t.TempDir()}
	require.NoError(t, os.Symlink(filepath.Join(withFile(t, usual).Path, SharedFile), filepath.Join(linked.Path, SharedFile)))
	require.Contains(t, linked.Resolve().Problem, "plain file")
}

func FuzzSharedFile(f *testing.F) {
	f.Add(usual)
	f.Add(`{"mode": "plan", "defaults": {"profile": 1}, "triggers": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		if file, _, err := parseShared(strictjson.Text(text)); err == nil {
			require.NoError(t, file.defaults.Validate())
			require.Equal(t, session.Choices{Model: file.defaults.Model, Effort: file.defaults.Effort}, file.defaults)
		}
	})
}

package sandbox_test

import (
	"os/exec"
	"testing"

	"switchboard/backend/testkit/sandbox"

	"github.com/stretchr/testify/require"
)

func TestProgramsRunWithNothingInherited(t *testing.T) {
	t.Setenv("GH_TOKEN", "inherited")
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `claude --version && gh --version && git config user.name && echo "[$GH_TOKEN$LANG]"`)
	cmd.Env = sandbox.Start(t).Env("LANG=C")
	cmd.Dir = t.TempDir()
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	require.Regexp(t, `(?s)Claude Code.*gh version.*maintainer\n\[C\]`, string(output))
}

func TestAMissingProgramSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := sandbox.New(t.TempDir())
	require.ErrorContains(t, err, "git is missing. Run `go run ./build test`")
}

package proc_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/proc"
)

// The race detector is the other half of this test: the output is read as soon as the start has failed.
func TestAMissingProgramLeavesNothingRunning(t *testing.T) {
	output, err := proc.Command(t.Context(), "no-such-program").CombinedOutput()
	require.ErrorIs(t, err, exec.ErrNotFound)
	require.Empty(t, output)
}

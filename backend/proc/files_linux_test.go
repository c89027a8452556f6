package proc

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAChildGetsNoPipeThatALibraryLeftInheritable(t *testing.T) {
	var pipe [2]int
	require.NoError(t, syscall.Pipe(pipe[:]))
	defer syscall.Close(pipe[0])
	defer syscall.Close(pipe[1])
	name, err := os.Readlink(fmt.Sprint("/proc/self/fd/", pipe[1]))
	require.NoError(t, err)

	open, err := Command(t.Context(), "ls", "-l", "/proc/self/fd/").Output()
	require.NoError(t, err)
	require.Contains(t, string(open), "pipe:", "its own output is one")
	require.NotContains(t, string(open), name)
}

package proc

import (
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTrimLetsGoOfTheProgramsPages(t *testing.T) {
	mapped := func() int {
		status, err := os.ReadFile("/proc/self/status")
		require.NoError(t, err)
		kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`RssFile:\s+(\d+)`).FindSubmatch(status)[1]))
		require.NoError(t, err)
		return kilobytes
	}
	before := mapped()
	Trim()
	require.Less(t, mapped(), before)
}

package repolist

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryPageOverlapsWhatWasReadAndGoesFurther(t *testing.T) {
	for read := 1; read < 2*mostCaughtUp; read++ {
		number, size := pageAcross(read)
		require.Less(t, (number-1)*size, read)
		require.Greater(t, number*size, read)
	}
}

package notify

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOtherPeoplesTextStaysText(t *testing.T) {
	n := Notice{Title: "--urgency\n<b>", Body: "<a href='x'>&</a> ]]> $(calc) `n\x00"}
	require.Equal(t, Notice{Title: "urgency <b>", Body: "&lt;a href='x'&gt;&amp;&lt;/a&gt; ]]&gt; $(calc) `n"}, n.plain("linux"))
	require.Equal(t, "<a href='x'>&</a> ]] > ＄(calc) ˋn", n.plain("windows").Body)
}

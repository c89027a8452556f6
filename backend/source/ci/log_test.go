package ci

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func trim(log string, chunk int) *excerpt {
	var t trimmer
	for piece := range slices.Chunk([]byte(log), chunk) {
		_, _ = t.Write(piece)
	}
	return t.finish()
}

func TestTheExcerptEndsNearTheLastError(t *testing.T) {
	e := trim("##[error]first\n"+strings.Repeat("work\n", 1000)+"cause\n##[error]last\n"+strings.Repeat("clean-up\n", 1000), 4096)
	require.Len(t, e.lines, maxLines)
	require.Equal(t, []string{"cause", "##[error]last", "clean-up"}, e.lines[maxLines-afterError-2:][:3])
	require.Equal(t, 1000-afterError, e.after)
	require.Equal(t, 2003, e.before+len(e.lines)+e.after)
}

func TestLinesAreAsAPersonSawThem(t *testing.T) {
	e := trim("\uFEFF2030-01-07T09:00:00.1234567Z \x1b[1;31mred\x1b[0m\r\n10%\r100%\n\x1b]0;title\a\tkept\x00\n"+strings.Repeat("長", 1<<16), 7)
	require.Equal(t, []string{"red", "100%", "\tkept"}, e.lines[:3])
	require.Contains(t, e.lines[3], "the rest of this line is left out")
}

func TestManyJobsShareTheLimits(t *testing.T) {
	for _, line := range []string{"short", strings.Repeat("wide", 400)} {
		long := strings.Repeat(line+"\n", 400) + "##[error]the end\n"
		jobs := slices.Repeat([]job{{Name: strings.Repeat("𝔸", 1000)}}, 40)
		context := compose(jobs, []*excerpt{trim(long, 512), trim("tiny\n", 512), nil, trim(long, 512)})
		require.LessOrEqual(t, len(context.Text), maxBytes)
		kept := strings.Count(context.Text, line+"\n") + 3
		require.True(t, kept == maxLines || kept < maxLines && len(context.Text) > maxBytes*3/4, "%d lines, %d bytes", kept, len(context.Text))
		require.Equal(t, 2, strings.Count(context.Text, "##[error]the end"))
		require.Contains(t, context.Text, "tiny")
		require.Contains(t, context.Text, "36 more failed jobs")
	}
}

func FuzzTrimmer(f *testing.F) {
	f.Add("\uFEFF2030-01-07T09:00:00.0Z \x1b[31mx\r\n##[error]y\n", uint8(3), uint16(400))
	f.Add("\xff\x1b]8;;\xc2\x9b\u202e", uint8(0), uint16(900))
	f.Add(strings.Repeat("é", 300)+"\n##[endgroup]\n", uint8(200), uint16(300))
	f.Fuzz(func(t *testing.T, piece string, chunk uint8, times uint16) {
		log := strings.Repeat(piece, min(int(times), 200_000/(len(piece)+1)))
		e := trim(log, int(chunk)+1)
		require.Equal(t, trim(log, len(log)+1), e, "how the log is split must not matter")
		require.LessOrEqual(t, len(e.lines), maxLines)
		text := compose([]job{{}}, []*excerpt{e}).Text
		require.LessOrEqual(t, len(text), maxBytes)
		require.True(t, utf8.ValidString(text))
		require.NotRegexp(t, `[\x00-\x08\x0b-\x1f\x7f-\x9f]`, text)
	})
}

package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/transport/host"
)

// recorder notes which operations are called, and answers just enough for a command to go on to its next one.
type recorder map[string]bool

func (r recorder) Call(_ context.Context, name string, _ []byte) ([]byte, error) {
	r[name] = true
	return []byte(cmp.Or(answers[name], "null")), nil
}

// The tests of a group of commands add their own rows to these.
var (
	// answers are by operation.
	answers = map[string]string{
		"app.doctor":        `{"ok": true}`,
		"settings.get":      `{"cleanUpDays": 1}`,
		"triggers.get":      `{"filter": {"kind": "ci"}, "prompt": "p"}`,
		"approvals.review":  `[{"digest": "d"}]`,
		"changes.list":      `{"files": [{"path": "a"}]}`,
		"sessions.messages": `{"messages": [{"seq": 1, "clipped": true}]}`,
		"sessions.get":      `{"state": "queued", "requests": [{"ask": {"kind": "question"}}]}`,
	}
	// needs are the arguments of each command that its usage line does not give.
	needs = map[string]string{
		"project edit": "p --name n", "project approve": "p --digest d",
		"project approve-command": "test --project p --line l", "settings export": os.DevNull, "settings import": os.DevNull,
		"trigger create": "--project p --on ci --prompt p", "trigger edit": "t --name n",
		"session start": "--project p --prompt p", "session edit": "s --title t", "session diff": "s", "session pr": "s --fill",
		"session run": "s test", "settings set": "theme dark", "completion": "bash",
		"pipeline run": "p --project p --task t", "pipeline create": "p --steps testdata/steps.json", "pipeline edit": "p --name n",
		"trigger preview": "--time 08:00",
	}
	// lists are the names, or last words, of the commands that print an array.
	lists = []string{"list", "events", "search", "log", "diff", "approvals", "overview", "queue move"}
	// endless are the commands that run until they are interrupted, or work on the real data folder.
	endless = []string{"serve", "database backups", "database restore"}
	// called begins with the operations that only such a command calls, or none can: a terminal has no session in view.
	called = recorder{"app.viewing": true, "app.present": true}
)

func (recorder) Watch(context.Context, func(feed.Batch) error) error { return op.ErrNoEngine }

func leaves(cmd *cobra.Command) (found []*cobra.Command) {
	for _, child := range cmd.Commands() {
		found = append(found, leaves(child)...)
	}
	if found == nil {
		return []*cobra.Command{cmd}
	}
	return found
}

func TestEveryOperationHasACommandAndEveryCommandPrintsJSON(t *testing.T) {
	for _, cmd := range leaves(new(call).root()) {
		name := strings.TrimPrefix(cmd.CommandPath(), "switchboard ")
		if slices.Contains(endless, name) {
			continue
		}
		args := strings.Fields(name + " " + cmp.Or(needs[name], strings.TrimPrefix(cmd.Use, cmd.Name())) + " --json")
		var stdout, stderr bytes.Buffer
		c := &call{ctx: t.Context(), out: &printer{w: &stdout}, err: &printer{w: &stderr}, link: &host.Link{Caller: called, Attached: true}}
		require.Zero(t, c.main(args), "%s: %s", args, &stderr)
		require.True(t, json.Valid(stdout.Bytes()), "%s: %s", args, &stdout)
		isList := slices.Contains(lists, cmd.Name()) || slices.Contains(lists, name)
		require.Equal(t, map[bool]string{true: "[", false: "{"}[isList], stdout.String()[:1], name)
	}
	for _, spec := range api.Table.Specs() {
		require.True(t, called[spec.Name], "no command calls %s", spec.Name)
	}
}

func TestEverySettingCanBeSet(t *testing.T) {
	var settings config.Settings
	for key := range eachSetting(&settings) {
		require.NoError(t, setSetting(&settings, key, "7"))
	}
	for key, value := range eachSetting(&settings) {
		require.False(t, value.IsZero(), key)
	}
}

// awkward draws text that is rich in controls, direction marks, wide letters and stray bytes.
func awkward() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\x1b[2J", "\r", "\n", "\t", "\x9b", "\u009b", "\x7f", "\u202e", "\U000e0041", "日本語", "👩‍💻"}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
}

func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\U000e0041')
}

func TestNothingPrintedCanSteerATerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkward().Draw(t, "text")
		var out strings.Builder
		p := &printer{w: &out}
		p.line("%s", text)
		table(p, []string{text}, "", "A,B", func(cell string) []string { return []string{cell, cell} })
		require.Equal(t, 3, strings.Count(out.String(), "\n"), "a line or a row stays one line")
		p.fields(field{"Name", text})
		p.block(quoted, text)
		writeJSON(p, text)
		require.Equal(t, strings.ToValidUTF8(out.String(), ""), out.String())
		require.False(t, strings.ContainsFunc(out.String(), steers), "%q", out.String())
	})
}

func TestJSONKeepsTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ToValidUTF8(awkward().Draw(t, "text"), "")
		var out bytes.Buffer
		writeJSON(&printer{w: &out, width: rapid.IntRange(0, 1).Draw(t, "terminal")}, []string{text})
		var back []string
		require.NoError(t, json.Unmarshal(out.Bytes(), &back))
		require.Equal(t, []string{text}, back)
	})
}

func TestATableFitsTheTerminal(t *testing.T) {
	var out strings.Builder
	table(&printer{w: &out, width: 40}, [][]string{
		{"abcdefghijkl", strings.Repeat("日本語", 70), "done"},
		{"mnopqrstuvwx", "short", "waiting"},
	}, "", "ID,TITLE,STATE", slices.Clone)
	require.Equal(t, ""+
		"ID            TITLE              STATE\n"+
		"abcdefghijkl  日本語日本語日本…  done\n"+
		"mnopqrstuvwx  short              waiting\n", out.String())
	require.Equal(t, 40, uniseg.StringWidth(strings.Split(out.String(), "\n")[2]))
}

func TestLessThanACentIsNotShownAsNothing(t *testing.T) {
	for usd, want := range map[float64]string{0: "", 0.001: "$0.001", 0.00423: "$0.0042", 0.00999: "$0.01", 0.1: "$0.10", 12.345678: "$12.35"} {
		require.Equal(t, want, dollars(usd))
	}
}

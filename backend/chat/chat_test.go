package chat_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
)

var typed = map[string][]string{
	"config instructions me “Always reply in bullet points”": {"config", "instructions", "me", "Always reply in bullet points"},
	"config instructions me “”":                              {"config", "instructions", "me", ""},
	"a ‘don’t stop’ it’s":                                    {"a", "don't stop", "it's"},
	"set\u00a0me —model <http://a.ai/b|a.ai/b> –effort low":  {"set", "me", "--model", "a.ai/b", "--effort", "low"},
	`--test="npm test —watch &amp;&amp; a &lt; \"b\""`:       {`--test=npm test --watch && a < "b"`},
	"--channel <#C12|general> <https://x.io/a|x.io/…>":       {"--channel", "slack:C12", "https://x.io/a"},
	"*`repo list`*":       {"repo", "list"},
	"`repo list`":         {"repo", "list"},
	"one — “two &amp;lt;": {"one", "—", `"two`, "&lt;"},
}

func TestWordsAreWhatWasTyped(t *testing.T) {
	for text, words := range typed {
		require.Equal(t, words, chat.Words(text), text)
	}
}

func TestAPromptKeepsItsWordsAndNamesItsRepositories(t *testing.T) {
	text := chat.Plain("in acme/api: “fix” <http://main.py|main.py> —now for <@U1> in <#C1|ops>, see <https://github.com/acme/web/pull/3|this> or github.com/acme/app.git.")
	require.Equal(t, "in acme/api: “fix” main.py —now for @U1 in #ops, see this (https://github.com/acme/web/pull/3) or github.com/acme/app.git.", text)
	require.Equal(t, []string{"acme/api", "acme/web", "acme/app"}, chat.Repos(text))
}

func TestAnAnswerKeepsItsLinksCodeAndTables(t *testing.T) {
	for text, parts := range map[string][]chat.Part{
		"https://a.b/Go_(game) (https://a.b/c).":         {{Prose: "<https://a.b/Go_(game)> (<https://a.b/c>)."}},
		"<https://a.b> [https://a.b](https://a.b)":       {{Prose: "<https://a.b> <https://a.b>"}},
		"**PR: https://a.b/1** ~~<gone>~~":               {{Prose: "*PR: <https://a.b/1>* ~&lt;gone&gt;~"}},
		"*so* (*very* much), **not *this* one**":         {{Prose: "_so_ (_very_ much), *not _this_ one*"}},
		"***both*** `*a*` 2 * 3 * 4, *.go and *.ts":      {{Prose: "*_both_* `*a*` 2 * 3 * 4, *.go and *.ts"}},
		"* one *see https://a.b/1*\n* a*b*c":             {{Prose: "* one _see <https://a.b/1>_\n* a*b*c"}},
		"````md\n```go\na*b*c\n```\n````\nend":           {{Code: "```go\na*b*c\n```"}, {Prose: "end"}},
		"Sizes:\n| a | b |\n|---|---|\n| 1 | 2 |\n# End": {{Prose: "Sizes:"}, {Code: "| a | b |\n|---|---|\n| 1 | 2 |"}, {Prose: "*End*"}},
	} {
		require.Equal(t, parts, chat.Markdown(text), text)
	}
}

func TestTokensGoOnlyToHTTPSOrLoopback(t *testing.T) {
	for address, fine := range map[string]bool{
		"https://slack.example/api": true, "http://127.0.0.1:1/api/": true, "http://[::1]:1/": true,
		"http://slack.example/": false, "http://127.0.0.1.example/": false, "https://a:b@slack.example/": false, "slack.example": false,
	} {
		_, err := chat.CleanAddress(address)
		require.Equal(t, fine, err == nil, address)
	}
}

func FuzzWords(f *testing.F) {
	for text := range typed {
		f.Add(text)
	}
	f.Add("<> <|> <#> \"' <")
	f.Fuzz(func(t *testing.T, text string) {
		chat.Words(text)
		chat.Repos(chat.Plain(text))
		if !utf8.ValidString(text) || strings.ContainsAny(text, "“”„«»‘’‚—–") {
			return
		}
		quoted := "“" + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + "”"
		require.Equal(t, []string{"say", text, "--now"}, chat.Words(chat.Escape("say "+quoted+" —now")))
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# <!here>\n**<@U1>** [<!channel>](https://a.b/|<!here>) `<#C1>` https://a.b/>x<!everyone>\n```go\n<!here>")
	f.Add(strings.Repeat("<", 4000) + strings.Repeat("日", 4000))
	f.Add(strings.Repeat("a\n```\n", 100))
	link := regexp.MustCompile(`<https?://[^<>|\s]+>`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, page := range chat.Paginate(chat.Markdown(text)) {
			size := 0
			for _, part := range page {
				size += len(part.Prose + part.Code)
				require.NotEmpty(t, part.Prose+part.Code)
				require.True(t, utf8.ValidString(part.Prose+part.Code))
				require.LessOrEqual(t, len(part.Prose), 3000)
				require.NotContains(t, link.ReplaceAllString(part.Prose, ""), "<", "the only markup is a link that shows its address")
			}
			require.LessOrEqual(t, size, chat.PostRoom)
			require.LessOrEqual(t, len(page), 50)
		}
	})
}

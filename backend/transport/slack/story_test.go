package slack_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/stage"
)

func TestARequestGoesFromMentionToAnswerThroughTrouble(t *testing.T) {
	o := newOffice(t).open()
	o.run("slack", "hear", teammate, "--grant", "read,session:write")
	steps := []fakemodel.Step{
		fakemodel.Say("Let me look."), fakemodel.Bash("env > seen.txt && cat seen.txt"),
		fakemodel.Say("**Green** <!channel> @here <@UTEAMMATE>, see [the log](https://example.com/a?b&c).\n```\nok <all>\n```"),
	}
	o.Model.On("run the tests", steps...)
	ignored := o.mention(fakeslack.Stranger, "run the tests in acme/api")

	// The socket is down when the mention is made, and the card's first answer is lost.
	o.slack.Drop()
	o.slack.LoseAnswer()
	const said = "effort:low run the tests of <https://github.com/acme/api> &amp; say"
	thread := o.mention(teammate, said)
	request := o.await(thread, "env > seen.txt && cat seen.txt")
	o.await(thread, "*Needs you*")
	asked := o.Model.Requests()[0]
	require.Equal(t, []string{"run the tests of https://github.com/acme/api & say", "low"}, []string{asked.Text, asked.Effort})

	o.click(fakeslack.Stranger, request, "Allow")
	o.click(teammate, request, "Allow")
	o.await(thread, "Only the owner can answer this")
	require.Equal(t, session.NeedsYou, o.sessions()[0].State)

	require.NoError(t, o.Restart())
	o.slack.Deliver(fakeslack.Message{Channel: fakeslack.Channel, TS: thread, User: teammate, Text: fakeslack.Mention + said})
	o.slack.Limit(2)
	o.Model.On("env > seen.txt", steps...) // the resumed agent is told which call was allowed
	o.click(owner, request, "Allow")
	o.click(owner, request, "Deny")
	o.await(thread, "has already been answered")
	require.Empty(t, o.await(thread, "Allowed.").Buttons)
	require.Equal(t, "*Green* &lt;!channel&gt; @here &lt;@UTEAMMATE&gt;, see the log (<https://example.com/a?b&amp;c>).\nok <all>\n", o.await(thread, "Green").Text)
	card := o.await(thread, "*Finished*")
	require.Equal(t, o.slack.Said(thread)[0].TS, card.TS)
	require.Empty(t, card.Buttons)
	require.Contains(t, card.Text, "\nacme/api · ")

	seen, err := os.ReadFile(filepath.Join(o.sessions()[0].Path, "seen.txt"))
	require.NoError(t, err)
	require.Contains(t, string(seen), "ANTHROPIC")
	require.NotContains(t, string(seen), "SLACK_")

	o.slack.Refresh()
	choice := func(text string, labels ...string) agent.Question {
		return agent.Question{Text: text, Header: text[:5], Options: []agent.Option{{Label: labels[0], Description: "-"}, {Label: labels[1], Description: "-"}}}
	}
	o.Model.On("status", fakemodel.Questions(choice("Which colour?", "Red", "Blue"), choice("Where to?", "Up", "Down")), fakemodel.Say("Painted."))
	o.reply(fakeslack.Stranger, thread, "delete everything")
	o.reply(teammate, thread, "<@UMAINTAINER> an aside")
	o.reply(teammate, thread, "status")
	o.click(owner, o.await(thread, "Which colour?"), "Blue")
	o.await(thread, "Which: Blue")
	o.reply(owner, thread, "sideways")
	o.await(thread, "Answered: Blue; sideways")
	o.await(thread, "Painted.")

	var all strings.Builder
	for _, m := range o.slack.Said(thread) {
		all.WriteString(m.Text)
	}
	for text, times := range map[string]int{"session `": 1, "Green": 1, "Let me look": 0, "PATH=": 0} {
		require.Equal(t, times, strings.Count(all.String(), text), "%s in %s", text, &all)
	}
	require.NotContains(t, all.String(), o.Sandbox.Dir)
	require.NotRegexp(t, "delete everything|an aside", fmt.Sprint(o.Model.Requests()))
	require.Len(t, o.sessions(), 1)
	require.Empty(t, o.slack.Said(ignored))
	require.Empty(t, o.slack.Said(""), "notifications are off by default")
	o.keepsNoToken()
}

func TestCommandsProjectsAndRepositories(t *testing.T) {
	o := newOffice(t).open()
	o.Model.On("the build", fakemodel.Say("It is fine."))
	o.run("slack", "hear", teammate)
	o.await(o.mention(teammate, "session list"), "(session list): it needs the read grant. Switchboard's owner can give it")
	o.await(o.mention(teammate, "status of the build?"), "(starting a session): it needs the session:write grant")
	o.await(o.mention(owner, "Config instructions me “Don’t touch <http://main.py|main.py> &amp; co”"), "Don't touch main.py & co")
	o.await(o.mention(owner, "config set me —effort high"), "high")
	require.NotContains(t, o.run("config", "show"), "high (me)", "the owner's settings in Slack are not the user's")
	o.await(o.mention(owner, "settings export x"), "not offered in chat")
	require.NotContains(t, o.await(o.slack.Say(owner, fakeslack.Direct, "", "config show"), "high (me)").Text, o.Sandbox.Dir)
	for command, reply := range map[string]string{"status": "Triggers", "status --json": `"home":"[data folder]"`, "project list": "[api]"} {
		require.NotContains(t, o.await(o.mention(owner, command), reply).Text, o.Sandbox.Dir)
	}

	thread := o.mention(owner, "status of the build?")
	which := o.await(thread, "Which project")
	o.click(teammate, which, "api")
	o.await(thread, "Only the person who asked")
	o.reply(owner, thread, "nowhere")
	o.await(thread, `There is no project "nowhere"`)
	initial := stage.Do(t, o.Stage, api.GetProject, engine.Ref{ID: "api"}).ID[:1]
	o.reply(owner, thread, initial)
	o.await(thread, `There is no project "`+initial+`"`)
	o.reply(owner, thread, fakeslack.Mention+"the api one")
	o.await(thread, "Your request still waits")
	o.reply(owner, thread, "acme/api")
	o.click(owner, which, "api")
	o.await(thread, "out of date")
	o.await(thread, "It is fine.")
	require.Len(t, o.sessions(), 1)

	o.await(o.mention(owner, "repo onboard acme/api"), "needs the repo:write grant")
	o.run("slack", "hear", owner, "--grant", "read,session:write,config:write,repo:write")
	thread = o.mention(owner, "repo onboard acme/api —install “exit 3”")
	o.await(thread, "acme/api is not warm yet.")
	o.run("project", "approve-command", "install", "--line", "exit 3")
	require.Contains(t, o.await(thread, "acme/api has failed.").Text, "exit")
	o.await(o.mention(owner, "repo offboard acme/api"), "Offboarded")
	require.NotContains(t, o.await(o.mention(owner, "repo onboard acme/api --no-resident"), "cold").Text, "when it is warm")
	o.await(o.mention(owner, "repo offboard acme/api"), "Offboarded")
	thread = o.mention(owner, "repo onboard acme/api --install “”")
	o.await(thread, "acme/api is warm.")
	require.Contains(t, o.slack.Said(thread)[0].Text, "I will reply here again")

	o.run("slack", "notify", "owner")
	o.await(o.mention(owner, "config set channel --project api"), "Bound to project  api")
	o.Model.On("write it", fakemodel.Write("long.txt", strings.Repeat("line\n", 2000)))
	thread = o.mention(owner, "write it ghp_"+strings.Repeat("a1B2", 9))
	long := o.await(thread, "too long for Slack")
	require.Len(t, long.Buttons, 1, "what is not shown whole can only be denied")
	require.Equal(t, fakeslack.Direct, o.await("", "“write it [hidden]” needs you").Channel)
	o.click(owner, o.await(thread, "resident · acme/api · main@"), "Stop")
	o.await(thread, "*Stopped*")
	o.await(thread, "No longer asked.")

	thread = o.mention(owner, "effort:max write it")
	o.await(thread, "*Needs you*")
	o.reply(owner, thread, fakeslack.Mention+"config show")
	o.await(thread, "max (thread)")
	o.reply(owner, thread, fakeslack.Mention+"session log")
	o.await(thread, "You:\n  write it")
	o.reply(owner, thread, fakeslack.Mention+"session diff")
	o.await(thread, "nothing to show")
	o.reply(owner, thread, "Stop!")
	o.await(thread, "*Stopped*")
	o.await(o.mention(owner, "stop"), "no session in this thread")
	o.run("session", "delete", o.sessions()[0].ID)
	o.reply(owner, thread, "go on")
	o.await(thread, "session was deleted. Begin a new thread.")

	o.Model.On("plan it", fakemodel.Plan("First this, then that."), fakemodel.Fail(400, "what the program printed"))
	thread = o.mention(owner, "session start --mode plan --prompt “plan it”")
	o.click(owner, o.await(thread, "First this, then that."), "Approve")
	o.await(thread, "It failed.")
	o.await(thread, "*Failed*")
	require.NotContains(t, fmt.Sprint(o.slack.Said(thread)), "what the program printed")
}

func TestACrashAfterTheReceiptStartsEachThingOnce(t *testing.T) {
	o := newOffice(t).open()
	o.Model.On("tidy", fakemodel.Say("Tidied."))
	raced := o.mention(owner, "in acme/api: tidy now")
	require.NoError(t, o.slack.Acked(o.patient()))
	require.NoError(t, o.Kill())

	// These two are left as a crash leaves a request that has its receipt, and a command that was running.
	path, err := o.Home.Database()
	require.NoError(t, err)
	records, err := store.Open(t.Context(), path, clockwork.NewRealClock())
	require.NoError(t, err)
	stored, begun := "1600000000.000001", "1600000000.000002"
	require.NoError(t, records.Write(func(tx *store.Tx) error {
		for ts, text := range map[string]string{stored: "in acme/api: tidy later", begun: "config set me --effort low"} {
			at := chat.Place{Channel: fakeslack.Channel, Thread: ts}
			require.NoError(t, tx.Hear(chat.Heard{Key: at.Channel + "/" + ts, Place: at, Said: chat.Said{User: owner, Text: text, Mention: true}}))
		}
		return tx.BeginHeard(fakeslack.Channel + "/" + begun)
	}))
	require.NoError(t, records.Close())
	for _, ts := range []string{raced, stored} {
		o.slack.Deliver(fakeslack.Message{Channel: fakeslack.Channel, TS: ts, User: owner, Text: fakeslack.Mention + "in acme/api: tidy again"})
	}

	require.NoError(t, o.Serve())
	o.await(begun, "has not run it again")
	o.await(raced, "*Finished*")
	o.await(stored, "Tidied.")
	require.NoError(t, o.slack.Acked(o.patient()))
	require.Len(t, stage.Do(t, o.Stage, api.ListSessions, engine.ListSessions{}).Items, 2)
}

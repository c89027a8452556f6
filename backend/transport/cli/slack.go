package cli

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/engine"
	"switchboard/backend/op"
)

func slackCommands() *cobra.Command {
	return group("slack", "Connect Slack, and say who is heard there",
		command("manifest", "Print the manifest that makes the Slack app", plain(api.SlackManifest), func(p *printer, m engine.SlackManifest) { p.block("", m.Text) }),
		connectSlack(),
		command("show", "Show the connection, and who is heard", plain(api.GetSlack), showSlack),
		command("test", "Test both tokens", plain(api.TestSlack), showDone),
		hearInSlack(),
		command("ignore MEMBER", "Stop hearing somebody", byID(api.IgnoreInSlack), showSlack),
		command("notify WHERE", "Send notifications also to owner or a channel's ID, or turn that off", func(c *call) (chat.Setup, error) {
			return do(c, api.NotifyInSlack, engine.NotifyInSlack{To: c.args[0]})
		}, showSlack),
		command("disconnect", "Forget the tokens, the people and the threads", plain(api.DisconnectSlack), showDone),
	)
}

func connectSlack() *cobra.Command {
	var (
		in       engine.ConnectSlack
		bot, app string
	)
	cmd := command("connect", "Test the app's two tokens, keep them and name the owner", func(c *call) (s chat.Setup, err error) {
		if c.given("bot-env") != c.given("app-env") {
			return s, usage("Give both --bot-env and --app-env, or neither.")
		}
		if in.BotToken, in.AppToken = "${"+bot+"}", "${"+app+"}"; !c.given("bot-env") {
			if in.BotToken, in.AppToken, err = c.readSlackTokens(); err != nil {
				return s, err
			}
		}
		return do(c, api.ConnectSlack, in)
	}, showSlack)
	cmd.Long = cmd.Short + ".\nIt asks for the tokens, or reads the bot's and then the app's from standard input, and keeps them in the system's keyring."
	cmd.Flags().StringVar(&in.Owner, "owner", "", "your own member `ID`, from your profile in Slack")
	cmd.Flags().StringVar(&bot, "bot-env", "", "read the bot token from the engine's environment variable `NAME`")
	cmd.Flags().StringVar(&app, "app-env", "", "read the app token from the engine's environment variable `NAME`")
	cmd.Flags().StringVar(&in.Address, "address", "", "the Web API's `URL`, if it is not https://slack.com/api/")
	return cmd
}

// readSlackTokens keeps the tokens off the command line, where other programs and the shell's history see them.
func (c *call) readSlackTokens() (bot, app string, err error) {
	var typed []byte
	if c.person == nil {
		typed, err = io.ReadAll(io.LimitReader(os.Stdin, 4096))
	}
	for _, question := range []string{"Bot token (xoxb-…): ", "App token (xapp-…): "} {
		if c.person != nil && err == nil {
			var line []byte
			c.err.write(question)
			line, err = term.ReadPassword(int(os.Stdin.Fd()))
			c.err.gap()
			typed = append(append(typed, line...), '\n')
		}
	}
	tokens := strings.Fields(string(typed))
	if err != nil || len(tokens) != 2 {
		return "", "", cmp.Or(err, usage("Give the bot token and then the app token on standard input, or name their variables with --bot-env and --app-env."))
	}
	return tokens[0], tokens[1], nil
}

func hearInSlack() *cobra.Command {
	var (
		name  string
		given func() ([]op.Grant, error)
	)
	cmd := command("hear MEMBER", "Hear somebody, by their member ID, or replace their grants", func(c *call) (chat.Setup, error) {
		grants, err := given()
		if err != nil {
			return chat.Setup{}, err
		}
		return do(c, api.HearInSlack, engine.HearInSlack{ID: c.args[0], Name: ifGiven(c, "name", name), Grants: ifGiven(c, "grant", grants)})
	}, showSlack)
	given = grantFlag(cmd)
	cmd.Flag("grant").Usage = "give them a `GRANT`, as often as needed: " + grantList(op.Chat.Grants())
	cmd.Flags().StringVar(&name, "name", "", "a `NOTE` of who this is")
	return cmd
}

func showSlack(p *printer, s chat.Setup) {
	if s.State == chat.Off {
		p.line("Slack is not set up. Make an app from `switchboard slack manifest`, then run `switchboard slack connect --owner YOUR_MEMBER_ID`.")
		return
	}
	kept := func(variable string) string { return cmp.Or(only(variable != "", "in $"+variable), "in the keyring") }
	p.fields(
		field{"Slack", "@" + s.BotName + " in " + s.Team}, field{"State", joined(": ", string(s.State), s.Problem, only(s.State == chat.Stopped, "Switchboard is not running."))},
		field{"Bot token", kept(s.BotVariable)}, field{"App token", kept(s.AppVariable)}, field{"Address", s.Address},
		field{"Notifications", cmp.Or(only(s.Notify == s.Owner, "owner"), s.Notify, "off")},
	)
	p.gap()
	table(p, s.People, "", "HEARD,WHO,GRANTS", func(each chat.Person) []string {
		return []string{each.ID, joined(", ", only(each.ID == s.Owner, "owner"), each.Name), grantList(each.Grants)}
	})
}

package cli

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/mcp"
)

func serverCommands() *cobra.Command {
	says := func(format string) func(*printer, engine.ServerDetail) {
		return func(p *printer, s engine.ServerDetail) { p.line(format, s.Name) }
	}
	return group("server", "Add the MCP servers that triggers and macros may use",
		addServer(), editServer(),
		command("list", "List MCP servers", plain(api.ListServers), showServers),
		command("show NAME", "Show a server, with the end of its stderr", byID(api.GetServer), showServer),
		approveServer(),
		command("reconnect NAME", "Connect to a server afresh", byID(api.ReconnectServer), showServer),
		command("remove NAME", "Remove a server that no trigger uses, and its secrets", byID(api.RemoveServer), func(p *printer, s mcp.Server) {
			p.line("Removed %s.", s.Name)
		}),
		command("login NAME", "Sign in to a server in your browser", func(c *call) (engine.ServerDetail, error) {
			page, err := do(c, api.SignInToServer, c.ref())
			if err != nil {
				return engine.ServerDetail{}, err
			}
			c.err.line("Open this page to sign in: %s", page.URL)
			return do(c, api.AwaitServerSignIn, c.ref())
		}, says("Signed in to %s.")),
		command("logout NAME", "Forget the sign-in to a server", byID(api.SignOutOfServer), says("Signed out of %s.")),
		command("offers", "List the servers that Claude Code has and Switchboard has not", plain(api.ListServerOffers), func(p *printer, all []mcp.Offer) {
			table(p, all, "Claude Code has no other servers.", "ID,NAME,RUNS,FROM", func(o mcp.Offer) []string { return []string{o.ID, o.Name, o.Target, o.From} })
		}),
		command("adopt NAME", "Add one of Claude Code's servers", byID(api.AdoptServer), showServer),
		command("resources NAME", "List a server's resources and templates", func(c *call) ([]mcp.Resource, error) {
			return do(c, api.ListServerResources, engine.OnServer{Server: c.args[0]})
		}, func(p *printer, all []mcp.Resource) {
			table(p, all, "No resources.", "ADDRESS,NAME,TYPE", func(r mcp.Resource) []string {
				return []string{r.URI, r.Name, joined(", ", r.MIME, only(r.Template, "template"))}
			})
		}),
		command("tools NAME", "List a server's tools", func(c *call) ([]mcp.Tool, error) {
			return do(c, api.ListServerTools, engine.OnServer{Server: c.args[0]})
		}, func(p *printer, all []mcp.Tool) {
			table(p, all, "No tools.", "NAME,DESCRIPTION", func(t mcp.Tool) []string { return []string{t.Name, t.Description} })
		}),
		readResource(),
		command("call NAME TOOL [JSON]", "Call a server's tool, with a JSON object of arguments", func(c *call) (mcp.Content, error) {
			return do(c, api.CallServerTool, engine.CallTool{Server: c.args[0], Tool: c.args[1], Arguments: append(c.args, "")[2]})
		}, func(p *printer, result mcp.Content) { p.block("", result.Text) }),
	)
}

func readResource() *cobra.Command {
	var filter string
	cmd := command("read NAME URI", "Print what a resource holds, or the first that a pattern matches", func(c *call) (engine.ResourcePreview, error) {
		preview, err := do(c, api.PreviewResource, engine.PreviewResource{Server: c.args[0], Resource: c.args[1], Expression: filter})
		if problem := cmp.Or(preview.Unreadable, preview.Unknown); err == nil && problem != "" {
			err = fault.New(fault.Invalid, "%s", problem)
		}
		if err == nil && (len(preview.Matches) != 1 || preview.URI != c.args[1]) {
			c.err.line("The pattern matches %s. %s", count(len(preview.Matches), "resource"), only(preview.URI != "", "This is "+preview.URI))
		}
		return preview, err
	}, func(p *printer, preview engine.ResourcePreview) {
		if preview.Says != nil {
			p.line("%t", *preview.Says)
		} else {
			p.block("", preview.Text)
		}
	})
	cmd.Flags().StringVar(&filter, "filter", "", "print what this `EXPR` says of it instead")
	return cmd
}

func approveServer() *cobra.Command {
	var yes bool
	cmd := command("approve NAME", "Show a server that someone else supplied, and let it run", func(c *call) (engine.ServerDetail, error) {
		s, err := do(c, api.GetServer, c.ref())
		if err != nil || s.Approved {
			return s, err
		}
		showServer(c.err, s)
		if err := c.agreed(yes, "Let Switchboard run or call this server?"); err != nil {
			return s, err
		}
		return do(c, api.ApproveServer, engine.ApproveServer{ID: s.ID, Digest: s.Digest})
	}, func(p *printer, s engine.ServerDetail) { p.line("%s may run.", s.Name) })
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

func lastEvent(s engine.ServerDetail) string {
	if s.LastEvent == nil {
		return "never"
	}
	return when(*s.LastEvent)
}

func showServers(p *printer, all []engine.ServerDetail) {
	table(p, all, "No MCP servers. Add one with `switchboard server add`.", "NAME,STATE,MODE,TRIGGERS,LAST EVENT,RUNS", func(s engine.ServerDetail) []string {
		return []string{s.Name, string(s.State), s.Mode, strconv.Itoa(s.Listeners), lastEvent(s), s.Target}
	})
}

func showServer(p *printer, s engine.ServerDetail) {
	rows := []field{{"Server", s.Name}, {"ID", s.ID}, {cmp.Or(only(s.URL != "", "Address"), "Command"), s.Target}, {"Folder", s.Dir}}
	// Whether the keyring has a secret is not known without unlocking it. A server that awaits approval came with none.
	describe := func(v mcp.Variable, flag string) string {
		if !v.Secret {
			return fmt.Sprintf("%s = %q", v.Name, v.Value)
		}
		return v.Name + " (a secret)" + only(!s.Approved, "\nIf you have not entered it here, give it on standard input to `switchboard server edit "+s.Name+" "+flag+"`.")
	}
	for _, v := range s.Env {
		rows = append(rows, field{"Variable", describe(v, "--env "+v.Name+"=-")})
	}
	for _, v := range s.Headers {
		rows = append(rows, field{"Header", describe(v, "--header "+v.Name+":-")})
	}
	p.fields(append(rows, field{"Client ID", s.ClientID}, field{"State", joined(", ", string(s.State), only(s.SignedIn, "signed in"), s.Mode, s.Protocol)},
		field{"Problem", s.Problem}, field{"Triggers", strconv.Itoa(s.Listeners)}, field{"Last event", lastEvent(s)})...)
	if s.Stderr != "" {
		p.line("Recent stderr:")
		p.block(quoted, s.Stderr)
	}
}

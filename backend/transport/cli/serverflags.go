package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/mcp"
)

const serverExamples = `  switchboard server add memory -- npx -y @modelcontextprotocol/server-memory
  switchboard server add docs --url https://example.com/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'
  switchboard server add db --env DSN=- --secret DSN -- db-mcp < dsn.txt`

// serverFlags are those that define a server.
type serverFlags struct {
	mcp.Definition
	env, headers, secret, unset []string
}

func (f *serverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.URL, "url", "", "the server's web address, a `URL`, in place of a command")
	flags.StringArrayVar(&f.env, "env", nil, "`NAME=VALUE` for its environment; ${VAR} in a value is one of Switchboard's own variables, and - is read from stdin")
	flags.StringArrayVar(&f.headers, "header", nil, "`'NAME: VALUE'` to send with each request, with values as for --env")
	flags.StringArrayVar(&f.secret, "secret", nil, "keep the value of this `NAME` in the keyring, as is done anyway for one that looks like a secret")
	flags.StringVar(&f.Dir, "dir", "", "the `FOLDER` that the command runs in")
	flags.BoolVar(&f.SSE, "sse", false, "the address speaks the older HTTP+SSE transport")
	flags.StringVar(&f.ClientID, "client-id", "", "the OAuth client's `ID`, for a server that does not register clients itself")
	flags.IntVar(&f.CallbackPort, "callback-port", 0, "the `PORT` of that client's redirect address, http://127.0.0.1:PORT/callback")
}

func addServer() *cobra.Command {
	var flags serverFlags
	cmd := command("add NAME [COMMAND...]", "Add a server: a command after --, or --url", func(c *call) (engine.ServerDetail, error) {
		if len(c.args) == 1 && !c.given("url") {
			return engine.ServerDetail{}, usage("Give a command after --, or --url.")
		}
		d, err := flags.apply(c, mcp.Definition{Name: c.args[0]})
		if err != nil {
			return engine.ServerDetail{}, err
		}
		return do(c, api.AddServer, d)
	}, showServer)
	cmd.Example = serverExamples
	flags.register(cmd)
	return cmd
}

func editServer() *cobra.Command {
	var flags serverFlags
	cmd := command("edit NAME [COMMAND...]", "Change a server", func(c *call) (engine.ServerDetail, error) {
		if err := c.needChange(); err != nil && len(c.args) == 1 {
			return engine.ServerDetail{}, err
		}
		s, err := do(c, api.GetServer, c.ref())
		if err == nil {
			s.Definition, err = flags.apply(c, s.Definition)
		}
		if err != nil {
			return s, err
		}
		return do(c, api.UpdateServer, engine.UpdateServer{ID: s.ID, Definition: s.Definition})
	}, showServer)
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&flags.unset, "unset", nil, "remove the variable or header of this `NAME`")
	return cmd
}

func (f *serverFlags) apply(c *call, d mcp.Definition) (_ mcp.Definition, err error) {
	switch words := c.args[1:]; {
	case len(words) > 0 && c.given("url"):
		return d, usage("Give a command or --url, not both.")
	case len(words) > 0:
		d = mcp.Definition{Name: d.Name, Command: words, Dir: d.Dir, Env: d.Env}
		// A command that names a file from here must run from here.
		if slices.ContainsFunc(words, func(word string) bool { _, err := os.Stat(word); return err == nil && !filepath.IsAbs(word) }) {
			d.Dir = "."
		}
	case c.given("url"):
		d.URL, d.Command, d.Dir = f.URL, nil, ""
	}
	change(c, "dir", &d.Dir, f.Dir)
	change(c, "sse", &d.SSE, f.SSE)
	change(c, "client-id", &d.ClientID, f.ClientID)
	change(c, "callback-port", &d.CallbackPort, f.CallbackPort)
	if d.Dir != "" {
		if d.Dir, err = filepath.Abs(d.Dir); err != nil {
			return d, err
		}
	}
	if d.Env, err = f.set(d.Env, f.env, "=", "--env takes NAME=VALUE."); err != nil {
		return d, err
	}
	if d.Headers, err = f.set(d.Headers, f.headers, ":", "--header takes 'NAME: VALUE'."); err != nil {
		return d, err
	}
	for _, name := range f.secret {
		if !slices.ContainsFunc(slices.Concat(d.Env, d.Headers), func(v mcp.Variable) bool { return v.Name == name }) {
			return d, usage("--secret takes the name of an --env or a --header.")
		}
	}
	return d, nil
}

func (f *serverFlags) set(list []mcp.Variable, given []string, separator, form string) ([]mcp.Variable, error) {
	list = slices.DeleteFunc(list, func(v mcp.Variable) bool { return slices.Contains(f.unset, v.Name) })
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, separator)
		if !ok {
			return nil, usage("%s", form)
		}
		if value = strings.TrimSpace(value); value == "-" {
			typed, err := io.ReadAll(io.LimitReader(os.Stdin, 1<<20))
			if err != nil {
				return nil, err
			}
			value = strings.TrimSpace(string(typed))
		}
		if i := slices.IndexFunc(list, func(v mcp.Variable) bool { return v.Name == name }); i >= 0 {
			list[i].Value = value
		} else {
			list = append(list, mcp.Variable{Name: name, Value: value})
		}
	}
	for i, v := range list {
		list[i].Secret = v.Secret || slices.Contains(f.secret, v.Name)
	}
	return list, nil
}

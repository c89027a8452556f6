package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/store"
	"switchboard/backend/token"
)

func tokenCommands() *cobra.Command {
	return group("token", "Let other programs call over HTTP",
		createToken(), listTokens(), editToken(),
		command("revoke ID", "Revoke a token, and end its open streams", byID(api.RevokeToken), func(p *printer, t token.Token) {
			p.line("Revoked %s.", t.Name)
		}),
		command("whoami", "Say who this command line is taken for, and what it may do", plain(api.Self), func(p *printer, self engine.Self) {
			p.fields(field{"Principal", string(self.Principal)}, field{"Grants", grantList(self.Grants)})
		}),
	)
}

func grantList(grants []op.Grant) string {
	return cmp.Or(strings.Join(words(grants), ", "), "none")
}

// grantFlag adds --grant, and returns what reads it.
func grantFlag(cmd *cobra.Command) func() ([]op.Grant, error) {
	names := cmd.Flags().StringSlice("grant", nil, "give it a `GRANT`, as often as needed: "+grantList(op.Anyone.Values()))
	return func() (grants []op.Grant, err error) {
		for _, name := range *names {
			grant, err := oneOf("--grant", name, op.Anyone.Values()...)
			if err != nil {
				return nil, err
			}
			grants = append(grants, grant)
		}
		return grants, nil
	}
}

func createToken() *cobra.Command {
	var given func() ([]op.Grant, error)
	cmd := command("create NAME", "Make a token, and print its secret this once", func(c *call) (engine.NewToken, error) {
		grants, err := given()
		if err != nil {
			return engine.NewToken{}, err
		}
		return do(c, api.CreateToken, engine.CreateToken{Name: c.args[0], Grants: grants})
	}, func(p *printer, t engine.NewToken) {
		p.line("%s", t.Secret)
		p.line("Copy it now: it is not shown again. Grants of %s: %s.", t.Name, grantList(t.Grants))
		if len(t.Grants) == 0 {
			p.line("Give it some with `switchboard token edit %s --grant read`.", t.Name)
		}
	})
	given = grantFlag(cmd)
	return cmd
}

func listTokens() *cobra.Command {
	return paged("list", "List tokens", func(c *call, page store.Page) (store.List[token.Token], error) {
		return do(c, api.ListTokens, page)
	}, func(t token.Token) string { return t.ID }, func(p *printer, tokens []token.Token) {
		table(p, tokens, "No tokens. Make one with `switchboard token create NAME`.", "ID,NAME,GRANTS,MADE,LAST USED", func(t token.Token) []string {
			return []string{t.ID, t.Name, grantList(t.Grants), when(t.CreatedAt), cmp.Or(when(t.UsedAt), "never")}
		})
	})
}

func editToken() *cobra.Command {
	var given func() ([]op.Grant, error)
	cmd := command("edit ID", "Replace a token's grants", func(c *call) (token.Token, error) {
		grants, err := given()
		if err == nil && !c.given("grant") {
			err = usage("Say with --grant what it may do. --grant '' takes every grant away.")
		}
		if err != nil {
			return token.Token{}, err
		}
		return do(c, api.GrantToken, engine.GrantToken{ID: c.args[0], Grants: grants})
	}, func(p *printer, t token.Token) { p.line("Grants of %s: %s.", t.Name, grantList(t.Grants)) })
	given = grantFlag(cmd)
	return cmd
}

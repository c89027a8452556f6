package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/op"
	"switchboard/backend/store"
)

type script struct {
	Script string `json:"script"`
}

func completion() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	cmd := command("completion SHELL", "Print the completion script for bash, zsh, fish or powershell", func(c *call) (script, error) {
		var text strings.Builder
		shell, err := oneOf("SHELL", c.args[0], shells...)
		switch root := c.cmd.Root(); shell {
		case "bash":
			err = root.GenBashCompletionV2(&text, true)
		case "zsh":
			err = root.GenZshCompletion(&text)
		case "fish":
			err = root.GenFishCompletion(&text, true)
		case "powershell":
			err = root.GenPowerShellCompletionWithDesc(&text)
		}
		return script{text.String()}, err
	}, func(p *printer, s script) { p.write(s.Script) })
	cmd.ValidArgs = shells
	return cmd
}

// completeIDs has the shell offer the newest records to each of a group's commands that starts with an ID.
func completeIDs[In, T any](group *cobra.Command, list op.Op[In, store.List[T]], describe func(T) (id, name string)) *cobra.Command {
	offer := func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		c := callOf(cmd)
		defer func() { _ = c.release() }()
		var newest In
		page, _ := do(c, list, newest)
		var offers []cobra.Completion
		for _, item := range page.Items {
			id, name := describe(item)
			offers = append(offers, cobra.CompletionWithDesc(id, visible(name, "")))
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	for _, cmd := range group.Commands() {
		if strings.Contains(cmd.Use, "ID") {
			cmd.ValidArgsFunction = offer
		}
	}
	return group
}

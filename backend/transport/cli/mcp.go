package cli

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"switchboard/backend/home"
	"switchboard/backend/principal"
	"switchboard/backend/transport/host"
	"switchboard/backend/transport/mcpserver"
)

func mcpCommand() *cobra.Command {
	cmd := streaming("mcp", "Be an MCP server for an agent, on standard input and output", func(c *call) error {
		dir, err := home.Find()
		if err != nil {
			return err
		}
		ctx, stop := context.WithCancel(principal.With(c.ctx, principal.Agent))
		defer stop()
		return mcpserver.New(ctx, host.Roaming(dir)).Run(ctx, &mcp.StdioTransport{})
	})
	cmd.Example = "  claude mcp add --scope user switchboard -- switchboard mcp"
	return cmd
}

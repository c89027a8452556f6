package cli

import "github.com/spf13/cobra"

func configCommands() *cobra.Command { return group("config", "UNBUILT") }

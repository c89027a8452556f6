package cli

import "github.com/spf13/cobra"

func tokenCommands() *cobra.Command { return group("token", "UNBUILT") }

package cli

import "github.com/spf13/cobra"

func macroCommands() *cobra.Command { return group("macro", "UNBUILT") }

package cli

import "github.com/spf13/cobra"

func cardCommands() *cobra.Command { return group("card", "UNBUILT") }

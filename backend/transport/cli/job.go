package cli

import "github.com/spf13/cobra"

func jobCommands() *cobra.Command { return group("job", "UNBUILT") }

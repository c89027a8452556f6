package cli

import "github.com/spf13/cobra"

func repoCommands() *cobra.Command { return group("repo", "UNBUILT") }

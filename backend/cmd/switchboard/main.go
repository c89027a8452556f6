// Command switchboard is the command line, and the engine without a window.
package main

import (
	"os"

	"switchboard/backend/transport/cli"
)

func main() { os.Exit(cli.Main()) }

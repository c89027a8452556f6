// Switchboard starts coding agents when there is work. This is the desktop app; the command line is
// backend/cmd/switchboard.
package main

import (
	_ "embed"
	"os"

	"switchboard/app"
	"switchboard/frontend"
)

//go:embed build/appicon.png
var icon []byte

func main() { os.Exit(app.ExitCode(app.Run(frontend.Assets(), icon))) }

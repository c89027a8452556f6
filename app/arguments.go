package app

import (
	"os"
	"slices"

	"switchboard/backend/autostart"
	"switchboard/backend/home"
)

// readArguments heeds what a login entry passes, and ignores the rest: desktops add arguments of their own.
func readArguments(args []string) (hidden bool, err error) {
	if at := slices.Index(args, autostart.HomeFlag); at >= 0 && at+1 < len(args) {
		err = os.Setenv(home.Variable, args[at+1])
	}
	return slices.Contains(args, autostart.HiddenFlag), err
}

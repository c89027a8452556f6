package main

import (
	"context"
	"fmt"
	"os"

	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/stage"
)

// installedSize adds up the two binaries, which are all that there is to install.
func installedSize(context.Context, *bench) (measure, error) {
	return func(context.Context) (result, error) {
		var sizes []int64
		for _, binary := range []func() (string, error){desktop.Binary, stage.Binary} {
			path, err := binary()
			if err != nil {
				return result{}, err
			}
			info, err := os.Stat(path)
			if err != nil {
				return result{}, err
			}
			sizes = append(sizes, info.Size())
		}
		total := sizes[0] + sizes[1]
		return result{
			lines: []line{{what: "Installed size, app and command line", figure: megabytes(total), target: "≤ 80 MB", met: total <= 80*megabyte}},
			note:  fmt.Sprintf("The app is %s and the command line %s. The web view is the system's.", megabytes(sizes[0]), megabytes(sizes[1])),
		}, nil
	}, nil
}

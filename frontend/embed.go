// Package frontend holds the built pages, for the window and for `serve --listen`.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Assets returns the pages, with index.html at the top.
func Assets() fs.FS {
	pages, err := fs.Sub(dist, "dist")
	if err != nil {
		panic(err)
	}
	return pages
}

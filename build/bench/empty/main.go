// Empty is the bench's baseline: a Wails window of the app's size and settings, with one line of text. It
// prints when its first frame has been painted.
package main

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

const page = `<!doctype html><html><head><title>Empty</title></head><body>Empty
<script type="module">requestAnimationFrame(() => setTimeout(() => window.go.main.Window.Ready()))</script></body></html>`

// Window is what the page can call.
type Window struct{}

// Ready prints a line like the one that the app logs.
func (*Window) Ready() {
	fmt.Printf("time=%s msg=\"the window is ready\"\n", time.Now().Format(time.RFC3339Nano))
}

func main() {
	err := wails.Run(&options.App{
		Title: "Empty", Width: 1320, Height: 840,
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte(page)}}},
		Bind:        []any{&Window{}},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}

//go:build bindings

package app

// generatingBindings is true when `wails build` runs the program only to list its bound methods.
const generatingBindings = true

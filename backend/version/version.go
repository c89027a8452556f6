// Package version says which build this is.
package version

// Version is set when a release is linked. A window attaches only to an engine of its own version.
var Version = "0.1.0"

package home

import "os"

func shortTemp() string { return os.TempDir() }

// private has nothing to check: folders under the user's profile inherit its access list.
func private(string) error { return nil }

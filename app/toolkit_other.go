//go:build !linux || !cgo

package app

func prepareToolkit() error { return nil }

func restoreSignals() {}

func dialogText(message string) string { return message }

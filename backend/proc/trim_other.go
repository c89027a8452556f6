//go:build !linux

package proc

func unmapCode() {}

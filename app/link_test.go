package app

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyWebAndMailLinksOpen(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/a_(b)?c=~d#e": "https://example.com/a_(b)?c=~d#e",
		"HTTP://example.com/a b":           "http://example.com/a%20b",
		"mailto:maintainer@example.com":    "mailto:maintainer@example.com",
	} {
		got, err := openable(address)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, address := range []string{"", "README.md", "--help", "//example.com", "https:notes", "file:///notes.txt", "vscode://file/notes", "javascript:void(0)", " https://example.com"} {
		_, err := openable(address)
		require.ErrorContains(t, err, "only http, https and mailto", address)
	}
}

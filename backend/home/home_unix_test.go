//go:build unix

package home_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/home"
)

func TestOneHolderAndAPrivateSocketHoweverDeepTheFolder(t *testing.T) {
	dir, err := home.At(filepath.Join(t.TempDir(), strings.Repeat("deep", 40)))
	require.NoError(t, err)
	lock, err := dir.Lock()
	require.NoError(t, err)
	_, err = dir.Lock()
	require.ErrorIs(t, err, home.ErrLocked)
	require.NoError(t, lock.Close())

	socket, err := dir.Socket()
	require.NoError(t, err)
	defer os.RemoveAll(filepath.Dir(socket))
	listener, err := net.Listen("unix", socket)
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	require.NoError(t, os.Chmod(filepath.Dir(socket), 0o755))
	_, err = dir.Socket()
	require.ErrorContains(t, err, "only you can open")
}

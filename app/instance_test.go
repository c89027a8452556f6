package app

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestASecondLaunchRaisesTheFirst(t *testing.T) {
	dir := scratchHome(t)
	first, err := claim(t.Context(), dir, true)
	require.NoError(t, err)
	defer first.release()
	raised := make(chan struct{})
	go first.serve(t.Context(), func() { close(raised) })

	_, err = claim(t.Context(), dir, true)
	require.ErrorIs(t, err, errRaised)
	<-raised

	elsewhere, err := claim(t.Context(), scratchHome(t), true)
	require.NoError(t, err, "another data folder has a window of its own")
	elsewhere.release()
}

func TestAHiddenLaunchRaisesNothing(t *testing.T) {
	dir := scratchHome(t)
	first, err := claim(t.Context(), dir, true)
	require.NoError(t, err)
	defer first.release()
	_, err = claim(t.Context(), dir, false)
	require.ErrorIs(t, err, errRaised)

	// Knocks are taken in order, so one from the hidden launch would come before this.
	marker, err := net.Dial("unix", first.knocks.Addr().String())
	require.NoError(t, err)
	_, err = io.WriteString(marker, "marker")
	require.NoError(t, errors.Join(err, marker.Close()))
	knock, err := first.knocks.Accept()
	require.NoError(t, err)
	defer knock.Close()
	said, err := io.ReadAll(knock)
	require.NoError(t, err)
	require.Equal(t, "marker", string(said))
}

func TestALaunchTakesOverFromAWindowThatIsQuitting(t *testing.T) {
	dir := scratchHome(t)
	first, err := claim(t.Context(), dir, true)
	require.NoError(t, err)
	// A crash leaves the socket's file too.
	first.knocks.(*net.UnixListener).SetUnlinkOnClose(false)
	quitting, quit := context.WithCancel(t.Context())
	quit()
	first.serve(quitting, func() { t.Error("a window that is quitting was raised") })

	_, err = claim(quitting, dir, true)
	require.ErrorContains(t, err, "does not answer")

	go first.release()
	second, err := claim(t.Context(), dir, true)
	require.NoError(t, err)
	second.release()
}

package schedule_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/source"
	"switchboard/backend/source/schedule"
)

func TestTravelDoesNotBringATimeRoundAgain(t *testing.T) {
	f := clean(t, filter{Repeat: source.Daily, Time: "08:00", Zone: "Europe/Brussels"})
	watch := source.Watch{TriggerID: "t", Filter: source.Filter{Schedule: &f}, Baseline: moment(t, "2030-01-07T00:00:00Z")}
	lookAt := func(now string, state []byte) source.Found {
		found, err := schedule.Source{}.Look(t.Context(), source.Look{Watches: []source.Watch{watch}, State: state, Now: moment(t, now)})
		require.NoError(t, err)
		return found
	}
	const inBrussels, inNewYork = "2030-01-07T08:00:05+01:00", "2030-01-07T08:00:05-05:00"
	home := lookAt(inBrussels, nil)
	require.Len(t, home.Events["t"], 1)
	require.Empty(t, lookAt(inNewYork, home.State).Events)
	require.Equal(t, home.Events["t"][0].Key, lookAt(inNewYork, nil).Events["t"][0].Key)
}

func TestTheComputersZoneMayBeNamedByItsFile(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "zoneinfo", "Asia", "Tokyo"), filepath.Join(dir, "localtime")
	require.NoError(t, errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600), os.Symlink(file, link)))
	for _, tz := range []string{"Asia/Tokyo", ":Asia/Tokyo", file, ":" + link} {
		t.Setenv("TZ", tz)
		require.Equal(t, "Asia/Tokyo", clean(t, filter{Repeat: source.Daily, Time: "08:00"}).Zone, tz)
	}
}

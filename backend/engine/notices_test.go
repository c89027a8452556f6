package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakemodel"
)

func (w *world) titles() (titles []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, n := range w.notices {
		titles = append(titles, n.Title)
	}
	return titles
}

func TestNoNoticeForWhatIsInViewOrTurnedOffAndOneReminder(t *testing.T) {
	w := newWorld(t)
	w.set(func(s *config.Settings) { s.NotifyFinished = config.Off })
	gate := fakemodel.NewGate()
	w.Model.On("Watched", gate.Step(), fakemodel.Bash("touch a"))
	w.Model.On("Left", fakemodel.Bash("touch a"))
	watched := w.start("Watched")
	do(w, api.Viewing, engine.Viewing{Session: watched})
	gate.Release()
	w.reaches(watched, session.NeedsYou)
	w.finished("Silent")
	w.start("Left")
	require.True(t, w.notified("“Left” needs you")[0].Sound)

	w.allow(watched)
	w.reaches(watched, session.Finished)
	do(w, api.Viewing, engine.Viewing{})
	w.clock.sleep(11 * time.Minute)
	w.notified("still needs you")
	require.Equal(t, []string{"“Left” needs you", "“Left” still needs you"}, w.titles())
}

func TestNoticesThatACrashLeftBehindArriveAsOneForEachKind(t *testing.T) {
	w := emptyWorld(t)
	path, err := w.Home.Database()
	require.NoError(t, err)
	db, err := store.Open(t.Context(), path, w.clock)
	require.NoError(t, err)
	require.NoError(t, db.Write(func(tx *store.Tx) (err error) {
		for _, title := range []string{"One", "Two", "Three"} {
			err = errors.Join(err, tx.Want(title, notify.Notice{Kind: config.NoticeStarted, Title: title}))
		}
		return errors.Join(err, tx.Want("other", notify.Notice{Kind: config.NoticeTrouble, Title: "Paused"}))
	}))
	require.NoError(t, db.Close())

	w.open()
	w.notified("Paused")
	require.Equal(t, []string{"3 things have happened", "Paused"}, w.titles())
	require.Equal(t, "One · Two · Three", w.notified("happened")[0].Body)
}

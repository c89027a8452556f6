package engine_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/engine"
	"switchboard/backend/store"
	"switchboard/backend/testkit/stage"
)

func TestWorkIsStoredWithItsCallersNoteOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	w.quit()
	e, err := engine.Open(t.Context(), engine.Options{Home: w.Home, Run: true, Transport: w.GitHub.Transport()})
	require.NoError(t, err)
	defer e.Close()
	var noted []string
	failure := errors.New("the note cannot be stored")
	ctx := engine.Alongside(stage.User(t.Context()), func(_ *store.Tx, id string) error {
		noted = append(noted, id)
		return failure
	})
	start := engine.StartSession{Project: w.project.ID, Prompt: "first"}

	_, err = e.StartSession(ctx, start)
	require.ErrorIs(t, err, failure)
	list, err := e.Sessions(ctx, engine.ListSessions{})
	require.NoError(t, err)
	require.Empty(t, list.Items)

	s, err := e.StartSession(stage.User(t.Context()), start)
	require.NoError(t, err)
	_, err = e.Send(ctx, engine.SendMessage{ID: s.ID, Text: "second"})
	require.ErrorIs(t, err, failure)
	require.Equal(t, s.ID, noted[1])
	said, err := e.Messages(ctx, engine.ReadMessages{ID: s.ID})
	require.NoError(t, err)
	require.Len(t, said.Messages, 1)
}

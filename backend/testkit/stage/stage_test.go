package stage_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/testkit/stage"
)

func TestServesAgainAfterAKill(t *testing.T) {
	s := stage.Running(t, "--listen", "127.0.0.1:0")
	first := s.PID
	require.NoError(t, s.Kill())
	_, err := api.Status.Call(stage.User(t.Context()), s, engine.None{})
	require.True(t, fault.Is(err, fault.NoEngine), err)

	require.NoError(t, s.Restart())
	require.NotEqual(t, first, s.PID)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.Equal(t, s.PID, stage.Do(t, s, api.Status, engine.None{}).PID)
}

func TestAWaitThatFailsSaysWhatItSaw(t *testing.T) {
	s := stage.Running(t)
	ctx, giveUp := context.WithTimeout(t.Context(), time.Minute)
	defer giveUp()
	_, err := stage.Until(ctx, s, api.Status, engine.None{}, func(engine.Status) bool {
		giveUp()
		return false
	})
	require.ErrorContains(t, err, "app.status")
	require.ErrorContains(t, err, "The engine's log ends")
	require.ErrorContains(t, err, `"needsYou":0`)
}

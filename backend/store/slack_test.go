package store_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/store"
)

func TestOnlyACardsSmallChangesWaitForTheGap(t *testing.T) {
	records, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"), clockwork.NewFakeClock())
	require.NoError(t, err)
	defer records.Close()
	require.NoError(t, records.Write(func(tx *store.Tx) error {
		waits := func(summary, text string) time.Duration {
			require.NoError(t, tx.WantPost(chat.Post{Key: "card", Summary: summary, Parts: chat.Prose(text)}, time.Minute))
			effect, _, err := tx.NextEffect(chat.Post{}.EffectKind())
			require.NoError(t, err)
			return effect.DueAt.Sub(tx.Now)
		}
		send := func() {
			require.NoError(t, tx.NotePost("card", "1.1"))
			require.NoError(t, tx.Unwant("slack/card"))
		}
		require.Zero(t, waits("Needs you", "run a command"))
		send()
		require.Zero(t, waits("Working", "thinking"))
		require.Zero(t, waits("Working", "reading"), "Slack still shows Needs you")
		send()
		require.Equal(t, time.Minute, waits("Working", "editing"))
		return nil
	}))
}

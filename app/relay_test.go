package app

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/feed"
)

// sent is a batch and when it passed, on synctest's clock.
type sent struct {
	at time.Time
	feed.Batch
}

func TestRelayDelaysNoChangeByMoreThanAFrameAndSendsAtMostOneBatchInEach(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		gaps := rapid.SliceOfN(rapid.IntRange(0, 50), 1, 60).Draw(rt, "gaps")
		ids := rapid.SliceOfN(rapid.IntRange(0, 9), len(gaps), len(gaps)).Draw(rt, "ids")
		var in, out []sent
		synctest.Test(t, func(t *testing.T) {
			relay(t.Context(), func(_ context.Context, each func(feed.Batch) error) error {
				for i, gap := range gaps {
					time.Sleep(time.Duration(gap) * time.Millisecond)
					batch := feed.Batch{Seq: uint64(i), Reset: true}
					if ids[i] > 0 {
						batch = feed.Batch{Seq: uint64(i), Changes: []feed.Change{{Topic: feed.Sessions, ID: strconv.Itoa(ids[i])}}}
					}
					in = append(in, sent{time.Now(), batch})
					_ = each(batch)
				}
				time.Sleep(2 * frame)
				return nil
			}, func(batch feed.Batch) { out = append(out, sent{time.Now(), batch}) })
		})

		for i := 1; i < len(out); i++ {
			require.GreaterOrEqual(rt, out[i].at.Sub(out[i-1].at), frame)
		}
		for _, batch := range in {
			i := slices.IndexFunc(out, func(o sent) bool { return o.Seq >= batch.Seq })
			require.NotEqual(rt, -1, i)
			require.LessOrEqual(rt, out[i].at.Sub(batch.at), frame)
			require.True(rt, out[i].Reset || !batch.Reset && slices.Contains(out[i].Changes, batch.Changes[0]))
		}
	})
}

func TestTooManyChangesBecomeAReset(t *testing.T) {
	var merged feed.Batch
	for i := range maxChanges + 1 {
		require.False(t, merged.Reset)
		change := feed.Change{Topic: feed.Sessions, ID: strconv.Itoa(i)}
		merged = merge(merged, feed.Batch{Seq: uint64(i), Changes: []feed.Change{change, change}})
	}
	require.Equal(t, feed.Batch{Seq: maxChanges, Reset: true}, merged)
}

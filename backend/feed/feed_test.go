package feed_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/feed"
)

func TestReadersGetMergedBatchesAndALateOneIsToldToStartOver(t *testing.T) {
	var f feed.Feed
	all, holds := f.Subscribe(), f.Subscribe(feed.Holds)
	require.True(t, all.Take().Reset)
	require.True(t, holds.Take().Reset)

	change := feed.Change{Topic: feed.Sessions, ID: "a"}
	f.Publish(change)
	f.Publish(change)
	batch, err := all.Next(t.Context())
	require.NoError(t, err)
	require.Equal(t, feed.Batch{Seq: 2, Changes: []feed.Change{change}}, batch)
	require.Empty(t, holds.Take().Changes)

	for i := range 10_000 {
		f.Publish(feed.Change{Topic: feed.Sessions, ID: fmt.Sprint(i)})
	}
	require.Equal(t, feed.Batch{Seq: 10_002, Reset: true}, all.Take())
	all.Close()
	f.Publish(change)
	require.Empty(t, all.Take().Changes)
}

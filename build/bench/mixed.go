package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/source"
)

var mixedFilters = slices.Concat(bothKinds, []source.Filter{
	{Kind: source.KindCard, Card: &source.CardFilter{Label: "review"}},
	{Kind: source.KindComment, Comment: &source.CommentFilter{Name: "review"}},
})

// mixedFleet is the idle fleet with a list for each of its triggers, which is twice as many lists.
func mixedFleet(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newFleet(ctx, mixedFilters)
	return func(ctx context.Context) (result, error) {
		used, err := watchUsage(ctx, s.PID, pick(b, 7*time.Minute, 150*time.Second))
		if err != nil {
			return result{}, err
		}
		seen := s.traffic(used.from, used.to)
		counted, longest := seen.counted().per(time.Hour), seen.longestGap(fleetSize*len(mixedFilters))+2*roundTrip
		return result{
			lines: []line{
				{
					what:   "Counted GitHub requests while nothing changes, 50 repositories with a trigger each on issues, CI, cards and comments",
					figure: fmt.Sprintf("%.0f an hour", counted), target: "≤ 60 an hour", met: counted <= 60,
				},
				{what: "The same, longest until an event is seen", figure: seconds(longest), target: "≤ 75 s", met: longest <= seenWithin},
			},
			note: fmt.Sprintf("Observed for %s, with %d requests in the worst minute.", minutes(seen.length()), seen.most(time.Minute)),
		}, nil
	}, err
}

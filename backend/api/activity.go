package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
)

// What has happened.
var (
	Activity = query("triggers.activity", "Gives a trigger's starts, outcomes and spend by day, and says when it was listening.",
		(*engine.Engine).Activity, feed.Coverage, feed.Events, feed.Sessions)
	Away = query("app.away", "Sums up what started, what came of it, what needs the user and what it cost, since the user left.",
		(*engine.Engine).Away, feed.Sessions, feed.Events, feed.Triggers, feed.Coverage)
	Present = act("app.present", "Says that the user is at the window, and answers whether they have come back to news.",
		(*engine.Engine).Present)
)

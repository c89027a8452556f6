package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
)

// What a trigger would do, and why it did what it did.
var (
	Backtest = query("triggers.backtest", "Says what a trigger, or a draft of one, would have done over the last days of real history.",
		(*engine.Engine).Backtest)
	// PreviewEvent is the user's alone, because it can hold a stranger's text.
	PreviewEvent = private("triggers.prompt", "Returns the text that an agent would get for an event of a backtest.",
		(*engine.Engine).PreviewEvent)
	StartTrial = act("triggers.trial", "Starts a session for an event of a backtest, which writes nothing to GitHub.",
		(*engine.Engine).StartTrial)
	Why = query("triggers.why", "Says why an issue, a pull request or a run did or did not start.",
		(*engine.Engine).Why, feed.Events)
)

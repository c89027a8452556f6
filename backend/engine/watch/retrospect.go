package watch

import (
	"time"

	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// Retrospect is the look back of a trigger that had been listening since a time. It has no visit yet.
// id is that of the saved trigger that d is a draft of, if there is one.
func (w *Watcher) Retrospect(repo source.Repo, id string, d trigger.Draft, since time.Time) source.Retrospect {
	watch := source.Watch{TriggerID: "backtest", Filter: d.Filter, Baseline: since}
	if d.Writes.StateLabels {
		watch.StateLabels = d.Writes.Names().All()
	}
	return source.Retrospect{Look: source.Look{Repo: repo, Watches: []source.Watch{watch}, Now: w.now(), Own: w.own, Names: w.names(repo, id)}}
}

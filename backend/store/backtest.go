package store

import (
	"fmt"
	"slices"
	"time"

	"switchboard/backend/backtest"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// Usual sums up the last 100 finished sessions that one kind of start made.
func (q Queries) Usual(kind session.StartKind) (usual backtest.Usual, err error) {
	type finished struct {
		Millis  int64
		CostUSD float64
	}
	rows, err := all[finished](q.db.Table("sessions s").Joins("JOIN starts st ON st.id = s.start_id").
		Where("s.state = ? AND st.kind = ?", session.Finished, kind).Order("s.active_at DESC").Limit(100).
		Select("s.cost_usd, (SELECT COALESCE(SUM(ended_at - started_at), 0) FROM attempts WHERE session_id = s.id AND ended_at > 0) AS millis"))
	var times []time.Duration
	for _, row := range rows {
		if row.Millis > 0 {
			times = append(times, time.Duration(row.Millis)*time.Millisecond)
		}
		if row.CostUSD > 0 {
			usual.Priced++
			usual.CostUSD += (row.CostUSD - usual.CostUSD) / float64(usual.Priced)
		}
	}
	if usual.Sessions = len(times); len(times) > 0 {
		slices.Sort(times)
		usual.Takes = (times[(len(times)-1)/2] + times[len(times)/2]) / 2
	}
	return usual, err
}

// EventsAbout lists a trigger's latest events of a kind whose address ends in a number, newest first. Unless only
// the address counts, so does the number in a label.
func (q Queries) EventsAbout(triggerID string, kind source.Kind, number int64, onlyAddress bool) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where("trigger_id = ? AND kind = ?", triggerID, kind).
		Where("url LIKE ? OR NOT ? AND label LIKE ?", fmt.Sprint("%/", number), onlyAddress, fmt.Sprint("% #", number)).Order("seq DESC").Limit(10))
}

// EventsKeyed lists a trigger's event with a key, if it has one.
func (q Queries) EventsKeyed(triggerID, key string) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows(", found").Where("trigger_id = ? AND key = ?", triggerID, key))
}

package store

import (
	"fmt"
	"slices"
	"time"

	"switchboard/backend/backtest"
	"switchboard/backend/session"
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

// EventsAbout lists a trigger's newest event whose address or label ends in a number, if it has one.
func (q Queries) EventsAbout(triggerID string, number int64) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows("").Where("trigger_id = ?", triggerID).
		Where("url LIKE ? OR label LIKE ?", fmt.Sprint("%/", number), fmt.Sprint("% #", number)).Order("seq DESC").Limit(1))
}

// EventsKeyed lists a trigger's event with a key, if it has one.
func (q Queries) EventsKeyed(triggerID, key string) ([]trigger.Event, error) {
	return all[trigger.Event](q.eventRows("").Where("trigger_id = ? AND key = ?", triggerID, key))
}

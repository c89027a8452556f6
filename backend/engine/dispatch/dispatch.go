// Package dispatch turns events and requests into sessions, and lets queued sessions go when nothing holds
// them. The decisions are package admission's; this reads their facts and stores their results.
package dispatch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/admission"
	"switchboard/backend/config"
	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// reconsider is how often a queue is looked at for what no change announces: time passing, a folder
// becoming clean, disk space coming back.
const reconsider = 5 * time.Second

// day is the time over which the limits count.
const day = 24 * time.Hour

// Dispatcher owns the way from an event to a session that may launch.
type Dispatcher struct {
	Store  *store.Store
	Clock  clockwork.Clock
	Home   home.Dir
	Config *config.Loader

	// folders remembers why project folders were unfit. Only Serve uses it.
	folders map[string]folderCheck
}

// Serve keeps the waiting events and the queue moving until ctx ends.
func (d *Dispatcher) Serve(ctx context.Context) error {
	changes := d.Store.Feed.Subscribe(feed.Sessions, feed.Triggers, feed.Holds, feed.Settings, feed.Config, feed.Macros)
	defer changes.Close()
	for ctx.Err() == nil {
		changes.Take()
		held, err := d.pass(ctx)
		if err != nil {
			return err
		}
		wait := time.Hour
		if held {
			wait = reconsider
		}
		changes.Wait(ctx, d.Clock, wait)
	}
	return nil
}

// pass does all that can be done now, and reports whether anything is still held.
func (d *Dispatcher) pass(ctx context.Context) (held bool, err error) {
	problems, err := d.folderProblems(ctx)
	if err != nil {
		return false, err
	}
	err = d.Store.Write(func(tx *store.Tx) error {
		triggers, err := tx.TriggersWithRoom()
		if err != nil {
			return err
		}
		for _, t := range triggers {
			if _, err := d.line(tx, t); err != nil {
				return err
			}
		}
		held, err = d.admitQueue(tx, problems)
		return err
	})
	return held, err
}

func (d *Dispatcher) admitQueue(tx *store.Tx, problems map[string]string) (held bool, err error) {
	gate, queue, err := d.Gate(tx)
	if err != nil {
		return false, err
	}
	places, err := tx.QueuePlaces()
	if err != nil {
		return false, err
	}
	var capped string
	spent := map[string]string{}
	for _, s := range queue {
		problem, checked := problems[s.ID]
		if !checked {
			problem = "checking the project folder"
		}
		verdict, err := admit(tx, gate, admission.Candidate{Session: s, FolderProblem: problem}, places[s.ID])
		if err != nil {
			return false, err
		}
		if verdict.Capped && capped == "" {
			capped = verdict.Reason
		}
		if verdict.Spent {
			spent[verdict.SpentBy] = verdict.Reason
		}
		held = held || verdict.Reason != ""
	}
	return held || slices.ContainsFunc(gate.Holds, isDisk), cmp.Or(holdForCap(tx, capped), holdForSpend(tx, gate.Holds, spent))
}

// Gate reads the app's limits as they stand, and the queue in order.
func (d *Dispatcher) Gate(tx *store.Tx) (gate *admission.Gate, queue []session.Session, err error) {
	gate = &admission.Gate{}
	if gate.Settings, err = tx.Settings(); err != nil {
		return nil, nil, err
	}
	live, err := tx.LiveSessions()
	if err != nil {
		return nil, nil, err
	}
	for _, s := range live {
		if s.State == session.Queued {
			queue = append(queue, s)
		} else {
			gate.Active = append(gate.Active, s)
		}
	}
	if err := d.holdForDisk(tx, gate.Settings.MinFreeBytes(), len(queue) > 0); err != nil {
		return nil, nil, err
	}
	if err := d.holdForConfig(tx); err != nil {
		return nil, nil, err
	}
	if gate.Holds, err = tx.Holds(); err != nil {
		return nil, nil, err
	}
	if gate.Settings.DollarsPerDay > 0 {
		if gate.SpentUSD, err = tx.CostSince(tx.Now.Add(-day)); err != nil {
			return nil, nil, err
		}
	}
	gate.Today, err = tx.AutomaticStarts(tx.Now.Add(-day))
	return gate, queue, err
}

// Admit tries one queued session out of turn, because a person asked, and returns it as it then is.
func (d *Dispatcher) Admit(tx *store.Tx, id string, insist admission.Insistence) (session.Session, error) {
	gate, queue, err := d.Gate(tx)
	if err != nil {
		return session.Session{}, err
	}
	places, err := tx.QueuePlaces()
	if err != nil {
		return session.Session{}, err
	}
	if i := slices.IndexFunc(queue, func(s session.Session) bool { return s.ID == id }); i >= 0 {
		if _, err := admit(tx, gate, admission.Candidate{Session: queue[i], Insist: insist}, places[id]); err != nil {
			return session.Session{}, err
		}
	}
	return tx.Session(id)
}

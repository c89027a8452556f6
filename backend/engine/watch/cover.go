package watch

import (
	"switchboard/backend/coverage"
	"switchboard/backend/fault"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

type covered struct {
	epoch int
	state coverage.State
}

// cover stores whether each trigger of a look is listening, when that has changed.
func (w *Watcher) cover(triggers []trigger.Trigger, found source.Found, failure error) {
	for _, t := range triggers {
		now := covered{t.Epoch, coverage.Listening}
		switch {
		case fault.Is(failure, fault.Offline):
			now.state = coverage.Offline
		case fault.Is(failure, fault.RateLimited):
			now.state = coverage.RateLimited
		case failure != nil || found.Troubles[t.ID] != "":
			now.state = coverage.Failing
		}
		if was, _ := w.covered.Swap(t.ID, now); was == now {
			continue
		}
		if err := w.Store.Jot(func(tx *store.Tx) error { return tx.CoverCheck(t.ID, now.state) }); err != nil {
			w.covered.Delete(t.ID)
		}
	}
}

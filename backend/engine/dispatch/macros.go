package dispatch

import (
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// claimMacroRun is UNBUILT: stores the run of a start that has just been saved. Its id is the start's.
func claimMacroRun(*store.Tx, trigger.Trigger, trigger.Event, session.Start) error { return nil }

// cancelMacroRuns is UNBUILT: the trigger was paused or deleted.
func cancelMacroRuns(*store.Tx, string) error { return nil }

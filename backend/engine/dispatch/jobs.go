package dispatch

import (
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// claimJob is UNBUILT: stores the waiting job of a start that has just been saved. Its id is the start's.
func claimJob(*store.Tx, trigger.Trigger, trigger.Event, session.Start) error { return nil }

// skipJob is UNBUILT: a new event of a trigger that makes jobs was skipped, with the event's reason.
func skipJob(*store.Tx, trigger.Trigger, trigger.Event) error { return nil }

// jobCap is UNBUILT: says which cap keeps the trigger from making another job now, or nothing.
func jobCap(*store.Tx, trigger.Trigger) (string, error) { return "", nil }

// cancelJobs is UNBUILT: the trigger was paused or deleted.
func cancelJobs(*store.Tx, string) error { return nil }

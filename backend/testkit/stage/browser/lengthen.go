package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/agent"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// lengthen adds count messages of mixed heights to a session, and then a tool's result of 10 MB, which
// claude itself would shorten. The engine must be stopped.
func (s scene) lengthen(sessionID string, count int) (err error) {
	path, err := s.Home.Database()
	if err != nil {
		return err
	}
	db, err := store.Open(context.Background(), path, clockwork.NewRealClock())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return db.Write(func(tx *store.Tx) error {
		for n := 1; n <= count; n++ {
			text := fmt.Sprintf("Step %d.", n) + strings.Repeat("\n\nAnd **more** of `it`.", n%3)
			if err := tx.Say(sessionID, session.MessageText, text); err != nil {
				return err
			}
		}
		return tx.SaveMessage(&session.Message{SessionID: sessionID, Kind: session.MessageCall, Extra: session.Extra{
			Call:   &agent.Call{ID: "large", Tool: "Bash", Kind: agent.CallRun, Target: "cat large.log"},
			Result: &session.Result{Output: strings.Repeat("one line of the log\n", 500_000) + "the last line"},
		}})
	})
}

package store_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

func TestAMacrosStepUsesAProfileToo(t *testing.T) {
	s, _ := open(t)
	require.NoError(t, s.Write(func(tx *store.Tx) (err error) {
		for _, d := range []trigger.Draft{
			{Name: "itself", Choices: session.Choices{Profile: "work"}},
			{Name: "step", Steps: []macro.Step{{}, {Choices: session.Choices{Profile: "work"}}}},
			{Name: "neither", Steps: []macro.Step{{Choices: session.Choices{Profile: "own"}}}},
		} {
			err = errors.Join(err, tx.SaveTrigger(trigger.Trigger{ID: d.Name, Draft: d}))
		}
		return err
	}))
	users, err := s.ProfileUsers("work")
	require.NoError(t, err)
	require.ElementsMatch(t, []string{"itself", "step"}, users)
}

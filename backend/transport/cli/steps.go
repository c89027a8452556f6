package cli

import (
	"github.com/spf13/cobra"

	"switchboard/backend/trigger"
)

// macroFlags is UNBUILT: --steps FILE and the flags for Only if.
type macroFlags struct{}

func (*macroFlags) add(*cobra.Command) {}

func (*macroFlags) apply(*call, *trigger.Draft) error { return nil }

// macroFields is UNBUILT: the rows that `trigger show` has for Only if and steps.
func macroFields(trigger.Draft) []field { return nil }

// Package hold is the record of a reason why starts wait. A hold fails nothing: when it ends, the queue
// goes on in order.
package hold

import "switchboard/backend/stamp"

// Kind is what holds starts back.
type Kind string

// The kinds of hold.
const (
	Usage   Kind = "usage"   // a profile has reached its usage limit
	SignIn  Kind = "sign-in" // a profile's login has expired
	Offline Kind = "offline" // a host cannot be reached
	Disk    Kind = "disk"    // the disk is nearly full
	Cap     Kind = "cap"     // the app's limit on automatic starts is reached
	Budget  Kind = "budget"  // a cap on a day's spend is reached
	Config  Kind = "config"  // config.yaml has been broken since the engine started
)

// Values lists every kind.
func (Kind) Values() []Kind { return []Kind{Usage, SignIn, Offline, Disk, Cap, Budget, Config} }

// Hold is one reason why starts wait. It is stored so that the user is told once, also across a restart.
type Hold struct {
	Kind Kind `json:"kind" gorm:"primaryKey"`
	// Scope is the profile's name for Usage and SignIn (empty for the default one), the host for Offline, and
	// the trigger's id for Budget (empty for the app's).
	Scope string `json:"scope" gorm:"primaryKey"`
	// Summary is a few words for a queued session's row, and Message the cause and the way out.
	Summary string `json:"summary"`
	Message string `json:"message"`
	// Until is when the held work is tried again, or zero if that takes the user or a change of circumstances.
	Until stamp.Time `json:"until,omitzero"`
}

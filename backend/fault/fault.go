// Package fault is the error that reaches a person: what failed, what to do about it, and a kind that
// lets callers decide between retrying, holding and giving up without reading the words.
package fault

import (
	"errors"
	"fmt"
	"slices"
)

// Kind says what sort of thing went wrong.
type Kind string

// The kinds of fault.
const (
	Invalid     Kind = "invalid"      // the input is wrong
	NotFound    Kind = "not-found"    // the thing named does not exist
	Conflict    Kind = "conflict"     // the input is fine, but not in the present state
	Confirm     Kind = "confirm"      // the same call with force goes through
	Forbidden   Kind = "forbidden"    // the principal may not do this
	NeedsUser   Kind = "needs-user"   // a program is missing, signed out or has no access; retrying does not help
	Offline     Kind = "offline"      // the other side could not be reached
	Unavailable Kind = "unavailable"  // the other side answered, but with a passing failure
	RateLimited Kind = "rate-limited" // the other side asked us to slow down
	NoEngine    Kind = "no-engine"    // the call needs a running engine
	Damaged     Kind = "damaged"      // the database cannot be read, and a backup can be restored
	Internal    Kind = "internal"     // anything that carries no kind
)

// Values lists every kind.
func (Kind) Values() []Kind {
	return []Kind{Invalid, NotFound, Conflict, Confirm, Forbidden, NeedsUser, Offline, Unavailable, RateLimited, NoEngine, Damaged, Internal}
}

// Error is a failure with a message written for the user.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Field is the JSON path of the input at fault, such as "ci.branch", so that a form can point at it.
	Field string `json:"field,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// New makes a fault. The message is whole sentences: the cause, then the way out.
func New(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Field makes an Invalid fault about one field of the input.
func Field(field, format string, args ...any) error {
	return &Error{Kind: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// From returns the fault in err's chain, or err's text as an Internal fault.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Kind: Internal, Message: err.Error()}
}

// Is reports whether err is a fault of one of the kinds.
func Is(err error, kinds ...Kind) bool {
	return err != nil && slices.Contains(kinds, From(err).Kind)
}

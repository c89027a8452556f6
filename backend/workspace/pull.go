package workspace

import (
	"fmt"
	"strings"
)

// PullState is how a pull request ended. It is empty while the pull request is open, or nobody watches it.
type PullState string

// The ends of a pull request.
const (
	Merged PullState = "merged"
	Closed PullState = "closed"
)

// Values lists both ends.
func (PullState) Values() []PullState { return []PullState{Merged, Closed} }

// Outcome is such as "PR #215" or "PR #215 merged".
func (s PullState) Outcome(number int) string {
	return strings.TrimSpace(fmt.Sprintf("PR #%d %s", number, s))
}

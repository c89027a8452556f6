package ci

import "time"

// SetGrace keeps a test's triage from depending on how busy the machine is.
func (s *Source) SetGrace(grace time.Duration) { s.grace = grace }

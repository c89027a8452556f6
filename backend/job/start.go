package job

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
)

// The limits of triggers that make jobs.
const (
	// MostPerHour is for one trigger, and MostPerDay and MostTriggers for one project.
	MostPerHour  = 10
	MostPerDay   = 50
	MostTriggers = 20

	maxName        = 60
	maxInstruction = 2000
	maxLabel       = 60
)

// Start is what a trigger that makes jobs says of them.
type Start struct {
	// SessionLabel, if it is set, keeps the jobs for a session with that label.
	SessionLabel string `json:"sessionLabel"`
}

// Clean returns the start as it is stored, or a fault that names the field. It takes the trigger's name and instruction.
func (s Start) Clean(name, instruction string) (*Start, error) {
	if n := utf8.RuneCountInString(name); n > maxName {
		return nil, fault.Field("name", "The name has %d characters, and that of a trigger that makes jobs can have %d. Shorten it.", n, maxName)
	}
	if n := utf8.RuneCountInString(instruction); n > maxInstruction {
		return nil, fault.Field("prompt", "The instruction has %d characters, and a job's can have %d. Put the long part in a file and name it.", n, maxInstruction)
	}
	s.SessionLabel = strings.TrimSpace(s.SessionLabel)
	if utf8.RuneCountInString(s.SessionLabel) > maxLabel || !regexp.MustCompile(`^[\pL\pM\pN ._:/-]*$`).MatchString(s.SessionLabel) {
		return nil, fault.Field("job.sessionLabel", "A session label has up to %d letters, digits, spaces and . _ : / -. Use one such as review.", maxLabel)
	}
	return &s, nil
}

// Capped says which cap forbids another job, or nothing. It takes the trigger's jobs of the last hour and its
// project's of the last day.
func Capped(hour, day int) string {
	switch {
	case hour >= MostPerHour:
		return fmt.Sprintf("this trigger has reached its limit of %d jobs an hour", MostPerHour)
	case day >= MostPerDay:
		return fmt.Sprintf("this project has reached its limit of %d jobs a day", MostPerDay)
	}
	return ""
}

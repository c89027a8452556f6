package job

// Start is what a trigger that makes jobs says of them.
type Start struct {
	// SessionLabel, if it is set, keeps the jobs for a session with that label.
	SessionLabel string `json:"sessionLabel"`
}

// Clean is UNBUILT. It takes the trigger's name and instruction.
func (s Start) Clean(_, _ string) (*Start, error) { return &s, nil }

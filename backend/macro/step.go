package macro

// Step is UNBUILT.
type Step struct {
	Kind string `json:"kind"`
}

// Clean is UNBUILT. fields are those of the trigger's events.
func Clean(steps []Step, _ []string) ([]Step, error) { return steps, nil }

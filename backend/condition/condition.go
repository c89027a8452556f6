package condition

// Condition is UNBUILT.
type Condition struct {
	Expression string `json:"expression"`
}

// Clean is UNBUILT. fields are those of the trigger's events.
func Clean(all []Condition, _ []string) ([]Condition, error) { return all, nil }

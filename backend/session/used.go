package session

// Used is what a session has used since it began, or since it last reached a cap. USD is the agent's own estimate.
type Used struct {
	USD     float64 `json:"usd"`
	Seconds int     `json:"seconds"`
}

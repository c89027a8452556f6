package proc

// Identity names one process for good: a pid alone is reused after a restart.
type Identity struct {
	PID int `json:"pid"`
	// Born is when the process started, in milliseconds since the epoch.
	Born int64 `json:"born"`
}

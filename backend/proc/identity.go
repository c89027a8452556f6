package proc

// Identity names one process for good: a pid alone is reused after a restart.
type Identity struct {
	PID int `json:"pid"`
	// Born is when the process started, in milliseconds since the epoch.
	Born int64 `json:"born"`
}

// clockSlack allows for Linux, which derives a start time from a boot time in whole seconds that moves
// when the clock is corrected.
const clockSlack = 1000

func (id Identity) same(other Identity) bool {
	return id.PID == other.PID && max(id.Born-other.Born, other.Born-id.Born) <= clockSlack
}

// Alive reports whether this very process is still running.
func (id Identity) Alive() bool {
	now, ok := inspect(id.PID)
	return ok && !now.dead && id.same(now.Identity)
}

// Identify names the process that has a pid now. If there is none, the result is never alive.
func Identify(pid int) Identity {
	now, _ := inspect(pid)
	return now.Identity
}

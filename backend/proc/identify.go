package proc

// Identify names the process that has a pid now. If there is none, the result is never alive.
func Identify(pid int) Identity {
	now, _ := inspect(pid)
	return now.Identity
}

package proc

import "runtime/debug"

// Trim gives the system back the memory that this process needed for work that is over.
func Trim() {
	debug.FreeOSMemory()
	unmapCode()
}

package proc

import (
	"os"
	"runtime/debug"
)

// CollectEarly is for a process that hosts the engine. Its heap is a few megabytes, so collecting it sooner costs little.
func CollectEarly() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// Trim gives the system back the memory that this process needed for work that is over.
func Trim() {
	debug.FreeOSMemory()
	unmapCode()
}

package proc

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// unmapCode lets go of the program's own read-only pages. Starting up touches a little of every package, and
// Linux maps 64 KB around each touch, so most of them were never used. They stay in the page cache for as long
// as the system has no better use for it, and those that are needed come back by themselves.
func unmapCode() {
	program, _ := os.Readlink("/proc/self/exe")
	mappings, _ := os.ReadFile("/proc/self/smaps")
	var from, to uintptr
	for line := range strings.Lines(string(mappings)) {
		var access string
		var first, last uintptr
		if n, _ := fmt.Sscanf(line, "%x-%x %s", &first, &last, &access); n == 3 {
			if from, to = 0, 0; strings.HasSuffix(line, " "+program+"\n") && !strings.Contains(access, "w") {
				from, to = first, last
			}
		}
		// A page that the loader or a debugger has written to would lose what was written.
		if size, is := strings.CutPrefix(line, "Anonymous:"); is && to != 0 && strings.TrimSpace(size) == "0 kB" {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_DONTNEED)
		}
	}
}

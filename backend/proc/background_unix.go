//go:build unix

package proc

import (
	"fmt"
	"os"
	"syscall"
)

// niceness gives a tenth of a share. With the least there is, an install on a busy computer would run out of time.
const niceness = 10

// lower does what it can: a command at the usual priority is still right.
func lower(pid int) {
	_ = syscall.Setpriority(syscall.PRIO_PGRP, pid, niceness)
	// A Linux desktop shares the processor among sessions first, and each command is a session of its own.
	if group, err := os.OpenFile(fmt.Sprintf("/proc/%d/autogroup", pid), os.O_WRONLY, 0); err == nil {
		_, _ = fmt.Fprint(group, niceness)
		_ = group.Close()
	}
}

//go:build unix

package proc

import (
	"fmt"
	"os"
	"syscall"
)

// lower does what it can: a command at the usual priority is still right.
func lower(pid int) {
	_ = syscall.Setpriority(syscall.PRIO_PGRP, pid, 19)
	// A Linux desktop shares the processor among sessions first, and each command is a session of its own.
	if group, err := os.OpenFile(fmt.Sprintf("/proc/%d/autogroup", pid), os.O_WRONLY, 0); err == nil {
		_, _ = group.WriteString("19")
		_ = group.Close()
	}
}

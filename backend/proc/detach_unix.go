//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// detach keeps Ctrl-C in the engine's terminal from reaching the program.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

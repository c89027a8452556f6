package proc

import (
	"os"
	"os/exec"
	"runtime"
)

// closedFiles is the ExtraFiles of every child: each nil closes a descriptor in it. On Linux, Wails hands
// each part of a page to WebKit through a pipe that children inherit, and WebKit waits for as long as one
// of them holds it. The count stays under the usual limit of 1024 open files.
func closedFiles() []*os.File {
	if runtime.GOOS != "linux" {
		return nil
	}
	return make([]*os.File, 1000)
}

// Detached prepares a program of the user's own, such as their editor, which alone may outlive the engine.
func Detached(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.ExtraFiles = closedFiles()
	detach(cmd)
	return cmd
}

package proc

import "golang.org/x/sys/windows"

// lower does what it can: a command at the usual priority is still right. Children inherit the class.
func lower(pid int) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_INFORMATION, false, uint32(pid))
	if err == nil {
		_ = windows.SetPriorityClass(process, windows.BELOW_NORMAL_PRIORITY_CLASS)
		_ = windows.CloseHandle(process)
	}
}

package proc

import (
	"encoding/binary"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// zombie is SZOMB in sys/proc.h.
const zombie = 5

// The table is read here and not through gopsutil, which runs ps to learn a process's state.
func list() ([]entry, error) {
	rows, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	table := make([]entry, len(rows))
	for i := range rows {
		table[i] = fromKernel(&rows[i])
	}
	return table, err
}

func inspect(pid int) (entry, bool) {
	row, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return fromKernel(row), true
}

func fromKernel(row *unix.KinfoProc) entry {
	return entry{
		Identity: Identity{PID: int(row.Proc.P_pid), Born: row.Proc.P_starttime.Nano() / 1e6},
		parent:   int(row.Eproc.Ppid),
		group:    int(row.Eproc.Pgid),
		dead:     row.Proc.P_stat == zombie,
	}
}

func environ(pid int) []string {
	// The kernel gives a count of arguments, the program's path, padding, the arguments and then the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[min(int(binary.NativeEndian.Uint32(data)), len(words)):]
}

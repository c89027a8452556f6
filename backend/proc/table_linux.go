package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/shirou/gopsutil/v4/host"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// tickMillis is fixed by the kernel's interface, whatever its real timer frequency.
const tickMillis = 10

// The table is read here and not through gopsutil, which works out the boot time again for each
// process and has no process groups.
var bootMillis = sync.OnceValue(func() int64 {
	seconds, _ := host.BootTime()
	return int64(seconds) * 1000
})

func list() ([]entry, error) {
	files, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var table []entry
	for _, file := range files {
		pid, err := strconv.Atoi(file.Name())
		if err != nil {
			continue
		}
		if e, ok := inspect(pid); ok {
			table = append(table, e)
		}
	}
	return table, nil
}

func inspect(pid int) (entry, bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The program's name comes before these fields and may hold spaces and brackets.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 20 {
		return entry{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	group, _ := strconv.Atoi(fields[2])
	ticks, _ := strconv.ParseInt(fields[19], 10, 64)
	return entry{
		Identity: Identity{PID: pid, Born: bootMillis() + ticks*tickMillis},
		parent:   parent,
		group:    group,
		// A main thread shows as a zombie while the other threads still run.
		dead: fields[0] == "X" || fields[0] == "Z" && fields[17] == "1",
	}, true
}

// environ is empty for another user's process.
func environ(pid int) []string {
	path := "/proc/" + strconv.Itoa(pid) + "/environ"
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil || int(stat.Uid) != os.Getuid() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return strings.Split(string(data), "\x00")
}

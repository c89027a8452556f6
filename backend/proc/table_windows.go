package proc

import "github.com/shirou/gopsutil/v4/process"

// list leaves out parents: Windows keeps a dead parent's pid and gives it to another process.
func list() ([]entry, error) {
	pids, err := process.Pids()
	var table []entry
	for _, pid := range pids {
		if e, ok := inspect(int(pid)); ok {
			table = append(table, e)
		}
	}
	return table, err
}

func inspect(pid int) (entry, bool) {
	p, err := process.NewProcess(int32(pid))
	if err != nil || pid == 0 {
		return entry{}, false
	}
	born, err := p.CreateTime()
	return entry{Identity: Identity{PID: pid, Born: born}}, err == nil
}

func environ(pid int) []string {
	env, _ := (&process.Process{Pid: int32(pid)}).Environ()
	return env
}

package proc

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell is Command for a line that the user wrote.
func Shell(ctx context.Context, line string) *Cmd {
	shell := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	c := Command(ctx, shell)
	// cmd.exe does not undo the quoting that os/exec applies to arguments.
	c.SysProcAttr.CmdLine = syscall.EscapeArg(shell) + ` /d /s /c "` + line + `"`
	return c
}

// A process starts suspended so that it has no child before it is in its job.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED}
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// tree is a job object. The system ends its processes when the engine's handle closes.
type tree struct {
	leader Identity
	job    windows.Handle
}

func supervise(pid int, _ string) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	leader, _ := inspect(pid)
	leader.PID = pid
	t := &tree{leader: leader.Identity, job: job}
	if err := t.enter(); err != nil {
		_ = windows.CloseHandle(job)
		return nil, fmt.Errorf("put process %d in a job object: %w", pid, err)
	}
	return t, nil
}

func (t *tree) enter() error {
	if err := t.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return err
	}
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(t.leader.PID))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(t.job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (t *tree) limit(flags uint32) error {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return err
}

// end has no polite step: a process without a console or a window cannot be asked.
func (t *tree) end() {
	_ = windows.TerminateJobObject(t.job, 1)
	for giveUp := time.Now().Add(killLimit); t.running() && time.Now().Before(giveUp); {
		time.Sleep(pollEvery)
	}
}

func (t *tree) running() bool {
	// JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
	var info struct {
		_            [4]int64
		_, _, active uint32
		_            uint32
	}
	err := windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.active > 0
}

func (t *tree) release() {
	_ = t.limit(0)
	_ = windows.CloseHandle(t.job)
}

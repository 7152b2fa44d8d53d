package mcp

import (
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// attributes keep Ctrl-C from the child, so that work under way can finish.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// tie returns what kills a child and all that it started. They are in a job
// that ends with its handle, and so however we die.
func tie(p *os.Process) (kill func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() { _ = p.Kill() }
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	// If either step fails, the child alone is killed.
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	_ = p.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return sync.OnceFunc(func() {
		_ = windows.CloseHandle(job)
		_ = p.Kill()
	})
}

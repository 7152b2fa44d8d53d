//go:build unix && !linux

package mcp

import "syscall"

// attributes give the child a process group. If we are killed there is only the
// protocol to rely on: a server ends when its input does.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

//go:build unix

package mcp

import (
	"os"
	"syscall"
)

// tie returns what kills a child and all that it started.
func tie(p *os.Process) (kill func()) {
	return func() { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
}

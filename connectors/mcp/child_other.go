//go:build !linux

package mcp

import (
	"os"
	"os/exec"
)

// tie has only the protocol to rely on here: a server ends when its input does.
func tie(*exec.Cmd) {}

func kill(p *os.Process) { _ = p.Kill() }

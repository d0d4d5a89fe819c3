//go:build unix

package command

import (
	"os"
	"syscall"
)

// ownGroup also leaves the terminal, so a program that would ask for a password fails at once.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// These fail only where no process is left.
func interrupt(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }
func kill(p *os.Process)      { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }

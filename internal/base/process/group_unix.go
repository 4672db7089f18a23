//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

func leadGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

func killGroup(leader *os.Process) { syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func hasSurvivors(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }

func outcomeOf(state *os.ProcessState) Outcome {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return Outcome{Status: 128 + int(status.Signal()), End: Crashed}
	}
	return Outcome{Status: state.ExitCode()}
}

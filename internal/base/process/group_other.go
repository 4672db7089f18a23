//go:build !unix

package process

import (
	"os"
	"os/exec"
)

// Without process groups, only the program itself can be ended.

func leadGroup(*exec.Cmd) {}

func killGroup(leader *os.Process) { leader.Kill() }

func hasSurvivors(*os.Process) bool { return false }

func outcomeOf(state *os.ProcessState) Outcome {
	const exception = 0x80000000 // Windows sets this bit in the status of a crash
	switch status := uint32(state.ExitCode()); {
	case status&exception != 0:
		return Outcome{Status: 255, End: Crashed}
	default:
		return Outcome{Status: int(min(status, 255))}
	}
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/mirrun/mirrun/internal/cli/report"
	"github.com/mirrun/mirrun/internal/driver"
	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/machine/machinedesc"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/passes"
)

// The exit statuses.
const (
	statusOK     = 0
	statusFailed = 1 // bad input, or an unmet expectation
	statusUsage  = 2
	statusBug    = 3

	// These are for a program that is run, whose own status may be any other.
	statusStopped = 125
	statusAborted = 134 // as a shell reports SIGABRT
)

// An exitStatus is the outcome of a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// failf returns an error that has no place in a source file.
func failf(format string, args ...any) *mir.Diagnostic {
	return &mir.Diagnostic{Message: fmt.Sprintf(format, args...)}
}

func usagef(format string, args ...any) *driver.UsageError { return driver.Usagef(format, args...) }

// reportError shows the outcome of a command and returns its exit status.
func (inv *Invocation) reportError(err error) int {
	if err == nil {
		return statusOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if bug, ok := errors.AsType[*passes.InternalError](err); ok {
		return inv.reportBug(bug.Error(), bug.Detail)
	}
	if fault, ok := errors.AsType[*machinedesc.Error](err); ok {
		err = inDescription(fault)
	}
	if findings, ok := errors.AsType[mir.Diagnostics](err); ok {
		inv.report(findings...)
		return statusFailed
	}
	if misuse, ok := errors.AsType[*driver.UsageError](err); ok {
		inv.report(&mir.Diagnostic{Message: misuse.Message, Fix: misuse.Fix})
		return statusUsage
	}
	if failure, ok := errors.AsType[*llc.Error](err); ok && inv.json {
		err = failf("%v", err).WithFix("%s", strings.TrimSpace(failure.Messages))
	} else if ok {
		io.WriteString(inv.Stderr, failure.Messages)
	}
	finding, ok := errors.AsType[*mir.Diagnostic](err)
	if !ok {
		finding = failf("%v", err)
	}
	inv.report(finding)
	return statusFailed
}

func (inv *Invocation) reportPanic(value any) int {
	// A panic raised again from a worker has the worker's stack after its first line.
	message, workerStack, _ := strings.Cut(fmt.Sprint(value), "\n")
	return inv.reportBug(message, workerStack+"\n"+string(debug.Stack()))
}

func (inv *Invocation) reportBug(message, stack string) int {
	inv.report(&mir.Diagnostic{Message: "internal error: " + message, Fix: "this is a bug, not a fault in the input; please report it with the input"})
	if !inv.json {
		fmt.Fprintf(inv.Stderr, "\n%s\n", strings.TrimSpace(stack))
	}
	return statusBug
}

func (inv *Invocation) setDiagnosticForm(form string) error {
	if form != "text" && form != "json" {
		return errors.New("want text or json")
	}
	inv.json = form == "json"
	return nil
}

func (inv *Invocation) report(findings ...*mir.Diagnostic) {
	for i := 0; i < len(findings) && inv.observe != nil; i++ {
		inv.observe(findings[i])
	}
	if inv.json {
		report.JSON(inv.Stderr, findings...)
	} else if len(findings) > 0 {
		report.Printer{Out: inv.Stderr, Program: "mirrun", Color: report.UseColor(inv.Stderr, inv.Getenv)}.Print(findings...)
	}
}

func inDescription(fault *machinedesc.Error) mir.Diagnostics {
	source, offset := &mir.Source{Name: fault.File, Text: fault.Text}, 0
	for n := 1; n < fault.Line; n++ {
		offset += len(source.Line(n)) + 1
	}
	line := []rune(source.Line(fault.Line))
	offset += len(string(line[:min(fault.Column-1, len(line))]))
	return mir.Diagnostics{{Source: source, Pos: mir.Pos(offset + 1), Message: fault.Message, Fix: fault.Fix}}
}

package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mirrun/mirrun/internal/driver/dump"
	"github.com/mirrun/mirrun/mir"
)

const dumpLLVMName = "dump-llvm"

func dumpLLVMCommand() command {
	return command{
		name:     dumpLLVMName,
		synopsis: "[flags] [MACHINE or TRIPLE]...",
		summary:  "Learn the opcodes and registers of your own LLVM, for use with its llc",
		examples: []string{"mirrun dump-llvm -llvm-config=build/bin/llvm-config", "mirrun dump-llvm -llc=llc-19 riscv64"},
		usesLLC:  true,
		declare: func(flags *flag.FlagSet) action {
			config := flags.String("llvm-config", "", "the `PATH` of that LLVM's llvm-config (default the one beside -llc, or else in PATH)")
			return func(inv *Invocation, machines []string) error { return dumpLLVM(inv, *config, machines) }
		},
	}
}

func dumpLLVM(inv *Invocation, config string, machines []string) error {
	if config == "" {
		config = "llvm-config"
		if llc, err := filepath.EvalSymlinks(inv.llc); inv.llc != "" && err == nil {
			config = filepath.Join(filepath.Dir(llc), config)
		}
	}
	path, err := inv.findProgram(config)
	if err != nil {
		return usagef("there is no program %s", config).WithFix("give -llvm-config=PATH; in a build folder, 'ninja llvm-config' makes it")
	}
	ctx, stop := inv.interruptible()
	defer stop()
	var lock sync.Mutex
	result, err := dump.Run(ctx, dump.Request{Config: path, Machines: machines, Progress: func(step string) {
		lock.Lock()
		defer lock.Unlock()
		fmt.Fprintln(inv.Stdout, step)
	}})
	if unknown, ok := errors.AsType[*dump.NoMachineError](err); ok {
		return usagef("%v", err).WithFix("it has "+strings.Join(unknown.Machines, ", ")).Suggest("", unknown.Name, unknown.Machines)
	} else if err != nil {
		return inv.reportDumpFailures(err)
	}
	if result.Dumped != nil {
		fmt.Fprintf(inv.Stdout, "-llc=%s now uses LLVM %s's tables for %s\nthey are in %s\n",
			result.LLC, result.Release, strings.Join(result.Dumped, ", "), result.Folder)
	}
	return inv.reportDumpFailures(result.Failures...)
}

// noteOutdatedDumps says why llc's tables are not used. A RUN line keeps quiet, for its
// output is checked, and the runner has said so already.
func (inv *Invocation) noteOutdatedDumps() {
	if inv.llc == "" || inv.ctx != nil {
		return
	}
	if _, renew := dump.Find(inv.llc); renew != "" {
		inv.report(&mir.Diagnostic{
			Severity: mir.Remark, Message: inv.llc + " has changed since its tables were dumped, so names are not checked",
			Fix: "run 'mirrun " + dumpLLVMName + " " + renew + "'",
		})
	}
}

func (inv *Invocation) reportDumpFailures(failures ...error) (status error) {
	for _, err := range failures {
		if tool, ok := errors.AsType[*dump.ToolError](err); ok && !inv.json {
			io.WriteString(inv.Stderr, tool.Messages)
		}
		status = exitStatus(inv.reportError(err))
	}
	return status
}

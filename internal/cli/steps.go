package cli

import (
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/driver/llc"
	"github.com/mirrun/mirrun/internal/exec/runcheck"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/mirprint"
	"github.com/mirrun/mirrun/passes"
)

// llvmPrefix asks for LLVM's pass where we have one of the same name.
const llvmPrefix = "llc:"

// A step is a stretch of a list of passes: either ours, or LLVM's.
type step struct {
	ours   []passes.Pass
	theirs []string
}

// plan cuts a list of passes into steps. The first is ours, though it may be empty,
// so that the input is verified before llc sees it.
func (inv *Invocation) plan(wanted []string) ([]step, error) {
	available := inv.availablePasses()
	names := passNames(available)
	steps := []step{{}}
	for _, name := range wanted {
		last := &steps[len(steps)-1]
		switch i := slices.Index(names, name); {
		case i >= 0 && last.theirs == nil:
			last.ours = append(last.ours, available[i])
		case i >= 0:
			steps = append(steps, step{ours: available[i : i+1 : i+1]})
		case inv.llc == "" || name == "":
			return nil, usagef("unknown pass '%s'", name).
				withFix("run 'mirrun passes' for the list, or give -llc=PATH to use LLVM's passes too").suggest("", name, names)
		case last.theirs != nil:
			last.theirs = append(last.theirs, strings.TrimPrefix(name, llvmPrefix))
		default:
			steps = append(steps, step{theirs: []string{strings.TrimPrefix(name, llvmPrefix)}})
		}
	}
	return steps, nil
}

// setLLC takes the value of -llc: a path, or a name to look for in PATH.
func (inv *Invocation) setLLC(name string) error {
	if filepath.Base(name) != name {
		name = inv.resolve(name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return errors.New("there is no such program")
	}
	inv.llc, err = filepath.Abs(path)
	return err
}

// transform takes m through the steps, and returns the module that results.
func (inv *Invocation) transform(m *mir.Module, steps []step, pipeline passes.Pipeline, target targetFlags) (*mir.Module, error) {
	lines, err := runcheck.Find(m.Source, m.Target)
	if err != nil {
		return nil, err
	}
	for i, s := range steps {
		if pipeline.Passes = s.ours; s.theirs == nil {
			err = inv.runChecked(m, pipeline, lines, i == 0)
		} else if m, err = inv.runLLC(m, s.theirs, pipeline, target); err == nil {
			err = inv.runPipeline(m, passes.Pipeline{Settings: passes.Settings{NoWarnings: true, NoVerify: pipeline.NoVerify}})
			if err == nil {
				err = lines.Check(m, strings.Join(s.theirs, ","))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (inv *Invocation) runPipeline(m *mir.Module, pipeline passes.Pipeline) error {
	findings, err := pipeline.Run(m)
	// An error that consists of the findings is shown when the command ends.
	if _, shownLater := errors.AsType[mir.Diagnostics](err); !shownLater {
		inv.report(findings...)
	}
	return err
}

func (inv *Invocation) runLLC(m *mir.Module, names []string, pipeline passes.Pipeline, target targetFlags) (*mir.Module, error) {
	result, err := llc.Tool{Path: inv.llc, Target: target.spec(inv), OptLevel: pipeline.OptLevel}.RunPasses(inv.context(), m, names)
	if err != nil {
		return nil, inv.withLLCMessages(err)
	}
	for _, f := range m.Functions {
		if after := result.Function(f.Name); after != nil && pipeline.OnChange != nil {
			pipeline.OnChange(passes.Change{
				Pass: strings.Join(names, ","), Function: f.Name,
				Before: mirprint.Function(f, pipeline.ChangeStyle), After: mirprint.Function(after, pipeline.ChangeStyle),
			})
		}
	}
	return result, nil
}

// withLLCMessages shows what llc said, if err is its failure.
func (inv *Invocation) withLLCMessages(err error) error {
	if failure, ok := errors.AsType[*llc.Error](err); ok && !inv.json {
		io.WriteString(inv.Stderr, failure.Messages)
	}
	return err
}

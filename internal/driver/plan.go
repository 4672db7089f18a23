package driver

import (
	"slices"
	"strings"

	"github.com/mirrun/mirrun/passes"
)

const (
	promoterPass   = "fp-promote"
	translatorPass = "irtranslator"

	// llvmPrefix asks for LLVM's pass where we have one of the same name.
	llvmPrefix = "llc:"
)

func isIRPass(name string) bool { return name == promoterPass || name == translatorPass }

// leavesIR reports whether a pass makes or needs machine code.
func leavesIR(name string) bool { return name != promoterPass && name != "none" }

// Offered returns the passes that a job may name, with extra among them.
func Offered(extra []passes.Pass) []passes.Pass {
	// These work on whole modules, so Begin runs them.
	return slices.Insert(onMachineCode(extra), 1,
		passes.Pass{Name: promoterPass, Description: "Make LLVM IR compute in x86_fp80"},
		passes.Pass{Name: translatorPass, Description: "Turn LLVM IR into generic code"})
}

func onMachineCode(extra []passes.Pass) []passes.Pass {
	replaced := func(pass passes.Pass) bool { return slices.Contains(namesOf(extra), pass.Name) }
	return append(slices.DeleteFunc(passes.Builtin(), replaced), extra...)
}

func namesOf(list []passes.Pass) []string {
	names := make([]string, len(list))
	for i, pass := range list {
		names[i] = pass.Name
	}
	return names
}

// AddPasses adds those of a list such as "a,b<x=1,2;y>".
func (j *Job) AddPasses(list string) error {
	depth := 0
	for part := range strings.SplitSeq(list, ",") {
		if depth > 0 {
			j.Passes[len(j.Passes)-1] += "," + part
		} else {
			j.Passes = append(j.Passes, strings.TrimSpace(part))
		}
		depth += strings.Count(part, "<") - strings.Count(part, ">")
	}
	return nil
}

// A step is a stretch of a list of passes: either ours, or LLVM's.
type step struct {
	ours   []passes.Pass
	theirs []string
}

// plan cuts a list of passes into steps. The first is ours, though it may be empty,
// so that the input is verified before llc sees it.
func (j *Job) plan(wanted []string) ([]step, error) {
	available := onMachineCode(j.Extra)
	names := namesOf(available)
	steps := []step{{}}
	for _, spelled := range wanted {
		name, options, hasOptions := strings.Cut(spelled, "<")
		options, closed := strings.CutSuffix(options, ">")
		last := &steps[len(steps)-1]
		switch i := slices.Index(names, name); {
		case hasOptions && !closed:
			return nil, Usagef("the options of pass '%s' do not end in '>'", name)
		case i >= 0:
			pass, err := available[i].With(options)
			if err != nil {
				return nil, Usagef("%v", err)
			} else if last.theirs == nil {
				last.ours = append(last.ours, pass)
			} else {
				steps = append(steps, step{ours: []passes.Pass{pass}})
			}
		case j.LLC == "" || name == "":
			return nil, Usagef("unknown pass '%s'", spelled).
				WithFix("run 'mirrun passes' for the list, or give -llc=PATH to use LLVM's passes too").Suggest("", name, names)
		case last.theirs != nil:
			last.theirs = append(last.theirs, strings.TrimPrefix(spelled, llvmPrefix))
		default:
			steps = append(steps, step{theirs: []string{strings.TrimPrefix(spelled, llvmPrefix)}})
		}
	}
	return steps, nil
}

// splitAtTranslator returns the passes before irtranslator and those after it.
func splitAtTranslator(names []string) (onIR, onMachine []string, err error) {
	i := slices.IndexFunc(names, leavesIR)
	if i < 0 {
		return names, nil, nil
	} else if names[i] != translatorPass {
		return nil, nil, Usagef("pass '%s' works on machine IR, but the input is still LLVM IR", names[i]).
			WithFix("run " + translatorPass + " before it, or make a .mir file with -stop-after")
	} else if late := slices.IndexFunc(names[i+1:], isIRPass); late >= 0 {
		return nil, nil, Usagef("pass '%s' works on LLVM IR, but comes after %s", names[i+1+late], translatorPass)
	}
	return names[:i], names[i+1:], nil
}

// CompileFully adds the whole pipeline to passes that would leave the input called name as IR,
// and lets llc's run to its last machine code.
func (j *Job) CompileFully(name string) {
	j.toTheEnd = true
	if j.Passes != nil && j.ReadsIR(name) && !slices.ContainsFunc(j.Passes, leavesIR) {
		j.Passes = append(j.Passes, j.pipelinePasses()...)
	}
}

// GivePassesToLLC has llc run each of j's passes, even where we have one of that name.
func (j *Job) GivePassesToLLC() {
	for i, name := range j.Passes {
		if name != "none" {
			j.Passes[i] = llvmPrefix + name
		}
	}
}

// ChangesCode reports whether j has a pass to run on machine code, given the input called name.
func (j *Job) ChangesCode(name string) bool {
	return j.Span.Given() || j.Passes == nil && j.ReadsIR(name) || slices.ContainsFunc(j.Passes, leavesIR)
}

// NeedsPipeline reports whether, on the input called name, j is something that only a
// described machine can do without llc.
func (j *Job) NeedsPipeline(name string) bool {
	return j.Span.Given() || j.ReadsIR(name) || slices.ContainsFunc(j.Passes, isIRPass)
}

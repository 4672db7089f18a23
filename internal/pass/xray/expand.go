package xray

import (
	"slices"
	"strconv"

	"github.com/mirrun/mirrun/internal/machine/backend"
	"github.com/mirrun/mirrun/internal/machine/described"
	"github.com/mirrun/mirrun/internal/machine/machines"
	"github.com/mirrun/mirrun/internal/machine/patchable"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// maxEntryNops is the most that clang's -fpatchable-function-entry accepts.
const maxEntryNops = 65535

// An expander replaces the pseudos of one function.
type expander struct {
	f     *mir.Function
	hooks backend.Hooks
	table table
	warn  func(*mir.Diagnostic)

	// The first pseudos that were dropped for lack of a hook.
	lostSled, lostPadding *mir.Instr
}

// Expand is xray-expand. It replaces each PATCHABLE_* pseudo with the code that
// llc would emit for it, and lists the sleds in f.ModuleAsm. Where the target has
// no hook for that, the pseudo gives way to the instruction it wraps, if any, and
// warn is told of what LLVM would have made, as it is of a sled that garbles an event.
func Expand(f *mir.Function, warn func(*mir.Diagnostic)) error {
	pseudos, err := findPseudos(f)
	if len(pseudos) == 0 {
		return err
	}
	e := &expander{f: f, hooks: machines.Hooks(f.Target), table: table{f: f}, warn: warn}
	// Padding comes first, because it depends on what follows it in the input.
	var sleds []*mir.Instr
	for _, pseudo := range pseudos {
		switch {
		case pseudo.Is(targets.PatchableOp):
			err = e.widen(pseudo)
		case pseudo.Is(targets.PatchableFunctionEnter) && hasAttribute(f, "patchable-function-entry"):
			err = e.padEntry(pseudo)
		default:
			sleds = append(sleds, pseudo)
		}
		if err != nil {
			return err
		}
	}
	if err := e.expandSleds(sleds); err != nil {
		return err
	}
	e.reportLosses()
	return nil
}

func findPseudos(f *mir.Function) ([]*mir.Instr, error) {
	var pseudos []*mir.Instr
	for in := range f.Instrs() {
		switch in.Op.Pseudo {
		case targets.PatchableOp, targets.PatchableFunctionEnter, targets.PatchableFunctionExit, targets.PatchableRet,
			targets.PatchableTailCall, targets.PatchableEventCall, targets.PatchableTypedEventCall:
			if in.Flags&mir.Bundled != 0 || afterBundle(in) != in.Next() {
				return nil, f.Unsupportedf(in.Pos, "xray-expand does not handle %s in a bundle", in.Op.Name)
			}
			if x := in.Extra; x != nil && (x.PreLabel != "" || x.PostLabel != "") {
				return nil, f.Unsupportedf(in.Pos, "xray-expand does not handle a symbol on %s", in.Op.Name).
					WithFix("define the symbol with an ANNOTATION_LABEL of its own")
			}
			pseudos = append(pseudos, in)
		}
	}
	return pseudos, nil
}

func (e *expander) padEntry(pseudo *mir.Instr) error {
	text, _ := e.f.Attribute("patchable-function-entry")
	count, err := strconv.ParseUint(text, 10, 64)
	if err != nil || count > maxEntryNops {
		return e.f.Errorf(pseudo.Pos, `"patchable-function-entry" must be a number from 0 to %d, not %q`, maxEntryNops, text)
	}
	var nops []*mir.Instr
	if e.hooks.Padding != nil {
		nops, err = e.hooks.Padding.Nops(pseudo, int(count))
	} else if count > 0 && e.lostPadding == nil {
		e.lostPadding = pseudo
	}
	pseudo.Replace(at(pseudo, nops)...)
	return err
}

// widen expands PATCHABLE_OP size [, opcode, operands...]. Without an opcode it
// speaks of the next instruction.
func (e *expander) widen(pseudo *mir.Instr) error {
	if len(pseudo.Operands) == 0 || !pseudo.Operands[0].IsImm() || pseudo.Operands[0].Imm < 0 {
		return e.f.Errorf(pseudo.Pos, "PATCHABLE_OP must start with a size in bytes")
	}
	wrapped, fault := patchable.Unwrap(pseudo)
	if fault != nil {
		return fault
	}
	if wrapped != nil {
		pseudo.InsertAfter(wrapped)
	}
	var nops []*mir.Instr
	var err error
	if e.hooks.Padding != nil {
		next := pseudo.Next()
		for next != nil && next.Op.Has(targets.Meta) {
			next = next.Next()
		}
		nops, err = e.hooks.Padding.Widen(pseudo, next, int(pseudo.Operands[0].Imm))
	}
	pseudo.Replace(at(pseudo, nops)...)
	return err
}

func (e *expander) expandSleds(pseudos []*mir.Instr) error {
	if len(pseudos) == 0 {
		return nil
	}
	if e.hooks.Sleds == nil {
		return e.dropSleds(pseudos)
	}
	if err := e.table.check(pseudos[0]); err != nil {
		return err
	}
	firstNew := e.f.NumBlockIDs()
	// Going backward, each instruction moves to a new block only once.
	for i, pseudo := range slices.Backward(pseudos) {
		if err := e.expandSled(pseudo, e.table.label("sled", i)); err != nil {
			return err
		}
	}
	slices.Reverse(e.table.sleds)
	e.f.ModuleAsm = append(e.f.ModuleAsm, e.table.assembly(e.labelStart())...)
	numberInLayoutOrder(e.f, firstNew)
	return nil
}

// dropSleds is the expansion for a target without sleds.
func (e *expander) dropSleds(pseudos []*mir.Instr) error {
	e.lostSled = pseudos[0]
	for _, pseudo := range pseudos {
		wrapped, fault := patchable.Unwrap(pseudo)
		if fault != nil {
			return fault
		}
		if wrapped != nil {
			pseudo.InsertAfter(wrapped)
		}
		pseudo.Erase()
	}
	return nil
}

func (e *expander) reportLosses() {
	why, fix := "xray-expand cannot yet make LLVM's for %s", "to keep them, leave out xray-expand and let llc expand the pseudos"
	if described.Of(e.f.Target) != nil {
		why, fix = "the description of %s does not say what they are", "to keep the pseudos that mark their places, leave out xray-expand"
	}
	report := func(lost *mir.Instr, what string) {
		d := e.f.Errorf(lost.Pos, "'%s' gets no %s: "+why, e.f.Name, what, e.f.Target.Triple().Arch)
		d.Severity = mir.Warning
		e.warn(d.WithFix("%s", fix))
	}
	if e.lostPadding != nil {
		report(e.lostPadding, "entry nops")
	}
	if e.lostSled != nil && conventionOf(e.f.Target) != nil {
		report(e.lostSled, "XRay sleds")
	}
}

// at gives code the position and debug location of origin.
func at(origin *mir.Instr, code []*mir.Instr) []*mir.Instr {
	for _, in := range code {
		in.At(origin)
	}
	return code
}

package validate

// What code may assume of its inputs. One that breaks such a promise shows nothing, so where
// it is not clear whether a promise is broken, it counts as broken.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mirrun/mirrun/internal/exec/interp"
	"github.com/mirrun/mirrun/internal/exec/lower"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/mir"
)

// nearby is how far from a pointer an access still counts as made through it.
const nearby = 1 << 12

// maxCompared bounds the accesses that one is compared with.
const maxCompared = 64

type promises struct {
	f           *mir.Function
	lastAddress uint64 // no object has it
	parameters  []parameter
}

// A parameter is one in a register, with what its attributes say.
type parameter struct {
	reg              mir.Reg
	noAlias, nonNull bool
	align            uint64
	bounded          bool // by a range or the like
}

func promisesOf(f *mir.Function, word int) promises {
	p, declared := promises{f: f, lastAddress: micro.Ones(word)}, lower.Declared(f, f.Name)
	for i, written := range irindex.FunctionOf(f.Module.IR, f.Name).Params() {
		var param parameter
		for _, attribute := range written.Attributes {
			switch name, value, _ := strings.Cut(strings.NewReplacer("(", " ", ")", "").Replace(attribute), " "); name {
			case "noalias", "sret":
				param.noAlias = true
			case "nonnull", "dereferenceable":
				param.nonNull = true
			case "align":
				param.align, _ = strconv.ParseUint(value, 10, 64)
			case "range", "nofpclass":
				param.bounded = true
			}
		}
		if param == (parameter{}) {
			continue
		} else if declared != nil && len(declared.Arguments[i].Pieces) > 0 {
			param.reg = declared.Arguments[i].Pieces[0].Reg
		}
		p.parameters = append(p.parameters, param)
	}
	return p
}

// brokenByArguments returns the promise that a Recording run has broken, or "".
func (p promises) brokenByArguments(r interp.Result) string {
	if p.parameters == nil {
		return ""
	}
	read := r.Read()
	for _, param := range p.parameters {
		i := slices.IndexFunc(read.Registers, func(s interp.Setting) bool {
			reg, ok := p.f.Target.Reg(s.Register[1:])
			return ok && s.After == 0 && param.reg != mir.NoReg && p.f.Target.Overlap(reg, param.reg)
		})
		if i < 0 {
			if param.reg == mir.NoReg && param.noAlias && overlap(r.Accesses, func(a, b interp.Access) bool { return baseOf(a) != baseOf(b) }) {
				return "a noalias argument may overlap other memory"
			}
			continue
		}
		switch value := read.Registers[i].Value.Uint64(); {
		case param.bounded && value > 1:
			return "an argument may be out of its range"
		case param.nonNull && value == 0:
			return "a nonnull argument is null"
		case value%max(param.align, 1) != 0:
			return "an argument is not aligned as declared"
		case param.noAlias && overlap(r.Accesses, func(a, _ interp.Access) bool { return isNear(a.Address, value) }) && isShared(value, read, r):
			return "a noalias argument overlaps other memory"
		}
	}
	return ""
}

func isNear(a, b uint64) bool { return a-b+nearby < 2*nearby }

// isShared reports whether a pointer among the inputs has another near it, or a global.
func isShared(pointer uint64, read interp.Inputs, r interp.Result) bool {
	near := 0
	for _, v := range placesOf(read) {
		if isNear(v.get().Uint64(), pointer) {
			near++
		}
	}
	return near > 1 || pointer < nearby || r.IsInGlobal(pointer)
}

// brokenBy returns the promise of a memory operand that the runs have broken, or "". What
// After claims about aliasing counts too, for Before may be made from IR, and say less.
func (p promises) brokenBy(before, after interp.Result) string {
	switch {
	case slices.ContainsFunc(before.Accesses, func(a interp.Access) bool { return a.Size > p.lastAddress-a.Address }):
		return "an access reaches the end of the address space"
	case isMisaligned(before.Accesses):
		return "an access is not aligned as declared"
	case overlap(before.Accesses, declaredApart) || overlap(after.Accesses, declaredApart):
		return "accesses overlap that are declared not to"
	}
	return ""
}

func isMisaligned(accesses []interp.Access) bool {
	for i, a := range accesses {
		// An instruction's access may come in parts.
		if i > 0 && accesses[i-1].Instr == a.Instr && a.Address-accesses[i-1].Address == accesses[i-1].Size || a.IsArgument {
			continue
		}
		align := uint64(0)
		for _, m := range a.Instr.Mem {
			if m.Flags&mir.Store != 0 && a.Stores || m.Flags&mir.Load != 0 && !a.Stores {
				align = min(cmp.Or(align, m.Align()), m.Align())
			}
		}
		if a.Address%max(align, 1) != 0 {
			return true
		}
	}
	return false
}

// overlap reports whether a store shares a byte with another instruction's access, and the two are as asked.
func overlap(accesses []interp.Access, asked func(a, b interp.Access) bool) bool {
	if !slices.ContainsFunc(accesses, func(a interp.Access) bool { return a.Stores }) {
		return false
	}
	sorted := slices.SortedFunc(slices.Values(accesses), func(a, b interp.Access) int { return cmp.Compare(a.Address, b.Address) })
	for i, a := range sorted {
		for _, b := range sorted[i+1 : min(i+maxCompared, len(sorted))] {
			if b.Address-a.Address >= a.Size {
				break
			} else if (a.Stores || b.Stores) && !a.IsArgument && a.Instr != b.Instr && asked(a, b) {
				return true
			}
		}
	}
	return false
}

func baseOf(a interp.Access) mir.Value {
	if len(a.Instr.Mem) == 0 {
		return nil
	}
	return a.Instr.Mem[0].Base
}

func declaredApart(a, b interp.Access) bool {
	for _, m := range a.Instr.Mem {
		if slices.ContainsFunc(b.Instr.Mem, func(n mir.MemOperand) bool { return areApart(m, n) }) {
			return true
		}
	}
	return false
}

func areApart(m, n mir.MemOperand) bool {
	note := func(m mir.MemOperand, kind mir.MemNoteKind) mir.Metadata {
		if i := slices.IndexFunc(m.Notes, func(n mir.MemNote) bool { return n.Kind == kind }); i >= 0 {
			return m.Notes[i].Node
		}
		return nil
	}
	switch {
	case (m.Flags|n.Flags)&mir.Invariant != 0, m.AddrSpace != n.AddrSpace:
		return true
	case note(m, mir.TBAA) != nil && note(n, mir.TBAA) != nil && note(m, mir.TBAA) != note(n, mir.TBAA):
		return true
	case note(m, mir.AliasScope) != nil && note(n, mir.NoAlias) != nil, note(m, mir.NoAlias) != nil && note(n, mir.AliasScope) != nil:
		return true
	case m.Base == nil || n.Base == nil:
		return false
	case m.Base == n.Base:
		return m.Type.IsValid() && n.Type.IsValid() && (m.Offset+int64(m.Type.Bytes()) <= n.Offset || n.Offset+int64(n.Type.Bytes()) <= m.Offset)
	}
	_, isPointer := m.Base.(mir.IRValue)
	_, isOtherPointer := n.Base.(mir.IRValue)
	_, isGlobal := m.Base.(mir.Global)
	_, isOtherGlobal := n.Base.(mir.Global)
	return !(isPointer && (isOtherPointer || isOtherGlobal) || isGlobal && isOtherPointer)
}

package reduce

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/text/miryaml"
	"github.com/mirrun/mirrun/internal/text/syntax"
	"github.com/mirrun/mirrun/internal/text/written"
	"github.com/mirrun/mirrun/mir"
	"github.com/mirrun/mirrun/targets"
)

// A step either lists things to drop, or gives one smaller text.
type step struct {
	name    string
	drops   func(*mir.Module) []drop
	rewrite func(r *Reducer, text string) string
}

// A drop removes one thing from a function.
type drop struct {
	function *mir.Function
	do       func()
}

func steps() []step {
	simplify := step{name: "defaults and IR", rewrite: func(r *Reducer, text string) string { return cmp.Or(r.format(text, false), text) }}
	return []step{
		{name: "functions", drops: inEach(function)},
		simplify,
		{name: "blocks", drops: inEach(blocks)},
		{name: "instructions", drops: inEach(instructions)},
		{name: "flags and notes", drops: inEach(notes)},
		{name: "live-ins", drops: inEach(liveIns)},
		{name: "header", drops: inEach(header)},
		{name: "unknown keys", drops: inEach(unknownKeys)},
		simplify,
		{name: "IR", rewrite: (*Reducer).withBareIR},
	}
}

func inEach(list func(f *mir.Function, add func(func()))) func(*mir.Module) []drop {
	return func(m *mir.Module) (drops []drop) {
		for _, f := range m.Functions {
			list(f, func(do func()) { drops = append(drops, drop{f, do}) })
		}
		return drops
	}
}

func without[T comparable](list *[]T, item T) func() {
	return func() { *list = slices.DeleteFunc(*list, func(other T) bool { return other == item }) }
}

func function(f *mir.Function, add func(func())) { add(without(&f.Module.Functions, f)) }

func blocks(f *mir.Function, add func(func())) {
	for b := range f.Blocks() {
		add(func() {
			if b.Prev() == nil && b.Next() == nil {
				return
			}
			for _, pred := range slices.Clone(b.Preds()) {
				dropTerminators(pred)
			}
			b.Erase()
		})
	}
}

func instructions(f *mir.Function, add func(func())) {
	for in := range f.Instrs() {
		add(func() {
			if in.Block() != nil && in.Op.Has(targets.Branch) {
				dropTerminators(in.Block())
			} else if in.Block() != nil {
				in.Erase()
			}
		})
	}
}

// dropTerminators leaves b to fall through, or else to end nowhere.
func dropTerminators(b *mir.Block) {
	for b.FirstTerminator() != nil {
		b.Last().Erase()
	}
	for _, e := range slices.Clone(b.Succs()) {
		if e.To != b.Next() {
			b.RemoveSucc(e.To)
		}
	}
}

func notes(f *mir.Function, add func(func())) {
	const hints = mir.Killed | mir.Dead | mir.Renamable
	for in := range f.Instrs() {
		if slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Has(hints) }) {
			add(func() {
				for i := range in.Operands {
					in.Operands[i].Flags &^= hints
				}
			})
		}
		if in.Flags&^mir.Bundled != 0 || in.DebugLoc != nil && !in.IsDebug() || in.Extra != nil {
			add(func() { in.Flags, in.DebugLoc, in.Extra = in.Flags&mir.Bundled, nil, nil })
		}
		if in.Mem != nil {
			add(func() { in.Mem = nil })
		}
		if needed := in.NumExplicit() + len(in.Op.ImplicitDefs) + len(in.Op.ImplicitUses); len(in.Operands) > needed && !in.IsInlineAsm() {
			add(func() { in.Operands = in.Operands[:needed] })
		}
	}
}

func liveIns(f *mir.Function, add func(func())) {
	for _, a := range f.LiveIns {
		add(without(&f.LiveIns, a))
	}
	for b := range f.Blocks() {
		for _, in := range b.LiveIns {
			add(without(&b.LiveIns, in))
		}
	}
}

func header(f *mir.Function, add func(func())) {
	named := map[mir.Value]bool{f.Frame.StackProtector: true, f.Frame.FunctionContext: true}
	for in := range f.Instrs() {
		for _, o := range in.Operands {
			switch o.Value.(type) {
			case *mir.StackObject, *mir.Constant, *mir.JumpTable:
				named[o.Value] = true
			}
		}
		for _, m := range in.Mem {
			if slot, ok := m.Base.(*mir.StackObject); ok {
				named[slot] = true
			}
		}
	}
	unnamed(&f.Frame.Objects, named, add)
	unnamed(&f.Frame.Fixed, named, add)
	unnamed(&f.Constants, named, add)
	unnamed(&f.JumpTables.Tables, named, add)
	if bare := (mir.Frame{Fixed: f.Frame.Fixed, Objects: f.Frame.Objects, Written: f.Frame.Written}); !reflect.DeepEqual(bare, f.Frame) {
		add(func() { f.Frame = mir.Frame{Fixed: f.Frame.Fixed, Objects: f.Frame.Objects} })
	}
	if f.Align > 1 || f.TargetInfo.Items != nil || f.UsesDebugInstrRef || f.DebugSubstitutions != nil || f.MetadataNodes != nil {
		add(func() {
			f.Align, f.TargetInfo, f.UsesDebugInstrRef, f.DebugSubstitutions, f.MetadataNodes = 0, mir.Setting{}, false, nil, nil
		})
	}
	for _, p := range [...]mir.Properties{mir.TracksLiveness, mir.TracksDebugUserValues} {
		if f.Properties.Has(p) {
			add(func() { f.Properties &^= p })
		}
	}
	if f.Properties&mir.Inferred != f.InferProperties() {
		add(func() { f.Properties = f.Properties&^mir.Inferred | f.InferProperties() })
	}
	for b := range f.Blocks() {
		if b.Align > 1 || b.AddressTaken || b.IRAddressTaken.Present || b.IsLandingPad || b.IRBlock.Present {
			add(func() {
				b.Align, b.AddressTaken, b.IsLandingPad = 0, false, false
				b.IRAddressTaken, b.IRBlock = mir.Optional[mir.IRName]{}, mir.Optional[mir.IRName]{}
			})
		}
	}
}

// unknownKeys lists the header keys that only another LLVM has.
func unknownKeys(f *mir.Function, add func(func())) {
	for _, keys := range [...]written.Keys{f.Written, f.Frame.Written} {
		for _, e := range written.Open(f.Dialect).Entries(keys) {
			add(func() { f.Dialect = written.Hold(written.Open(f.Dialect).Without(keys, e.Key)) })
		}
	}
}

func unnamed[T interface {
	comparable
	mir.Value
}](list *[]T, named map[mir.Value]bool, add func(func())) {
	for _, item := range *list {
		if !named[item] {
			add(without(list, item))
		}
	}
}

// withBareIR gives the functions a module with no attribute, type or initializer. That
// does not parse if they need more.
func (r *Reducer) withBareIR(text string) string {
	m := r.parse(text)
	file, _ := miryaml.Split(text)
	if !file.HasIR {
		return text
	}
	ir := irindex.Open(m.IR)
	var bare strings.Builder
	if ir.Triple != "" {
		fmt.Fprintf(&bare, "  target triple = %s\n", syntax.AppendString(nil, ir.Triple))
	}
	for _, g := range ir.Globals {
		switch name := syntax.AppendIRName(nil, mir.IRName{Name: g.Name, Number: g.Number}); {
		case m.Function(g.Name) != nil:
			fmt.Fprintf(&bare, "  define void @%s() { unreachable }\n", name)
		case strings.HasPrefix(g.Name, "llvm."):
		case g.Function != nil:
			fmt.Fprintf(&bare, "  declare void @%s()\n", name)
		default:
			fmt.Fprintf(&bare, "  @%s = external global i8\n", name)
		}
	}
	return cmp.Or(r.format(text[:file.IR.Start]+bare.String()+text[file.IR.End:], false), text)
}

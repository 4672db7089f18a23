package lower

import (
	"cmp"
	"slices"

	"github.com/mirrun/mirrun/internal/exec/memory"
	"github.com/mirrun/mirrun/internal/exec/micro"
	"github.com/mirrun/mirrun/internal/llvmir/irindex"
	"github.com/mirrun/mirrun/internal/machine/abi"
	"github.com/mirrun/mirrun/internal/machine/gop"
	"github.com/mirrun/mirrun/mir"
)

// A Frame says where a function's stack objects lie. Until it is lowered, its locals are
// laid out here, with gaps, and whoever enters the function makes room for them.
type Frame struct {
	Lowered     bool
	Size, Align uint64 // of the room to make
	Below       uint64 // how much of that lies above the locals, and is for fixed objects
	Objects     []Object
	LinkSlot    micro.Slot // where a call leaves its return address, or 0
	Named       *abi.Call  // its own named arguments, if it uses G_VASTART

	addresses       map[*mir.StackObject]micro.Value
	caller, regSave micro.Value
}

// An Object has a cell that gets its address on entry.
type Object struct {
	*mir.StackObject // nil for one that the function does not declare
	Slot             micro.Slot
	Start, Bytes     uint64
	FromCaller       bool // Start counts from the stack pointer before the call, not from the room
}

func (c *compiler) layOutFrame() {
	f, source := c.f, c.f.Source
	f.Lowered = source.Frame.CalleeSavedInfoValid || source.Frame.StackSize > 0 || source.IsOutlined
	startsList := false
	for in := range source.Instrs() {
		f.Lowered = f.Lowered || in.Flags&mir.FrameSetup != 0
		startsList = startsList || gop.Op(in.Op.Name) == gop.VAStart
	}
	f.Align, f.addresses = max(c.stackAlign(), uint64(c.Word/8)), map[*mir.StackObject]micro.Value{}
	if !f.Lowered && c.Gap > 0 && slices.ContainsFunc(source.Frame.Objects, func(o *mir.StackObject) bool { return o.Kind == mir.VariableSized }) {
		f.Size = uint64(c.Word / 8) // for a probe, which touches the top of the stack before that grows
		c.object(Object{Bytes: f.Size})
	}
	f.LinkSlot = c.Program.Link
	if r, ok := c.Target.Reg(c.Facts.Stack.OutlinedLink); ok && source.IsOutlined {
		f.LinkSlot = c.Program.Register(r)[0].Slot
	}
	c.layOutBlock()
	for _, o := range source.Frame.Objects {
		if f.Lowered && (c.Described != nil || o.Offset < 0) {
			f.addresses[o] = c.object(Object{o, 0, uint64(o.Offset), o.Size, true})
		} else if !f.Lowered && f.addresses[o] == nil {
			f.addresses[o] = c.local(o, o.Size, max(o.Align, 1))
		}
	}
	for _, o := range source.Frame.Fixed {
		f.addresses[o], f.Below = c.object(Object{o, 0, uint64(o.Offset), o.Size, true}), max(f.Below, uint64(max(-o.Offset, 0)))
	}
	if startsList {
		f.caller, f.Named = c.object(Object{FromCaller: true}), c.namedArguments()
		if f.Named != nil {
			_, size := f.Named.SavedRegisters()
			f.regSave = c.local(nil, uint64(size), 1)
		}
	}
	f.Size += f.Below
}

// layOutBlock places the objects whose distances llc has fixed early, for it may reach one from another.
func (c *compiler) layOutBlock() {
	f := c.f
	var block []*mir.StackObject
	size, align := uint64(0), uint64(1)
	for _, o := range f.Source.Frame.Objects {
		if depth := uint64(-o.LocalOffset.Value); !f.Lowered && o.LocalOffset.Present && o.Size <= depth && depth < c.StackTop {
			block, size, align = append(block, o), max(size, depth), max(align, o.Align)
		}
	}
	if block == nil {
		return
	}
	size = memory.AlignUp(size, max(align, c.Gap))
	top := c.reserve(size, align) + size
	for _, o := range block {
		f.addresses[o] = c.object(Object{o, 0, top + uint64(o.LocalOffset.Value), o.Size, false})
	}
}

func (c *compiler) stackAlign() uint64 {
	if c.Described != nil {
		return uint64(c.Described.Stack.Align)
	}
	return cmp.Or(c.f.Source.Target.StackAlignment(), 16)
}

func (c *compiler) local(o *mir.StackObject, size, align uint64) micro.Value {
	return c.object(Object{o, 0, c.reserve(size, align), size, false})
}

// reserve returns where new room starts. Above the gaps, llc may count on the stack's own alignment.
func (c *compiler) reserve(size, align uint64) uint64 {
	f := c.f
	f.Align = max(f.Align, align)
	start := memory.AlignUp(f.Size+c.Gap, max(align, c.Gap))
	f.Size = min(start+min(size, c.StackTop), c.StackTop) + c.Gap
	return start
}

func (c *compiler) object(o Object) micro.Value {
	cell := c.Slots.Register(c.Word)
	o.Slot = cell[0].Slot
	c.f.Objects = append(c.f.Objects, o)
	return cell
}

// Declaration returns the IR function called name, unless that is a mere placeholder.
func Declaration(m *mir.Module, name string) *irindex.Function {
	ir := irindex.FunctionOf(m.IR, name)
	if ir == nil || len(ir.Params()) == 0 && ir.ReturnType() == "void" && !ir.IsVariadic() {
		return nil
	}
	return ir
}

// Declared places the arguments of the IR function called name, as f would call it. It returns nil if it cannot.
func Declared(f *mir.Function, name string) *abi.Call {
	ir := Declaration(f.Module, name)
	if ir == nil {
		return nil
	}
	convention, errConvention := abi.For(f.Module, f.Target)
	signature, errSignature := abi.SignatureOf(ir)
	if errConvention != nil || errSignature != nil {
		return nil
	}
	if call, err := convention.Assign(signature); err == nil {
		return call
	}
	return nil
}

func (c *compiler) namedArguments() *abi.Call { return Declared(c.f.Source, c.f.Source.Name) }

// pointAtFrame does for __builtin_frame_address what the prologue will. With a seed, the register is an input.
func (c *compiler) pointAtFrame() {
	if r, ok := c.Target.Reg(c.Facts.Stack.Frame); ok && c.f.Source.Frame.FrameAddressTaken && !c.f.Lowered && !c.options.Open {
		c.b.Assign(c.Program.Register(r), c.stackPointer())
		c.b.Commit(c.SP)
	}
}

// saveArguments keeps the registers that a va_list may want. llc's own code does too, but MIR does not say where.
func (c *compiler) saveArguments() {
	if c.f.Named == nil {
		return
	}
	saved, _ := c.f.Named.SavedRegisters()
	for _, s := range saved {
		c.b.Store(c.offset(c.f.regSave, int64(s.Offset)), c.Program.Register(s.Reg).ZExt(8*s.Size), micro.Access{}, c.BigEndian)
	}
	c.b.Commit(c.SP)
}

func (c *compiler) offset(address micro.Value, n int64) micro.Value {
	return c.b.Binary(micro.Add, address, micro.Number(n, address.Bits()))
}

func (c *compiler) startList(list micro.Value) {
	if c.f.Named != nil {
		c.b.Emit(micro.Op{Code: micro.StartList, In: uint8(c.Word), A: c.b.InSlot(list), B: c.b.InSlot(c.f.regSave), C: c.b.InSlot(c.f.caller)})
		return
	} else if c.Described == nil {
		c.refuse("%s cannot be run: the IR does not give the function's named arguments", c.in.Op.Name)
	}
	var named uint64
	for _, o := range c.f.Source.Frame.Fixed {
		named = max(named, memory.AlignUp(uint64(max(o.Offset+int64(o.Size), 0)), uint64(c.Word/8)))
	}
	c.b.Store(list, c.offset(c.f.caller, int64(named)), micro.Access{}, c.BigEndian)
}

// nextArgument is va_arg on a list that is one pointer. A described machine has the low word first.
func (c *compiler) nextArgument(list micro.Value, bits int, align int64) (v micro.Value) {
	next := c.b.Load(list, c.Word, micro.Access{}, c.BigEndian)
	if c.Described == nil && align > int64(c.Word/8) {
		next = c.b.Binary(micro.And, c.offset(next, align-1), micro.Number(-align, c.Word))
	}
	for v.Bits() < bits {
		v = micro.Join(v, c.b.Load(c.offset(next, int64(v.Bits()/8)), c.Word, micro.Access{}, c.BigEndian))
	}
	c.b.Store(list, c.offset(next, int64(v.Bits()/8)), micro.Access{}, c.BigEndian)
	return v
}
